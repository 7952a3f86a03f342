//! `xval completions`: tab completion for a shell.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, output};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  xval completions bash > ~/.local/share/bash-completion/completions/xval"
)]
pub(super) struct Args {
    /// The shell
    shell: Shell,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "xval", &mut script);
    output::print(script)
}
