//! Rows from a sheet of an `.xlsx` workbook.

use std::io::Cursor;

use calamine::{Cell, Data, DataRef, Reader, SheetType, Xlsx, XlsxError};
use csv::StringRecord;

use super::columns::Header;
use super::numbers::could_be_thousands;
use super::{Error, Options, Reading, Rows, Subject, gather, listed, quoted};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A sheet has no more columns than this.
const MAX_COLUMNS: usize = 16_384;

pub(super) fn read(bytes: &[u8], options: &Options) -> Result<(Vec<Subject>, Reading), Error> {
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    let mut found = Vec::new();
    for name in &names {
        if options
            .sheet
            .as_ref()
            .is_none_or(|wanted| wanted.to_lowercase() == name.to_lowercase())
        {
            found.push((
                name,
                Header::find(&mut rows(&mut workbook, name)?, options)?,
            ));
        }
    }
    let tables: Vec<_> = found
        .iter()
        .filter(|(_, header)| header.convincing)
        .map(|(name, _)| name)
        .collect();
    if tables.len() > 1 {
        return Err(Error::new(format!(
            "the sheets {} all hold trials: choose with --sheet",
            listed(tables)
        )));
    }
    let Some((name, header)) = found
        .iter()
        .max_by_key(|(_, header)| (header.convincing, header.width()))
    else {
        let wanted = quoted(options.sheet.as_deref().unwrap_or_default());
        return Err(Error::new(format!(
            "there is no sheet {wanted}. The sheets are {}",
            listed(&names)
        )));
    };
    let (subjects, reading) = gather::trials(rows(&mut workbook, name)?, header, b',', options)?;
    Ok((
        subjects,
        Reading {
            sheet: Some(name.to_string()),
            ..reading
        },
    ))
}

fn unreadable(error: XlsxError) -> Error {
    Error::new(format!(
        "this is not a readable .xlsx workbook ({error}): save it as .xlsx or CSV"
    ))
}

/// Streams the cells, since one stray cell far from the rest would make a whole grid enormous.
fn rows<'a>(workbook: &'a mut Workbook, sheet: &str) -> Result<impl Rows + 'a, Error> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let next_cell = move || reader.next_cell().map_err(unreadable);
    Ok(Sheet {
        next_cell,
        ahead: None,
        ended: false,
    })
}

struct Sheet<'a, F> {
    next_cell: F,
    /// The first cell of the next row.
    ahead: Option<Cell<DataRef<'a>>>,
    ended: bool,
}

impl<'a, F: FnMut() -> Result<Option<Cell<DataRef<'a>>>, Error>> Rows for Sheet<'a, F> {
    fn next(&mut self, row: &mut StringRecord) -> Result<Option<usize>, Error> {
        row.clear();
        let mut number = None;
        while !self.ended {
            let Some(cell) = self
                .ahead
                .take()
                .map_or_else(&mut self.next_cell, |cell| Ok(Some(cell)))?
            else {
                self.ended = true;
                break;
            };
            let (down, across) = cell.get_position();
            if *number.get_or_insert(down as usize) != down as usize {
                self.ahead = Some(cell);
                break;
            }
            if *cell.get_value() != DataRef::Empty {
                (row.len()..MAX_COLUMNS.min(across as usize)).for_each(|_| row.push_field(""));
                row.push_field(&text(cell.get_value()));
            }
        }
        Ok(number)
    }

    fn line(&self, row: usize) -> usize {
        row + 1
    }
}

fn text(value: &DataRef) -> String {
    let text = Data::from(value.clone()).to_string();
    match value {
        // A stored number is never in doubt, and a fourth decimal says so.
        DataRef::Float(_) if could_be_thousands(&text) => text + "0",
        DataRef::DateTime(_) => format!("the date or time {text}"),
        _ => text,
    }
}
