//! Holds one table to another: a port's values, say, to those recorded on the machine.
//!
//! Columns are matched by name and rows in order, in constant memory.
//!
//! ```
//! use xval::Cancel;
//! use xval::table::compare::Options;
//!
//! let machine = ("machine.csv", "hit,X\n1,0.5\n2,0.75\n".as_bytes());
//! let port = ("port.csv", "x\n.5\n0.7500000002328306\n".as_bytes());
//! let comparison = Options::default().compare([machine, port], &Cancel::default())?;
//! let first = comparison.first_difference.unwrap();
//! assert_eq!((first.row, first.gap.unwrap().last_places), (2, 1.0));
//! # Ok::<(), xval::table::compare::Error>(())
//! ```

mod cells;
mod names;
mod source;

use std::io::Read;

use csv::ByteRecord;
use rayon::prelude::*;
use serde::Serialize;

use super::quoted;
use crate::{Cancel, Cancelled};
pub use cells::Gap;
use cells::Likeness;
pub(crate) use names::is_label;
use source::{Head, Source};

/// How to compare. By default every column counts, and numbers must be equal.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Numbers agree if their gap is at most this share of the larger.
    pub tolerance: f64,
    /// Columns to leave out.
    pub ignore: Vec<String>,
}

/// How two tables compare. Each pair is in the order of the tables.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// Whether they have the same rows and columns, and no value differs.
    pub agrees: bool,
    /// The tables' names.
    pub tables: [String; 2],
    /// The relative gap that was allowed.
    pub tolerance: f64,
    /// The rows under each header, empty ones aside.
    pub rows: [u64; 2],
    /// The values compared.
    pub compared: u64,
    /// Those that differ by more than the tolerance.
    pub differing: u64,
    /// The first of them, reading the first table row by row.
    pub first_difference: Option<Mismatch>,
    /// The columns that both have.
    pub columns: Vec<Column>,
    /// The columns of each that the other lacks. Any of these is a disagreement.
    pub unmatched: [Vec<String>; 2],
    /// Columns that were not compared: the ignored ones, and labels of rows that only one table has.
    pub left_out: Vec<String>,
}

/// How a column compares.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Column {
    /// Its name in the first table.
    pub name: String,
    /// The values that differ by more than the tolerance.
    pub differing: u64,
    /// The widest relative gap, even if it is tolerated. A pair that are not both numbers is wider than any.
    pub worst: Option<Mismatch>,
}

/// Two values that are not equal.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mismatch {
    /// Counted from 1 under the header, empty rows aside.
    pub row: u64,
    /// The column's name in the first table.
    pub column: String,
    /// The two cells, as written.
    pub values: [String; 2],
    /// How far apart they are, if both are numbers.
    #[serde(flatten)]
    pub gap: Option<Gap>,
}

/// Why two tables can't be compared.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// One of them can't be read as a table.
    #[error("{table}: {cause}")]
    Table {
        /// Its name.
        table: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The tolerance is negative, or no number.
    #[error("the tolerance must be a number from 0 up, not {0}")]
    Tolerance(f64),
    /// A column to leave out is in neither table.
    #[error("neither table has a column {} to ignore", quoted(.0))]
    NothingToIgnore(String),
    /// There is not a value to compare.
    #[error("neither table has a row under its header")]
    NoRows,
    /// The work was cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Cells of each table that are in memory at once.
const BATCH_CELLS: usize = 1 << 15;

impl Options {
    /// Compares two tables of delimited text, each given with its name, on rayon's current threads.
    pub fn compare(
        &self,
        tables: [(&str, impl Read + Send); 2],
        cancel: &Cancel,
    ) -> Result<Comparison, Error> {
        if !(0.0..f64::INFINITY).contains(&self.tolerance) {
            return Err(Error::Tolerance(self.tolerance));
        }
        let names = tables.each_ref().map(|&(name, _)| name.to_owned());
        let [first, second] = tables.map(|(name, reader)| Head::read(name, reader));
        let [mut first, mut second] = Head::open_both([first?, second?])?;
        let matching = names::pair([&first.names, &second.names], &self.ignore)?;
        let mut columns = Vec::from_iter(matching.pairs.iter().map(|&places| Tally {
            places,
            first: None,
            column: Column {
                name: first.names[places[0]].clone(),
                differing: 0,
                worst: None,
            },
        }));
        let rows = self.compare_rows([&mut first, &mut second], &mut columns, cancel)?;
        if rows == [0, 0] {
            return Err(Error::NoRows);
        }
        let compared = rows[0].min(rows[1]) * columns.len() as u64;
        let differing = columns.iter().map(|tally| tally.column.differing).sum();
        let is_whole = rows[0] == rows[1] && matching.unmatched.iter().all(Vec::is_empty);
        let firsts = columns.iter().filter_map(|tally| tally.first.as_ref());
        Ok(Comparison {
            agrees: is_whole && compared > 0 && differing == 0,
            tables: names,
            tolerance: self.tolerance,
            rows,
            compared,
            differing,
            first_difference: firsts.min_by_key(|first| first.row).cloned(),
            columns: columns.into_iter().map(|tally| tally.column).collect(),
            unmatched: matching.unmatched,
            left_out: matching.left_out,
        })
    }

    /// Reads both tables to their ends, and returns their counts of rows.
    fn compare_rows<R: Read + Send>(
        &self,
        [first, second]: [&mut Source<R>; 2],
        columns: &mut [Tally],
        cancel: &Cancel,
    ) -> Result<[u64; 2], Error> {
        let size = BATCH_CELLS.div_ceil(first.names.len().max(second.names.len()));
        let [mut ours, mut theirs] = [(); 2].map(|()| vec![ByteRecord::new(); size]);
        loop {
            cancel.check()?;
            let before = first.rows;
            let batches = rayon::join(|| first.fill(&mut ours), || second.fill(&mut theirs));
            let batches = [batches.0?, batches.1?];
            if batches.iter().all(|batch| batch.is_empty()) {
                return Ok([first.rows, second.rows]);
            }
            let separators = [first.separator, second.separator];
            columns
                .par_iter_mut()
                .for_each(|tally| tally.add(before, batches, separators, self.tolerance));
        }
    }
}

/// A column's comparison so far.
struct Tally {
    /// Where it is in each table's rows.
    places: [usize; 2],
    first: Option<Mismatch>,
    column: Column,
}

impl Tally {
    fn add(
        &mut self,
        before: u64,
        batches: [&[ByteRecord]; 2],
        separators: [u8; 2],
        tolerance: f64,
    ) {
        let Column {
            name,
            differing,
            worst,
        } = &mut self.column;
        let holds_text = names::is_string(name);
        let width = |gap: Option<Gap>| gap.map_or(f64::INFINITY, |gap| gap.relative);
        for (row, (ours, theirs)) in (before + 1..).zip(batches[0].iter().zip(batches[1])) {
            let pair = [ours.get(self.places[0]), theirs.get(self.places[1])];
            let pair = pair.map(Option::unwrap_or_default);
            let Likeness::Apart(gap) = cells::likeness(pair, separators, holds_text) else {
                continue;
            };
            let mismatch = || Mismatch {
                row,
                column: name.clone(),
                values: pair.map(|cell| String::from_utf8_lossy(cell).trim().to_owned()),
                gap,
            };
            if width(gap) > tolerance {
                *differing += 1;
                self.first.get_or_insert_with(mismatch);
            }
            if worst
                .as_ref()
                .is_none_or(|worst| width(gap) > width(worst.gap))
            {
                *worst = Some(mismatch());
            }
        }
    }
}
