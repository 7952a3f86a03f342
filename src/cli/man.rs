//! `xval man`: manual pages, made from the same text as `--help`.

use std::path::PathBuf;

use anyhow::Context;
use clap::CommandFactory;

use super::{Cli, output};

/// Print the man page, or write one for each subcommand
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  xval man | man -l -\n  xval man ~/.local/share/man/man1")]
pub(super) struct Args {
    /// Write all the pages into this folder
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let Some(folder) = args.folder else {
        let mut page = Vec::new();
        clap_mangen::Man::new(Cli::command()).render(&mut page)?;
        return output::print(page);
    };
    std::fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
        .with_context(|| format!("can't write to {}", folder.display()))
}
