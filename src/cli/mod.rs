//! The `xval` command: a file per subcommand, over the library.

mod exit;
mod options;
mod output;
mod output_file;
mod progress;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Replays Collyer's 1986 cross-validation study on an emulated Apple II+, and offers its method natively
#[derive(Parser)]
#[command(
    name = "xval",
    version,
    max_term_width = 100,
    after_help = "Example:\n  xval replay"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {}

/// Runs the command line.
pub fn main() -> ExitCode {
    exit::code(run(Cli::parse().command))
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {}
}
