//! `xval man`: manual pages, made from the same text as `--help`.

use std::path::PathBuf;

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use super::gate::OutputFolder;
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
        Man::new(Cli::command()).render(&mut page)?;
        return output::print(page);
    };
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    write_pages(&command, &OutputFolder::check(&folder)?)
}

fn write_pages(command: &Command, folder: &OutputFolder) -> anyhow::Result<()> {
    let page = Man::new(command.clone());
    folder
        .file(&page.get_filename())?
        .write_with(|file| Ok(page.render(file)?))?;
    command
        .get_subcommands()
        .try_for_each(|command| write_pages(command, folder))
}
