//! Results on standard output, in the format asked for.

use std::io::{self, IsTerminal, Write};

use clap::{Args, ValueEnum};

use crate::report::Results;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Table,
    Json,
    Csv,
}

#[derive(Args)]
pub(super) struct FormatOption {
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

impl FormatOption {
    pub fn print(&self, results: &impl Results) -> anyhow::Result<()> {
        match self.format {
            Format::Table if io::stdout().is_terminal() => print(results.text_with_plots() + "\n"),
            Format::Table => print(results.text() + "\n"),
            Format::Json => print(results.to_json() + "\n"),
            Format::Csv => print(results.to_csv()),
        }
    }
}

/// Writes to standard output. Unlike `print!`, it doesn't panic on a closed pipe.
pub(super) fn print(output: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(output.as_ref())?;
    Ok(stdout.flush()?)
}
