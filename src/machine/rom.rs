//! A system ROM image.

use std::sync::Arc;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::cpu::{HIGH_SIZE, HIGH_START};

/// The byte by which programs tell the models apart.
const MODEL: usize = 0xFBB3 - HIGH_START as usize;
const IIE_OR_LATER: u8 = 0x06;

/// The 12,288 bytes at $D000-$FFFF.
#[derive(Clone, PartialEq, Eq)]
pub struct Rom(Arc<[u8; HIGH_SIZE]>);

/// Why a file is no ROM for this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DumpError {
    /// It is a sixth of one.
    #[error(
        "it has 2,048 bytes, one chip of an Apple II+ ROM's 12,288; all six are needed, in one file or folder"
    )]
    OneChip,
    /// It has this many bytes.
    #[error(
        "it has {0} bytes, but an Apple II+ ROM has 12,288 (or 16,384 or 20,480 with the slots' space)"
    )]
    Size(usize),
    /// It is for a later model.
    #[error("it is the ROM of an Apple IIe or later, which needs hardware that a II+ lacks")]
    LaterModel,
}

impl Rom {
    /// The size of each of the six chips that hold it.
    pub const CHIP_SIZE: usize = 0x800;

    /// xval's own ROM.
    pub fn built_in() -> Self {
        Self(Arc::new(*crate::rom::IMAGE))
    }

    /// The ROM in a dump: 12K, or the end of a 16K or 20K file that has the slots' addresses first.
    pub fn from_dump(dump: &[u8]) -> Result<Self, DumpError> {
        let image = match (dump.len(), dump.last_chunk()) {
            (HIGH_SIZE | 0x4000 | 0x5000, Some(image)) => image,
            (Self::CHIP_SIZE, _) => return Err(DumpError::OneChip),
            (size, _) => return Err(DumpError::Size(size)),
        };
        match image[MODEL] {
            IIE_OR_LATER => Err(DumpError::LaterModel),
            _ => Ok(Self(Arc::new(*image))),
        }
    }

    /// The image.
    pub fn bytes(&self) -> &[u8; HIGH_SIZE] {
        &self.0
    }

    /// Whether it is xval's own, so that [`crate::rom`] describes it.
    pub fn is_built_in(&self) -> bool {
        self.bytes() == crate::rom::IMAGE
    }

    /// The image's SHA-256, in hexadecimal.
    pub fn sha256(&self) -> String {
        format!("{:02x}", Sha256::digest(self.bytes()).iter().format(""))
    }
}
