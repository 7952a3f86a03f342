//! The whole machine as a file.
//!
//! | Bytes | Contents |
//! |---|---|
//! | 8 | `XVALMACH` |
//! | 4 | The format's version, low byte first |
//! | 4 | The CRC-32 of all other bytes after the first 8, low byte first |
//! | the rest | A JSON object, compressed as a zlib stream |
//!
//! Every release must open every earlier one's files. Fields are found by name, so add one with
//! `#[serde(default)]`, and never rename or drop one, in the machine's parts either. Raise [`VERSION`] if an
//! earlier release would go wrong without it.

use std::io::Read;

use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use serde::{Deserialize, Serialize};

use super::traced::Moment;
use crate::machine::Rom;

const MAGIC: &[u8; 8] = b"XVALMACH";
const VERSION: u32 = 2;
/// Many times a machine with two full disks.
const MAX_JSON: u64 = 32 << 20;

/// Why a saved machine is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SavedError {
    /// The file is something else.
    #[error("it is not a saved machine")]
    NotSaved,
    /// The file has been cut short or altered.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// A later release wrote it.
    #[error("it is in version {0} of the format, and this xval reads up to version {VERSION}")]
    TooNew(u32),
    /// It ran a ROM that is not at hand.
    #[error("it was saved with another ROM, whose SHA-256 is {0}, and needs that one")]
    NeedsRom(String),
    /// It ran another ROM than the one given.
    #[error("it was saved with another ROM, whose SHA-256 is {0}, and carries that ROM itself")]
    CarriesRom(String),
}

/// One moment of a whole machine, from which [`Debugger::resume`](super::Debugger::resume) goes on exactly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedMachine {
    rom_sha256: String,
    /// xval's ROM differs from release to release, so it travels with the file. A user's may not be ours to copy.
    rom: Option<Vec<u8>>,
    moment: Moment,
}

impl SavedMachine {
    /// The most bytes in a file.
    pub const MAX_FILE_SIZE: usize = 4 << 20;

    pub(super) fn new(moment: Moment, rom: &Rom, carry_rom: bool) -> Self {
        Self {
            rom_sha256: rom.sha256(),
            rom: carry_rom.then(|| rom.bytes().to_vec()),
            moment,
        }
    }

    /// Whether a file is meant to be a saved machine, be it whole or not.
    pub fn is_one(file: &[u8]) -> bool {
        file.starts_with(MAGIC)
    }

    /// Reads the contents of a file.
    pub fn read(file: &[u8]) -> Result<Self, SavedError> {
        let damaged = |reason: &str| SavedError::Damaged(reason.to_owned());
        let rest = file.strip_prefix(MAGIC).ok_or(SavedError::NotSaved)?;
        let (header, body) = rest
            .split_first_chunk::<8>()
            .ok_or_else(|| damaged("it is cut short"))?;
        let [version, sum] = [0, 1].map(|field| u32::from_le_bytes(header.as_chunks().0[field]));
        if sum != checksum(version, body) {
            return Err(damaged(
                "its checksum is wrong, so it has been cut short or altered",
            ));
        } else if version > VERSION {
            return Err(SavedError::TooNew(version));
        }
        let mut json = Vec::new();
        ZlibDecoder::new(body)
            .take(MAX_JSON)
            .read_to_end(&mut json)
            .map_err(|error| damaged(&error.to_string()))?;
        let saved: Self =
            serde_json::from_slice(&json).map_err(|error| damaged(&error.to_string()))?;
        if saved.rom.is_some() && saved.own_rom().is_none() {
            return Err(damaged("its ROM does not match its hash"));
        }
        if !saved.moment.machine.is_whole() {
            return Err(damaged("no machine can be in the state that it holds"));
        }
        Ok(saved)
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let json = serde_json::to_vec(self).expect("a machine's state is plain data");
        let mut body = Vec::new();
        ZlibEncoder::new(&json[..], Compression::default())
            .read_to_end(&mut body)
            .expect("memory can be read");
        [
            &MAGIC[..],
            &VERSION.to_le_bytes(),
            &checksum(VERSION, &body).to_le_bytes(),
            &body,
        ]
        .concat()
    }

    pub(super) fn moment(&self) -> &Moment {
        &self.moment
    }

    pub(super) fn own_rom(&self) -> Option<Rom> {
        Rom::from_dump(self.rom.as_ref()?)
            .ok()
            .filter(|rom| rom.sha256() == self.rom_sha256)
    }

    /// The ROM to resume with.
    pub(super) fn rom(&self, given: Option<&Rom>) -> Result<Rom, SavedError> {
        let hash = self.rom_sha256.clone();
        match (given, self.own_rom()) {
            (Some(given), _) if given.sha256() == hash => Ok(given.clone()),
            (None, Some(own)) => Ok(own),
            (Some(_), Some(_)) => Err(SavedError::CarriesRom(hash)),
            (_, None) => Err(SavedError::NeedsRom(hash)),
        }
    }
}

fn checksum(version: u32, body: &[u8]) -> u32 {
    crc32fast::hash(&[&version.to_le_bytes(), body].concat())
}
