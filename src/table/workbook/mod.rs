//! Rows from a sheet of an `.xlsx`, `.xls` or `.ods` workbook.

mod size;

use std::fmt::Display;
use std::io::Cursor;
use std::iter::{Peekable, from_fn};

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, XlsOptions, Xlsx};
use csv::StringRecord;
use itertools::Itertools;

use super::header::Header;
use super::numbers::could_be_thousands;
use super::source::Opened;
use super::{Error, Options, Problem, Rows};
pub(super) use size::{MAX_CELLS, MAX_EXPANDED, MAX_TEXT};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
/// A sheet has no more columns than this.
const MAX_COLUMNS: usize = 16_384;

pub(super) fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(ZIP) || start.starts_with(COMPOUND_FILE)
}

pub(super) fn open<T>(
    bytes: &[u8],
    options: &Options,
    read: impl FnOnce(Opened) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut workbook = load(bytes)?;
    let all = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let visible = all
        .clone()
        .filter(|sheet| sheet.visible == SheetVisible::Visible);
    let sheets = visible.map(|sheet| sheet.name.clone()).collect_vec();
    let wanted = match &options.sheet {
        Some(wanted) => all
            .map(|sheet| sheet.name.clone())
            .filter(|name| name.to_lowercase() == wanted.to_lowercase())
            .collect(),
        None => sheets.clone(),
    };
    let mut found = Vec::new();
    for name in wanted {
        let header = Header::find(&mut rows(&mut workbook, &name)?, options)?;
        found.push((name, header));
    }
    let tables = found
        .iter()
        .filter(|(_, header)| header.is_convincing)
        .map(|(name, _)| name.clone())
        .collect_vec();
    if tables.len() > 1 {
        return Err(Problem::SeveralSheets(tables).into());
    }
    let Some((name, header)) = found.into_iter().max_by_key(|(_, header)| header.merit()) else {
        return Err(options
            .sheet
            .clone()
            .map_or(Problem::Empty, |wanted| Problem::NoSuchSheet {
                wanted,
                sheets,
            })
            .into());
    };
    let rows = &mut rows(&mut workbook, &name)?;
    read(Opened {
        rows,
        header,
        separator: b',',
        sheet: Some(name.clone()),
        sheets,
    })
}

fn load(bytes: &[u8]) -> Result<Workbook<'_>, Problem> {
    let file = Cursor::new(bytes);
    if bytes.len() as u64 > MAX_EXPANDED {
        Err(Problem::ExpandsTooFar)
    } else if bytes.starts_with(COMPOUND_FILE) {
        let mut options = XlsOptions::default();
        options.max_cells = MAX_CELLS as usize;
        Xls::new_with_options(file, options)
            .map(Sheets::Xls)
            .map_err(unreadable)
    } else if size::check(bytes)? == size::Format::OpenDocument {
        Ods::new(file).map(Sheets::Ods).map_err(unreadable)
    } else {
        Xlsx::new(file).map(Sheets::Xlsx).map_err(unreadable)
    }
}

fn unreadable(error: impl Display) -> Problem {
    Problem::BadWorkbook(error.to_string())
}

/// A cell's row, its column and what it holds.
type Cell = Result<((u32, u32), Data), Problem>;

struct Sheet<'a>(Peekable<Box<dyn Iterator<Item = Cell> + 'a>>);

fn rows<'a>(workbook: &'a mut Workbook, sheet: &str) -> Result<Sheet<'a>, Problem> {
    let cells: Box<dyn Iterator<Item = Cell>> = match workbook {
        // These are streamed, so that one stray cell far from the rest costs nothing.
        Sheets::Xlsx(workbook) => {
            let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
            let cells = from_fn(move || reader.next_cell().map_err(unreadable).transpose());
            Box::new(cells.map_ok(|cell| (cell.get_position(), cell.get_value().clone().into())))
        }
        other => {
            let grid = other.worksheet_range(sheet).map_err(unreadable)?;
            let ((top, left), (bottom, right)) = grid.start().zip(grid.end()).unwrap_or_default();
            let places = (top..=bottom).cartesian_product(left..=right);
            Box::new(
                places.filter_map(move |place| Some(Ok((place, grid.get_value(place)?.clone())))),
            )
        }
    };
    Ok(Sheet(cells.peekable()))
}

impl Rows for Sheet<'_> {
    fn next(&mut self, row: &mut StringRecord) -> Result<Option<usize>, Error> {
        row.clear();
        let mut number = None;
        let mut is_in_row = |cell: &Cell| {
            cell.as_ref()
                .map_or(true, |((down, _), _)| *number.get_or_insert(*down) == *down)
        };
        while let Some(cell) = self.0.next_if(&mut is_in_row) {
            let ((_, across), value) = cell?;
            if value != Data::Empty {
                (row.len()..MAX_COLUMNS.min(across as usize)).for_each(|_| row.push_field(""));
                row.push_field(&text(value));
            }
        }
        Ok(number.map(|down| down as usize + 1))
    }
}

fn text(value: Data) -> String {
    match value {
        Data::String(text) => text,
        // A stored number is never in doubt, and a fourth decimal says so.
        Data::Float(number) => match number.to_string() {
            text if could_be_thousands(&text) => text + "0",
            text => text,
        },
        Data::DateTime(_) => format!("the date or time {value}"),
        Data::Error(_) => "#N/A".into(),
        other => other.to_string(),
    }
}
