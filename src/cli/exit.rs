//! How the command ends: 0 for success, 1 when the thing examined fails, 2 for bad usage or input.

use std::io::{self, Write};
use std::process::ExitCode;

use itertools::Itertools;

use crate::harness::{Cause, End};
use crate::report::text::printable;

/// The thing examined failed: a BASIC error, a disagreement, a limit reached. Any other error exits 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Failed(pub String);

/// Reports the error, if any, on standard error.
pub(super) fn code(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    let mut io_errors = error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>());
    if io_errors.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let message = format!("{error:#}").lines().map(printable).join("\n");
    note(format_args!(
        "error: {}",
        message.trim_start_matches("error: ")
    ));
    ExitCode::from(if error.is::<Failed>() { 1 } else { 2 })
}

/// Why a run ended, with the option that would get it further if there is one.
pub(super) fn with_advice(end: &End) -> String {
    match end.cause() {
        Some(Cause::Strayed(_)) => format!("{end}; try a dump of Apple's ROM, with --rom"),
        _ => end.to_string(),
    }
}

/// Writes a line to standard error, which may be closed.
pub(super) fn note(line: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{line}");
}
