//! Results on standard output, in the format asked for.

use std::io::{self, IsTerminal, Write};

use clap::{Args, ValueEnum};
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Table,
    Json,
    Csv,
}

/// A command's results. Their serialised form is the JSON output.
pub(super) trait Results: Serialize {
    /// The results for people to read, without a final newline.
    fn text(&self) -> String;
    /// The same for a terminal, where there may be plots too.
    fn text_with_plots(&self) -> String {
        self.text()
    }
    /// The results as one table, header first.
    fn write_csv(&self, csv: &mut csv::Writer<Vec<u8>>) -> csv::Result<()>;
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
            Format::Json => print(serde_json::to_string_pretty(results)? + "\n"),
            Format::Csv => {
                let mut csv = csv::Writer::from_writer(Vec::new());
                results.write_csv(&mut csv)?;
                print(csv.into_inner()?)
            }
        }
    }
}

/// Writes to standard output. Unlike `print!`, it doesn't panic on a closed pipe.
pub(super) fn print(output: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(output.as_ref())?;
    Ok(stdout.flush()?)
}
