//! A user's BASIC program, read from a file.

use std::path::Path;

use anyhow::anyhow;

use super::disk::program_on_disk;
use super::exit::note;
use super::options::read_file;
use crate::applesoft::{Diagnostic, Severity, Source};

pub(super) struct ProgramFile {
    pub name: String,
    pub source: Source,
}

impl ProgramFile {
    /// Reads a program, and warns of any rows that were dropped.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let file = Self::open_quietly(path)?;
        for warning in file.source.warnings() {
            note(warning.render(&file.name, Severity::Warning, false));
        }
        Ok(file)
    }

    pub fn open_quietly(path: &Path) -> anyhow::Result<Self> {
        let name = path.display().to_string();
        let contents = program_on_disk(path)
            .unwrap_or_else(|| read_file(path, Source::MAX_FILE_SIZE as u64))?;
        match Source::read(&contents) {
            Ok(source) => Ok(Self { name, source }),
            Err(error) => Err(anyhow!(as_error(&error, &name))),
        }
    }

    /// `message`, over the text of the line with this number.
    pub fn error(&self, message: String, line: Option<u16>) -> String {
        as_error(&self.source.diagnostic(message, line), &self.name)
    }
}

fn as_error(diagnostic: &Diagnostic, file_name: &str) -> String {
    diagnostic.render(file_name, Severity::Error, false)
}
