//! Reads a researcher's table of trials or means, as delimited text or an `.xlsx` workbook.
//!
//! ```
//! use xval::table::{self, Options};
//!
//! let file = "Pilot data\n\nSubject;Angle;RT (ms)\nann;0;1034,5\nann;30;NA\n";
//! let (subjects, reading) = table::read(file.as_bytes(), &Options::default())?;
//! assert_eq!(subjects[0].trials[0].time, 1034.5);
//! assert_eq!((reading.rows_used, reading.left_out[0].rows), (1, 1));
//! # Ok::<(), table::Error>(())
//! ```

mod columns;
pub mod compare;
mod delimited;
mod gather;
mod numbers;
mod workbook;

use serde::Serialize;

use crate::stats::fit::Subject;
pub use numbers::DecimalMark;

/// The largest table that is read, in bytes.
pub const MAX_BYTES: u64 = 2 << 30;

/// What to read. By default, columns are found by their names and every row is kept.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The column of angles, in degrees.
    pub angle: Option<String>,
    /// The column of response times.
    pub rt: Option<String>,
    /// The column that says whose trial it is.
    pub subject: Option<String>,
    /// The column whose two values split the trials for cross-validation.
    pub set: Option<String>,
    /// Column and value of the rows to keep. Values for one column are alternatives.
    pub filters: Vec<(String, String)>,
    /// Treats all rows as one subject's.
    pub pool: bool,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// Settles whether `1,034` is about one or about a thousand.
    pub decimal: Option<DecimalMark>,
    /// The encoding of text without a byte-order mark, such as `windows-1252`; otherwise UTF-8.
    pub encoding: Option<String>,
}

/// An account of what was read, in which every row below the header is used or left out.
#[derive(Clone, Debug, Serialize)]
pub struct Reading {
    /// The sheet, if the table was in a workbook.
    pub sheet: Option<String>,
    /// The columns that were used.
    pub columns: ColumnNames,
    /// Rows that became trials.
    pub rows_used: usize,
    /// The other rows, by reason. Empty rows are not counted.
    pub left_out: Vec<LeftOut>,
    /// Anything else that the reader decided.
    pub notes: Vec<String>,
}

/// The headings of the columns that were used.
#[derive(Clone, Debug, Serialize)]
pub struct ColumnNames {
    /// Angles.
    pub angle: String,
    /// Response times.
    pub rt: String,
    /// Subjects, unless all rows are one subject's.
    pub subject: Option<String>,
    /// The two sets, unless trials are to be halved at random.
    pub set: Option<String>,
}

/// Rows left out for one reason.
#[derive(Clone, Debug, Serialize)]
pub struct LeftOut {
    /// Why, such as `no response time`.
    pub reason: String,
    /// How many.
    pub rows: usize,
    /// The line, or a workbook's row, of the first.
    pub first_line: usize,
}

/// Why a table can't be read, with the cure where there is one.
#[derive(Debug, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Error {
    /// The line, or a workbook's row, at fault.
    pub line: Option<usize>,
    message: String,
}

impl Error {
    fn new(message: impl Into<String>) -> Self {
        Self {
            line: None,
            message: message.into(),
        }
    }

    fn at(line: usize, message: impl Into<String>) -> Self {
        Self {
            line: Some(line),
            message: message.into(),
        }
    }
}

/// A table's rows in turn, whatever holds them.
trait Rows {
    /// Reads the next row, and returns a mark of its place, or `None` at the end.
    fn next(&mut self, row: &mut csv::StringRecord) -> Result<Option<usize>, Error>;

    /// The line number for a mark. It may be slow, since only messages need it.
    fn line(&self, mark: usize) -> usize;
}

/// Reads each subject's trials from the bytes of a file, in order of first appearance.
pub fn read(bytes: &[u8], options: &Options) -> Result<(Vec<Subject>, Reading), Error> {
    const ZIP: &[u8] = b"PK\x03\x04";
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::new(format!(
            "a table may take at most {} GiB",
            MAX_BYTES >> 30
        )));
    }
    if bytes.starts_with(ZIP) {
        workbook::read(bytes, options)
    } else {
        delimited::read(bytes, options)
    }
}

/// A cell without the spaces around it, or the quotes that a space after the separator leaves on it.
fn tidy(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or(cell, str::trim)
}

/// A user's text for a message: short, and without control characters.
fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String = text.chars().take(LONGEST).collect();
    format!(
        "{shown:?}{}",
        if shown.len() < text.len() { "…" } else { "" }
    )
}

/// The first of many names, for a message.
fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 40;
    let mut names = names.into_iter();
    let shown: Vec<_> = names
        .by_ref()
        .take(MOST)
        .map(|name| quoted(name.as_ref()))
        .collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
