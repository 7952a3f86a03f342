//! The host's side of a machine's drives: disk images, or a folder of files.

mod ahead;
mod folder;
mod images;

use std::path::Path;

use anyhow::Context;

pub(super) use self::folder::FolderFiles;
pub(super) use self::images::DiskFiles;
use super::gate::read_file;
use crate::disk::Image;

/// What becomes of a machine's writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    /// They reach the host.
    Saved,
    /// They stay in the machine.
    Scratch,
    /// They are refused.
    ReadOnly,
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
