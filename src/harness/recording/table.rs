//! The recorded rows of some runs, as one table.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use csv::ByteRecord;
use itertools::Itertools;

use super::probes::{Probes, Source};
use super::recorder::Shape;
use super::spool::{Rows, Spool};
use crate::report::text::{printable, spreadsheet_text};

/// Cells that say which run a row is from, or their headings.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    /// Those to the left of the recorded values.
    pub before: Vec<String>,
    /// Those to the right.
    pub after: Vec<String>,
}

/// A table with a column for each expression, and for each element that an array has had in any row.
pub struct Table {
    spool: Spool,
    runs: Vec<(Labels, Rows)>,
    columns: Vec<String>,
    /// For each shape's number, the cell that fills each column between the labels, if any does.
    layouts: HashMap<usize, Vec<Option<usize>>>,
}

/// An index of [`Probes::columns`], and the subscripts if it is an array's element.
type Field = (usize, Vec<usize>);

impl Table {
    /// The table of a single run.
    pub fn of_run(probes: &Probes, spool: Spool, rows: Rows) -> Table {
        let label = |text: &str| Labels {
            before: vec![text.into()],
            after: Vec::new(),
        };
        Table::new(probes, spool, label("run"), vec![(label("1"), rows)], Some)
    }

    /// The table of these runs, in order. `rename` may change or drop `line`, `hit` and each value's column.
    pub fn new(
        probes: &Probes,
        spool: Spool,
        headings: Labels,
        runs: Vec<(Labels, Rows)>,
        rename: impl Fn(String) -> Option<String>,
    ) -> Table {
        let used: BTreeSet<_> = runs.iter().flat_map(|(_, rows)| &rows.shapes).collect();
        let shapes = spool
            .shapes()
            .into_iter()
            .filter(|(_, number)| used.contains(number));
        let shapes = shapes
            .map(|(shape, number)| (number, fields(probes, &shape)))
            .collect_vec();
        let mut all: BTreeSet<Field> = shapes
            .iter()
            .flat_map(|(_, fields)| fields.clone())
            .collect();
        let seen: BTreeSet<_> = all.iter().map(|&(column, _)| column).collect();
        all.extend(
            (0..probes.columns.len())
                .filter(|column| !seen.contains(column))
                .map(|column| (column, Vec::new())),
        );
        let names = |fields: &mut dyn Iterator<Item = &Field>| {
            let values = fields.map(|field| name(probes, field));
            ["line", "hit"]
                .map(String::from)
                .into_iter()
                .chain(values)
                .map(&rename)
                .collect_vec()
        };
        let recorded = names(&mut all.iter())
            .into_iter()
            .flatten()
            .unique()
            .collect_vec();
        let layout = |(number, fields): &(usize, Vec<Field>)| {
            let cells: HashMap<_, _> = names(&mut fields.iter()).into_iter().zip(0..).collect();
            let cell = |name: &String| cells.get(&Some(name.clone())).copied();
            (*number, recorded.iter().map(cell).collect())
        };
        Table {
            layouts: shapes.iter().map(layout).collect(),
            columns: [headings.before, recorded, headings.after].concat(),
            spool,
            runs,
        }
    }

    /// The headings.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The rows under them.
    pub fn rows(&self) -> u64 {
        self.runs.iter().map(|(_, rows)| rows.count).sum()
    }

    /// Writes it as CSV, in constant memory.
    pub fn write(&self, to: impl Write) -> io::Result<()> {
        let mut csv = csv::WriterBuilder::new()
            .buffer_capacity(1 << 16)
            .from_writer(to);
        self.write_csv(&mut csv)
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            })?;
        csv.flush()
    }

    pub(crate) fn write_csv(&self, csv: &mut csv::Writer<impl Write>) -> csv::Result<()> {
        let as_cells = |texts: &[String]| {
            let cell = |text: &String| spreadsheet_text(&printable(text)).into_owned();
            texts.iter().map(cell).collect_vec()
        };
        csv.write_record(as_cells(&self.columns))?;
        let mut record = ByteRecord::new();
        for (labels, rows) in &self.runs {
            let [before, after] = [&labels.before, &labels.after].map(|labels| as_cells(labels));
            let mut last = (usize::MAX, &[][..]);
            self.spool.read(rows, |shape, cells| {
                if last.0 != shape {
                    last = (shape, &self.layouts[&shape]);
                }
                record.clear();
                record.extend(&before);
                record.extend(
                    last.1
                        .iter()
                        .map(|cell| cell.map_or(&[][..], |cell| cells[cell])),
                );
                record.extend(&after);
                csv.write_byte_record(&record)
            })?;
        }
        Ok(())
    }
}

/// What each of a row's values is.
fn fields(probes: &Probes, shape: &Shape) -> Vec<Field> {
    let mut arrays = shape.arrays.iter();
    let spread = |&column: &usize| match probes.columns[column].source {
        Source::Array(_) => {
            let lengths = arrays.next().into_iter().flatten().rev();
            let elements = lengths.map(|&length| 0..length).multi_cartesian_product();
            let elements = elements.filter(|subscripts| !subscripts.is_empty());
            elements
                .map(|subscripts| (column, subscripts.into_iter().rev().collect()))
                .collect()
        }
        _ => vec![(column, Vec::new())],
    };
    probes.points[shape.point]
        .columns
        .iter()
        .flat_map(spread)
        .collect()
}

fn name(probes: &Probes, (column, subscripts): &Field) -> String {
    let typed = &probes.columns[*column].name;
    match typed.split_once('(') {
        Some((array, _)) if !subscripts.is_empty() => {
            format!("{}({})", array.trim_end(), subscripts.iter().format(","))
        }
        _ => typed.clone(),
    }
}
