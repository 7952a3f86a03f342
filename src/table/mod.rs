//! Reads a researcher's table of trials or means, as delimited text or a workbook.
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
mod error;
mod filter;
mod gather;
mod header;
mod labels;
mod numbers;
mod records;
mod roles;
mod rules;
mod screen;
mod source;
mod splits;
mod trials;
mod wide;
mod workbook;

use serde::Serialize;

use crate::Cancel;
use crate::stats::fit::Subject;
use columns::Columns;
pub use error::{Error, Problem, Setting};
pub use filter::{Comparison, Relation};
pub(crate) use gather::{read as read_files, short_names};
pub use numbers::DecimalMark;
pub use splits::Split;

/// The largest table that is read, in bytes.
pub const MAX_BYTES: u64 = 2 << 30;

/// What to read. By default, columns are found by their names, and trials that plainly don't belong are left out.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The column of angles, or the difference of two, as in `RotationB-RotationA`.
    pub angle: Option<String>,
    /// The column of response times.
    pub rt: Option<String>,
    /// The column that says whose trial it is.
    pub subject: Option<String>,
    /// The column whose two values split the trials for cross-validation.
    pub set: Option<String>,
    /// Column and value of the rows to keep. Values for one column are alternatives.
    pub filters: Vec<(String, String)>,
    /// Further tests, all of which a row must pass.
    pub comparisons: Vec<Comparison>,
    /// The column whose values are conditions, for [`FitRequest`](crate::report::FitRequest) to fit apart.
    pub by: Option<String>,
    /// Keeps wrong answers, practice trials, times of zero or less and gross outliers.
    pub keep_all: bool,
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
    /// How many files there were.
    pub files: usize,
    /// The sheet, if the table was in a workbook.
    pub sheet: Option<String>,
    /// The columns that were used.
    pub columns: ColumnNames,
    /// Whether each file that has no column of subjects was taken for one subject's.
    pub subjects_are_files: bool,
    /// The columns of times, if there are many. Each of their times counts as a row.
    pub wide: Option<WideColumns>,
    /// The unit of the times, if their heading or their size tells it.
    pub time_unit: Option<TimeUnit>,
    /// Rows that became trials.
    pub rows_used: usize,
    /// The other rows, by reason. Empty rows are not counted.
    pub left_out: Vec<LeftOut>,
    /// Unused columns that divide the trials into different slopes, once they have been fitted.
    pub splits: Vec<Split>,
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
    /// Subjects, unless all rows are one subject's or each file is.
    pub subject: Option<String>,
    /// The two sets, unless trials are to be halved at random.
    pub set: Option<String>,
    /// Conditions.
    pub by: Option<String>,
}

/// The columns of times in a wide table.
#[derive(Clone, Debug, Serialize)]
pub struct WideColumns {
    /// The first one's heading.
    pub first: String,
    /// The last one's.
    pub last: String,
    /// `angles` or `subjects`.
    pub headings_hold: String,
}

/// What times are measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct TimeUnit {
    /// `ms` or `s`.
    pub symbol: &'static str,
    /// Whether it was told from the times' size, and not from their heading.
    pub is_inferred: bool,
}

/// What a menu needs to know of a table, even one whose columns can't be told apart.
#[derive(Clone, Debug, Serialize)]
pub struct Headings {
    /// A workbook's sheets that aren't hidden.
    pub sheets: Vec<String>,
    /// The one that the columns are in.
    pub sheet: Option<String>,
    /// Every heading.
    pub columns: Vec<String>,
    /// The column that would be taken for angles, if one would.
    pub angle: Option<String>,
    /// The same for response times.
    pub rt: Option<String>,
    /// The same for subjects.
    pub subject: Option<String>,
    /// The same for sets, provided that it has two values.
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
    /// The file of the first, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_file: Option<String>,
}

/// A table's rows in turn, whatever holds them.
trait Rows {
    /// Reads the next row, and returns the number of its line, or `None` at the end.
    fn next(&mut self, row: &mut csv::StringRecord) -> Result<Option<usize>, Error>;
}

/// Reads each subject's trials from the bytes of a file, in order of first appearance.
pub fn read(bytes: &[u8], options: &Options) -> Result<(Vec<Subject>, Reading), Error> {
    let (trials, reading) = gather::read(vec![("", bytes)], options, &Cancel::default())?;
    Ok((trials.into_subjects(), reading))
}

/// Reads only as far as the header.
pub fn headings(bytes: &[u8], options: &Options) -> Result<Headings, Error> {
    source::open(bytes, options, |table| {
        let (header, options) = (table.header.long_names(), table.header.adapt(options));
        let name = |column: usize| tidy(&header[column]).to_owned();
        let chosen = |role: &roles::Role, given| {
            columns::optional(role, &header, given)
                .ok()
                .flatten()
                .map(name)
        };
        Ok(Headings {
            sheets: table.sheets,
            sheet: table.sheet,
            columns: (0..header.len()).map(name).collect(),
            angle: chosen(&roles::ANGLE, &options.angle),
            rt: chosen(&roles::RT, &options.rt),
            subject: Columns::subject(&header, &options, false)
                .ok()
                .flatten()
                .map(name),
            set: chosen(&roles::SET, &options.set),
        })
    })
}

/// A cell without the spaces around it, or the quotes that a space after the separator leaves on it.
fn tidy(cell: &str) -> &str {
    let is_plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) {
        return cell;
    }
    let cell = cell.trim();
    cell.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or(cell, str::trim)
}

/// A user's text for a message: short, and without control characters.
pub(crate) fn quoted(text: &str) -> String {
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
