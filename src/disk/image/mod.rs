//! Image files: telling their formats apart, and putting what was written back in the same format.

mod nib;
mod plain;
mod two_img;
mod woz;

use self::plain::Plain;
use super::{Disk, Result, refuse};

/// A disk image in the .dsk, .do, .po, .nib, .nb2, .2mg or .woz format.
#[derive(Clone, Debug)]
pub struct Image {
    file: Vec<u8>,
    /// Where and how the file holds its tracks, unless it is a WOZ.
    plain: Option<Plain>,
    disk: Disk,
}

impl Image {
    /// The largest file that is read: several times the largest image of a 5.25-inch disk.
    pub const MAX_FILE_SIZE: usize = 8 << 20;

    /// Reads a file's contents. They decide the format; the `extension` matters only to the order of
    /// bare sectors, when no catalog settles it.
    pub fn read(file: &[u8], extension: &str) -> Result<Self> {
        if file.len() > Self::MAX_FILE_SIZE {
            return refuse(format!(
                "it is over {} MB, too big for a 5.25-inch disk",
                Self::MAX_FILE_SIZE >> 20
            ));
        }
        let (plain, disk) = if woz::is_woz(file) {
            (None, woz::read(file)?)
        } else {
            let plain = if file.starts_with(two_img::MAGIC) {
                two_img::locate(file)?
            } else {
                Plain::bare(file, extension)?
            };
            let disk = plain.read(file)?;
            (Some(plain), disk)
        };
        Ok(Self {
            file: file.to_vec(),
            plain,
            disk,
        })
    }

    /// The file's contents.
    pub fn file(&self) -> &[u8] {
        &self.file
    }

    /// The disk as the file has it.
    pub fn disk(&self) -> &Disk {
        &self.disk
    }

    /// The file as it would be with `disk`, a written-on copy of [`Image::disk`], in its place.
    ///
    /// Only WOZ holds any recording. The others refuse what they would lose: see [`Disk::to_woz`].
    pub fn with_disk(&self, disk: &Disk) -> Result<Vec<u8>> {
        match &self.plain {
            Some(plain) => plain.rewrite(&self.file, &self.disk, disk),
            None => woz::rewrite(&self.file, disk),
        }
    }
}

/// The bytes at `start`, or a refusal that says what is missing.
fn field<'a>(file: &'a [u8], start: usize, length: usize, name: &str) -> Result<&'a [u8]> {
    match file.get(start..).and_then(|rest| rest.get(..length)) {
        Some(field) => Ok(field),
        None => refuse(format!("it is truncated: {name} is cut short")),
    }
}
