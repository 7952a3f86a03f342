//! `--printer`: the printer's text as a file.

use std::path::PathBuf;

use super::gate::{Draft, OutputFile};

#[derive(clap::Args)]
pub(super) struct PrinterOption {
    /// Write what the program prints after PR#1 to this file, in place of standard output
    #[arg(long, value_name = "FILE")]
    printer: Option<PathBuf>,
}

impl PrinterOption {
    pub fn begin(&self) -> anyhow::Result<Option<Draft>> {
        let begin = |path| OutputFile::check(path)?.begin();
        self.printer.as_deref().map(begin).transpose()
    }
}
