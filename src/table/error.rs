//! Why a table can't be read.

use std::{fmt, io};

use super::workbook::{MAX_CELLS, MAX_EXPANDED, MAX_TEXT};
use super::{LeftOut, MAX_BYTES, listed, quoted};
use crate::Cancelled;
use crate::text::{count, printable};

/// Why a table can't be read, and where.
#[derive(Debug, thiserror::Error)]
pub struct Error {
    /// The file at fault, if it has a name.
    pub file: Option<String>,
    /// The line, or a workbook's row, at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub problem: Box<Problem>,
}

/// One of the [`Options`](super::Options).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for its field")]
pub enum Setting {
    Angle,
    Rt,
    Subject,
    Set,
    Filters,
    By,
    KeepAll,
    Sheet,
    Decimal,
    Encoding,
}

/// What is wrong with a table. Its message says what each field is.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each is described by its message")]
#[non_exhaustive]
pub enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("a table may take at most {} GiB", MAX_BYTES >> 30)]
    TooLarge,
    #[error("this workbook expands to more than {} MiB, or its text to more than {} MiB, which are the limits: save its trials as CSV", MAX_EXPANDED >> 20, MAX_TEXT >> 20)]
    ExpandsTooFar,
    #[error(
        "this workbook's sheets span more than {} cells, which is the limit: save its trials as CSV or .xlsx",
        count(MAX_CELLS)
    )]
    TooManyCells,
    #[error("this is not a readable workbook ({0}): save it as .xlsx or CSV")]
    BadWorkbook(String),
    #[error("the encoding {} is unknown", quoted(.0))]
    UnknownEncoding(String),
    #[error("this is neither UTF-8 text nor a workbook")]
    NotText,
    #[error("{} is not UTF-8", quoted(.0))]
    NotUtf8(String),
    #[error("this is text, not a workbook, and has no sheets")]
    NotAWorkbook,
    #[error(
        "there is no sheet {}. The sheets are {}",
        quoted(wanted),
        listed(sheets)
    )]
    NoSuchSheet { wanted: String, sheets: Vec<String> },
    #[error("the sheets {} all hold trials", listed(.0))]
    SeveralSheets(Vec<String>),
    #[error("the table is empty")]
    Empty,
    #[error(
        "can't tell which column holds the {setting}. The table needs a header, then a row for each trial or mean. The columns are {}",
        listed(columns)
    )]
    NoCandidate {
        setting: Setting,
        columns: Vec<String>,
    },
    #[error(
        "any of {} could hold the {setting}. The columns are {}",
        listed(candidates),
        listed(columns)
    )]
    SeveralCandidates {
        setting: Setting,
        candidates: Vec<String>,
        columns: Vec<String>,
    },
    #[error(
        "there is no column {}. The columns are {}",
        quoted(name),
        listed(columns)
    )]
    NoSuchColumn {
        setting: Setting,
        name: String,
        columns: Vec<String>,
    },
    #[error("several columns are named {}: rename one", quoted(.0))]
    SameHeading(String),
    #[error("{} can't hold both the {} and the {}", quoted(name), settings[0], settings[1])]
    TwoRoles {
        name: String,
        settings: [Setting; 2],
    },
    #[error(
        "column {} only ever rises, as a clock does, so it was not taken for response times. The columns are {}",
        quoted(name),
        listed(columns)
    )]
    Clock { name: String, columns: Vec<String> },
    #[error(
        "its {setting} are under {}, but the first file's are under {}",
        quoted(here),
        quoted(first)
    )]
    FilesDiffer {
        setting: Setting,
        here: String,
        first: String,
    },
    #[error("two files have this name")]
    SameFile,
    #[error(
        "this row has {cells} cells, but the header has {headings}. Give each column a heading, and quote any cell that holds {separator:?}"
    )]
    TooManyCellsInRow {
        cells: usize,
        headings: usize,
        separator: char,
    },
    #[error("a quotation mark opens here and swallows the rows below: close or remove it")]
    UnclosedQuote,
    #[error(
        "{} in column {} is not a number between -1e12 and 1e12. For a missing value, write NA or nothing",
        quoted(cell),
        quoted(column)
    )]
    NotANumber { cell: String, column: String },
    #[error("{} could be {} or {}", quoted(.0), .0.replace(',', "."), .0.replace([',', '.'], ""))]
    DoubtfulNumber(String),
    #[error("{} is not a plain number to compare with", quoted(.0))]
    BadComparison(String),
    #[error("the sets need a column with two values, but {} has {}: {}", quoted(name), values.len(), listed(values))]
    NotTwoSets { name: String, values: Vec<String> },
    #[error(
        "column {} has more than {most} values, which is too many conditions",
        quoted(name)
    )]
    TooManyConditions { name: String, most: usize },
    #[error("there are far more than 20,000 different angles, which is the limit: round them")]
    TooManyAngles,
    #[error("no rows to fit{}", why_none(left_out, turned_down))]
    NoRows {
        left_out: Vec<LeftOut>,
        turned_down: Vec<String>,
        were_screened: bool,
    },
}

fn why_none(left_out: &[LeftOut], turned_down: &[String]) -> String {
    let reason = |left: &LeftOut| format!("; {}: {}", left.reason, left.rows);
    let seen =
        (!turned_down.is_empty()).then(|| format!(". The rows have {}", listed(turned_down)));
    left_out.iter().map(reason).chain(seen).collect()
}

impl Error {
    /// The setting that could cure it, if one could.
    pub fn setting(&self) -> Option<Setting> {
        Some(match *self.problem {
            Problem::UnknownEncoding(_) | Problem::NotText | Problem::NotUtf8(_) => {
                Setting::Encoding
            }
            Problem::NoSuchSheet { .. } | Problem::SeveralSheets(_) => Setting::Sheet,
            Problem::NoCandidate { setting, .. }
            | Problem::SeveralCandidates { setting, .. }
            | Problem::NoSuchColumn { setting, .. }
            | Problem::TwoRoles {
                settings: [_, setting],
                ..
            } => setting,
            Problem::Clock { .. } => Setting::Rt,
            Problem::DoubtfulNumber(_) => Setting::Decimal,
            Problem::BadComparison(_) => Setting::Filters,
            Problem::NotTwoSets { .. } => Setting::Set,
            Problem::TooManyConditions { .. } => Setting::By,
            Problem::NoRows {
                were_screened: true,
                ..
            } => Setting::KeepAll,
            _ => return None,
        })
    }
}

impl Problem {
    pub(super) fn at(self, line: usize) -> Error {
        Error {
            line: Some(line),
            ..self.into()
        }
    }
}

impl<P: Into<Problem>> From<P> for Error {
    fn from(problem: P) -> Self {
        Error {
            file: None,
            line: None,
            problem: Box::new(problem.into()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.file
            .iter()
            .try_for_each(|file| write!(f, "{}: ", printable(file)))?;
        self.line
            .iter()
            .try_for_each(|line| write!(f, "line {line}: "))?;
        self.problem.fmt(f)
    }
}

/// What the setting's column holds.
impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Setting::Angle => "angles",
            Setting::Rt => "response times",
            Setting::Subject => "subjects",
            Setting::Set => "sets",
            Setting::By => "conditions",
            _ => "values",
        })
    }
}
