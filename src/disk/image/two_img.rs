//! The 2IMG header, which wraps a plain image.

use super::field;
use super::plain::{DEFAULT_VOLUME, Encoding, Plain};
use crate::disk::sectors::Order;
use crate::disk::{Result, little_endian, refuse};

pub(super) const MAGIC: &[u8] = b"2IMG";
const HEADER_SIZE: usize = 64;
const LOCKED: usize = 1 << 31;
const HAS_VOLUME: usize = 1 << 8;

pub(super) fn locate(file: &[u8]) -> Result<Plain> {
    let header = field(file, 0, HEADER_SIZE, "the 2IMG header")?;
    let [format, flags, blocks, start, length] =
        [0x0C, 0x10, 0x14, 0x18, 0x1C].map(|at| little_endian(&header[at..at + 4]));
    let encoding = match format {
        0 => Encoding::Sectors(Order::Dos),
        1 => Encoding::Sectors(Order::ProDos),
        2 => Encoding::Nibbles(super::nib::NIB_TRACK),
        _ => return refuse(format!("its 2IMG header gives the unknown format {format}")),
    };
    if start < HEADER_SIZE {
        return refuse("its 2IMG header puts the data inside the header");
    }
    let length = if length == 0 {
        blocks.saturating_mul(512)
    } else {
        length
    };
    field(file, start, length, "the disk's data")?;
    let volume = if flags & HAS_VOLUME != 0 {
        flags as u8
    } else {
        DEFAULT_VOLUME
    };
    Ok(Plain {
        data: start..start + length,
        encoding,
        volume,
        locked: flags & LOCKED != 0,
    })
}
