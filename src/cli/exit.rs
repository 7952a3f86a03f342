//! How the command ends: 0 for success, 1 when the thing examined fails, 2 for bad usage or input.

use std::io::{self, Write};
use std::process::ExitCode;

use itertools::Itertools;

use super::signals;
use crate::harness::{Cause, End};
use crate::report::text::printable;

/// The thing examined failed: a BASIC error, a disagreement, a limit reached. Any other error exits 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Failed(pub String);

/// An exit status for a run that has already said why it ends.
#[derive(Debug, thiserror::Error)]
#[error("exit status {0}")]
pub(super) struct Status(u8);

/// What a shell reports for a command that Ctrl-C has ended, and for one that a closed pipe has.
pub(super) const INTERRUPTED: Status = Status(130);
pub(super) const CUT_SHORT: Status = Status(141);

/// Reports the error, if any, on standard error.
pub(super) fn code(outcome: anyhow::Result<()>) -> ExitCode {
    let code = outcome.map_or_else(|error| report(&error), |()| ExitCode::SUCCESS);
    signals::obey();
    code
}

fn report(error: &anyhow::Error) -> ExitCode {
    if let Some(Status(status)) = error.downcast_ref() {
        return ExitCode::from(*status);
    }
    let message = format!("{error:#}")
        .lines()
        .map(|row| printable(&abridged(row)))
        .join("\n");
    note(format_args!(
        "error: {}",
        message.trim_start_matches("error: ")
    ));
    ExitCode::from(if error.is::<Failed>() { 1 } else { 2 })
}

/// A message may quote a user's text of any length. Its two ends say what is wrong.
fn abridged(row: &str) -> String {
    const END: usize = 300;
    if row.len() <= 3 * END {
        return row.to_owned();
    }
    let (head, tail) = (
        row.floor_char_boundary(END),
        row.ceil_char_boundary(row.len() - END),
    );
    format!("{} … {}", &row[..head], &row[tail..])
}

/// Why a run ended, with the option that would get it further if there is one.
pub(super) fn with_advice(end: &End) -> String {
    match end.cause() {
        Some(Cause::Strayed(_)) => format!("{end}; try a dump of Apple's ROM, with --rom"),
        Some(Cause::NoDos(_)) => format!(
            "{end}; give --files DIR to keep its files in a folder, or --disk IMAGE to boot a DOS"
        ),
        _ => end.to_string(),
    }
}

/// Writes a line to standard error, which may be closed.
pub(super) fn note(line: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{line}");
}
