//! The disk drives and the language card, for every subcommand that runs a machine.

mod files;
mod host;
mod settle;

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;

pub(crate) use self::files::DiskFiles;
pub(super) use self::host::SavingHost;
use super::gate::read_file;
use crate::disk::Image;
use crate::machine::Config;

#[derive(Args)]
#[command(next_help_heading = "Disks and cards")]
pub(super) struct DriveOptions {
    /// Boot this image in drive 1: .dsk, .do, .po, .2mg, .nib or .woz. What the machine writes is saved to it
    #[arg(long, value_name = "IMAGE")]
    disk: Option<PathBuf>,
    /// Put this image in drive 2
    #[arg(long, value_name = "IMAGE", requires = "disk")]
    disk2: Option<PathBuf>,
    /// Write-protect the disks
    #[arg(long, requires = "disk")]
    read_only: bool,
    /// Add the 16K language card, which ProDOS needs
    #[arg(long)]
    language_card: bool,
}

impl DriveOptions {
    /// `config` with the card, if it is asked for.
    pub fn fit(&self, config: Config) -> Config {
        Config {
            language_card: self.language_card,
            ..config
        }
    }

    pub fn open(&self) -> anyhow::Result<DiskFiles> {
        let paths = self.disk.iter().chain(&self.disk2).map(PathBuf::as_path);
        DiskFiles::open(&Vec::from_iter(paths), self.read_only)
    }
}

pub(super) fn read_image(path: &Path) -> anyhow::Result<Image> {
    parse_image(path, &read_file(path, Image::MAX_FILE_SIZE as u64)?)
}

/// The image in `contents`, which were read from `path`.
pub(super) fn parse_image(path: &Path, contents: &[u8]) -> anyhow::Result<Image> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    Image::read(contents, &extension)
        .with_context(|| format!("can't use {} as a disk", path.display()))
}
