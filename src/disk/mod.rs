//! 5.25-inch floppies: their surfaces, the image files that hold them, and the files on them.
//!
//! ```
//! use xval::disk::{self, Image, Volume};
//!
//! let file = disk::data_disk(&[("NOTHING", &[0, 0])])?;
//! let volume = Volume::read(Image::read(&file, "dsk")?.disk())?;
//! assert_eq!(volume.contents(volume.find("nothing")?)?, [0, 0]);
//! # Ok::<(), disk::Error>(())
//! ```

mod files;
mod gcr;
mod image;
mod sectors;
mod surface;
mod track;

pub use files::{Entry, Kind, NewFile, Volume, data_disk};
pub use image::Image;
pub use surface::Disk;
pub(crate) use surface::{QUARTER_TRACKS, STANDARD_BIT_TIME};
pub(crate) use track::{Track, bits_at};

/// Why an image, or a file on it, could not be read or written. It displays as a message for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

type Result<T> = std::result::Result<T, Error>;

fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error(reason.into()))
}

/// The number in `field`, low byte first.
fn little_endian(field: &[u8]) -> usize {
    field
        .iter()
        .rfold(0, |number, &byte| number << 8 | usize::from(byte))
}
