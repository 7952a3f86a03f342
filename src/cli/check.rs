//! `xval check`: Applesoft's traps, before they bite.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::exit::Failed;
use super::output::FormatOption;
use super::program_file::ProgramFile;
use crate::applesoft::Findings;
use crate::report::text::counted;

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
    let mut findings = Findings {
        colour,
        ..Findings::default()
    };
    for path in &args.files {
        let file = ProgramFile::open_quietly(path)?;
        file.warn(file.source.notes());
        findings.add(&file.name, &file.source);
    }
    args.format.print(&findings)?;
    match findings.count as u64 {
        0 => Ok(()),
        count => Err(Failed(format!("{} found", counted(count, "trap"))).into()),
    }
}
