//! `xval check`: Applesoft's traps, before they bite.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;

use super::exit::Failed;
use super::output::FormatOption;
use super::program_file::ProgramFile;
use crate::applesoft::{Finding, Severity, Trap, check};
use crate::report::Results;
use crate::report::text::spreadsheet_text;

/// Explain the traps in Applesoft programs: hidden keywords, alike names, missing lines and more
#[derive(clap::Args)]
#[command(after_help = "Example:\n  xval check game.bas")]
pub(super) struct Args {
    /// The programs, as listings or tokenised
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    format: FormatOption,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let colour = io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut findings = Vec::new();
    for path in &args.files {
        let file = ProgramFile::open_quietly(path)?;
        file.warn(file.source.notes());
        findings.extend(
            check(&file.source)
                .into_iter()
                .map(|finding| Entry::new(&file.name, finding, colour)),
        );
    }
    let count = findings.len();
    args.format.print(&Report { findings })?;
    match count {
        0 => Ok(()),
        1 => Err(Failed("1 trap found".to_owned()).into()),
        _ => Err(Failed(format!("{count} traps found")).into()),
    }
}

#[derive(Serialize)]
struct Report {
    findings: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    file: String,
    row: usize,
    column: usize,
    trap: Trap,
    message: String,
    #[serde(skip)]
    rendered: String,
}

impl Entry {
    fn new(file: &str, Finding { trap, diagnostic }: Finding, colour: bool) -> Self {
        let (row, column) = diagnostic
            .marks
            .first()
            .map_or((0, 0), |mark| (mark.row, mark.columns.start + 1));
        let rendered = diagnostic.render(file, Severity::Warning, colour);
        Self {
            file: file.to_owned(),
            row,
            column,
            trap,
            message: diagnostic.message,
            rendered,
        }
    }
}

impl Results for Report {
    fn text(&self) -> String {
        if self.findings.is_empty() {
            return "No traps found.".to_owned();
        }
        self.findings
            .iter()
            .map(|entry| &entry.rendered)
            .join("\n\n")
    }

    fn write_csv(&self, csv: &mut csv::Writer<Vec<u8>>) -> csv::Result<()> {
        csv.write_record(["file", "row", "column", "trap", "message"])?;
        self.findings.iter().try_for_each(|entry| {
            csv.serialize((
                spreadsheet_text(&entry.file),
                entry.row,
                entry.column,
                entry.trap,
                &entry.message,
            ))
        })
    }
}
