//! What `check` found in any number of files.

use serde::Serialize;

use super::{Trap, check};
use crate::applesoft::{Diagnostic, Source};

/// The traps in some files. It is shown through [`Results`](crate::report::Results).
#[derive(Clone, Debug, Default, Serialize)]
pub struct Findings {
    /// How many there are. Of a file's repeated lines, only the first hundred are listed.
    pub count: usize,
    /// Whether the text has ANSI colours.
    #[serde(skip)]
    pub colour: bool,
    pub(crate) findings: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Entry {
    pub file: String,
    pub row: usize,
    pub column: usize,
    pub trap: Trap,
    pub message: String,
    #[serde(skip)]
    pub diagnostic: Diagnostic,
}

impl Findings {
    /// Checks one more file.
    pub fn add(&mut self, file_name: &str, source: &Source) {
        let found = check(source);
        self.count += found.len() + source.replaced - source.warnings().len();
        self.findings.extend(found.into_iter().map(|finding| {
            let mark = finding.diagnostic.marks.first();
            Entry {
                file: file_name.to_owned(),
                row: mark.map_or(0, |mark| mark.row),
                column: mark.map_or(0, |mark| mark.columns.start + 1),
                trap: finding.trap,
                message: finding.diagnostic.message.clone(),
                diagnostic: finding.diagnostic,
            }
        }));
    }
}
