//! A system ROM image.

use std::sync::Arc;

use crate::cpu::HIGH_SIZE;

/// The 12,288 bytes at $D000-$FFFF.
#[derive(Clone, PartialEq, Eq)]
pub struct Rom(Arc<[u8; HIGH_SIZE]>);

impl Rom {
    /// xval's own ROM.
    pub fn built_in() -> Self {
        Self(Arc::new(*include_bytes!(concat!(
            env!("OUT_DIR"),
            "/system.rom"
        ))))
    }

    /// The ROM in a dump.
    pub fn from_dump(dump: &[u8]) -> anyhow::Result<Self> {
        let Ok(image) = dump.try_into() else {
            anyhow::bail!(
                "it has {} bytes, but an Apple II+ ROM has 12,288",
                dump.len()
            );
        };
        Ok(Self(Arc::new(image)))
    }

    /// The image.
    pub fn bytes(&self) -> &[u8; HIGH_SIZE] {
        &self.0
    }
}
