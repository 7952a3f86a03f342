//! A user's BASIC program, read from a file.

use std::path::Path;

use anyhow::anyhow;
use clap::{Arg, ArgAction};

use super::command_line;
use super::disk::program_on_disk;
use super::exit::note;
use super::gate::read_file;
use crate::applesoft::{Case, Diagnostic, Severity, Source, explain_syntax_error};
use crate::harness::{Cause, End};

const KEEP_CASE: &str = "keep-case";

/// The option of every command that reads listings. It applies to them all, however they are named.
pub(super) fn keep_case() -> Arg {
    Arg::new(KEEP_CASE)
        .long(KEEP_CASE)
        .action(ArgAction::SetTrue)
        .help("Keep a listing's small letters in quotes, DATA and REM")
}

pub(super) struct ProgramFile {
    pub name: String,
    pub source: Source,
}

impl ProgramFile {
    /// Reads a program, and warns of any rows that were dropped.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let file = Self::open_quietly(path)?;
        file.warn(file.source.warnings());
        file.warn(file.source.notes());
        Ok(file)
    }

    pub fn warn(&self, warnings: &[Diagnostic]) {
        for warning in warnings {
            note(warning.render(&self.name, Severity::Warning, false));
        }
    }

    pub fn open_quietly(path: &Path) -> anyhow::Result<Self> {
        let name = path.display().to_string();
        let contents = program_on_disk(path)
            .unwrap_or_else(|| read_file(path, Source::MAX_FILE_SIZE as u64))?;
        Self::read(name, &contents)
    }

    pub fn read(name: String, contents: &[u8]) -> anyhow::Result<Self> {
        let case = if command_line::has(KEEP_CASE) {
            Case::Kept
        } else {
            Case::Folded
        };
        match Source::read_with(contents, case) {
            Ok(source) => Ok(Self { name, source }),
            Err(error) => Err(anyhow!(as_error(&error, &name))),
        }
    }

    /// `message`, over the text of the line in which the program came to its `end`. A syntax error is explained.
    pub fn error(&self, message: String, end: &End) -> String {
        let line = end.line();
        let explanation = line
            .filter(|_| end.cause().is_some_and(Cause::is_syntax_error))
            .and_then(|line| explain_syntax_error(&self.source, line));
        let error = as_error(&self.source.diagnostic(message, line), &self.name);
        match explanation {
            Some(why) => format!(
                "{error}\n\n{}",
                why.render(&self.name, Severity::Warning, false)
            ),
            None => error,
        }
    }
}

fn as_error(diagnostic: &Diagnostic, file_name: &str) -> String {
    diagnostic.render(file_name, Severity::Error, false)
}
