//! Turns the rows of one file or several into subjects' trials, and accounts for every row.

mod file;
mod finish;

use std::io::Read;
use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::labels::{Factor, Labels};
use super::screen::Dropped;
use super::trials::{Row, Trials};
use super::{ColumnNames, DecimalMark, Error, Options, Problem, Reading, WideColumns, source};
use crate::Cancel;

/// All sets from this one on share its number.
const MANY_SETS: u8 = 8;

/// Why a row is no trial.
#[derive(Clone, Copy)]
enum Reason {
    Filtered,
    HeaderAgain,
    Total,
    NoAngle,
    NoTime,
    NoSubject,
    NoSet,
    NoCondition,
}

/// In the order of [`Reason`].
const REASONS: [&str; 8] = [
    "not chosen by a filter",
    "the header again",
    "a total",
    "no angle",
    "no response time",
    "no subject",
    "no set",
    "no condition",
];

/// A kind of trial as it is first read, when what `1,034` means may still be in doubt.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct RawKind {
    /// As one number, round angles would hash alike: they differ only in their highest bits.
    angle_bytes: [u8; 8],
    /// The marks in the angle and in the time that may group thousands.
    doubts: [Option<DecimalMark>; 2],
    /// The filter keeps the row only if this mark does, or does not.
    kept_if: Option<(DecimalMark, bool)>,
    /// The file that settles those doubts; without any, the first.
    file: usize,
    set: Option<u8>,
    condition: usize,
    labels: Vec<u8>,
}

/// A file that has been read.
struct Done {
    name: String,
    /// The lines of the files before it.
    lines_before: u32,
    /// For each mark, whether it groups thousands.
    grouping: [bool; 2],
}

/// What the first file was found to have.
struct Layout {
    sheet: Option<String>,
    headings: Vec<String>,
    columns: ColumnNames,
    wide: Option<WideColumns>,
    is_named_as_angle: bool,
    /// The user's own filter or conditions go by accuracy.
    has_own_accuracy: bool,
}

#[derive(Default)]
struct Gathered {
    layout: Option<Layout>,
    files: Vec<Done>,
    lines: u32,
    subjects: Labels,
    /// For each subject.
    rows: Vec<Vec<Row>>,
    kinds: FxHashMap<RawKind, u32>,
    sets: Labels,
    conditions: Labels,
    factors: Vec<Factor>,
    left_out: [Dropped; REASONS.len()],
    /// A few of the values that the filter turned down, to show if it keeps nothing.
    turned_down: Vec<String>,
    notes: Vec<String>,
}

/// Reads named files as one table. Of several, each that has no column of subjects is one subject's.
pub(crate) fn read(
    files: Vec<(&str, impl Read)>,
    options: &Options,
    cancel: &Cancel,
) -> Result<(Trials, Reading), Error> {
    let in_file = |path: &str, error: Error| Error {
        file: Some(path.to_owned()).filter(|path| !path.is_empty()),
        ..error
    };
    let paths = files.iter().map(|&(path, _)| path).collect_vec();
    if let Some(path) = paths.iter().duplicates().next() {
        return Err(in_file(path, Problem::SameFile.into()));
    }
    let (mut gathered, are_several) = (Gathered::default(), files.len() > 1);
    for ((path, input), name) in files.into_iter().zip(short_names(&paths)) {
        let stem = Path::new(&name).with_extension("");
        let owner = if are_several && !options.pool {
            stem.to_string_lossy()
        } else {
            "all".into()
        };
        let file = file::Named {
            name: &name,
            owner: &owner,
            is_one_of_several: are_several,
        };
        source::open(input, options, |table| {
            gathered.add_file(file, table, options, cancel)
        })
        .map_err(|error| in_file(path, error))?;
    }
    gathered.finish(options).map_err(|problem| {
        in_file(
            if are_several {
                ""
            } else {
                paths.first().unwrap_or(&"")
            },
            problem.into(),
        )
    })
}

/// Files' names with only as many of their folders as tell them apart, since folders say who and where the user is.
pub(crate) fn short_names(paths: &[&str]) -> Vec<String> {
    let parts = paths
        .iter()
        .map(|path| {
            Path::new(path)
                .iter()
                .map(|part| part.to_string_lossy())
                .collect_vec()
        })
        .collect_vec();
    let tails = |length: usize| {
        parts
            .iter()
            .map(|parts| parts[parts.len().saturating_sub(length)..].join("/"))
            .collect_vec()
    };
    let longest = parts.iter().map(Vec::len).max().unwrap_or(0);
    (1..longest)
        .map(tails)
        .find(|names| names.iter().all_unique())
        .unwrap_or_else(|| tails(longest))
}
