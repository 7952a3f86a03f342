//! Results on standard output, in the format asked for.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Context;
use clap::{Args, ValueEnum};

use super::signals;
use crate::report::Results;
use crate::report::text::printable_json;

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
            Format::Json => {
                let mut pieces = JsonPieces(Vec::new());
                serde_json::to_writer_pretty(&mut pieces, results)?;
                pieces.0.push(b'\n');
                Ok(pieces.flush()?)
            }
            Format::Csv => print(results.to_csv()),
        }
    }
}

/// How long a reader has to take the last output of a command that has been told to end.
const LAST_CHANCE: Duration = Duration::from_secs(1);

/// Prints JSON as it is made, since it can be many times the size of the results. No write splits a character.
struct JsonPieces(Vec<u8>);

impl Write for JsonPieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend(bytes);
        if self.0.len() >= 1 << 16 {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let piece = printable_json(&String::from_utf8_lossy(&self.0));
        self.0.clear();
        print(piece).map_err(|error| io::Error::other(format!("{error:#}")))
    }
}

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Writes to standard output. Once that has lost its reader the rest is dropped, and the command goes on to
/// its other outputs and its verdict. One that might never end looks at [`is_closed`].
pub(super) fn print(output: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let bytes = output.as_ref();
    let written = if is_closed() {
        return Ok(());
    } else if signals::are_caught() && may_block(bytes.len()) {
        let bytes = bytes.to_vec();
        signals::unless(signals::is_ending, LAST_CHANCE, move || write(&bytes))
            .unwrap_or(Err(io::ErrorKind::BrokenPipe.into()))
    } else {
        write(bytes)
    };
    match written {
        // A terminal that has hung up gives another error.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe || signals::is_ending() => {
            IS_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        outcome => outcome.context("can't write to standard output"),
    }
}

fn write(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

/// An empty pipe always has room for this much.
fn may_block(length: usize) -> bool {
    #[cfg(unix)]
    if rustix::io::ioctl_fionread(io::stdout()).is_ok_and(|unread| unread > 0) {
        return true;
    }
    length > 4096
}

/// Whether standard output is a pipe that nobody reads any more.
pub(super) fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}
