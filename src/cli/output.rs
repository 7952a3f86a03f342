//! Results on standard output, in the format asked for.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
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

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Writes to standard output. Once that has lost its reader the rest is dropped, and the command goes on to
/// its other outputs and its verdict. One that might never end looks at [`is_closed`].
pub(super) fn print(output: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(output.as_ref())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        outcome => outcome.context("can't write to standard output"),
    }
}

/// Whether standard output is a pipe that nobody reads any more.
pub(super) fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}
