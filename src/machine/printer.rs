//! The printer card in slot 1. Its ROM lays out the page, and the host reads each character as it is struck.

use serde::{Deserialize, Serialize};

const ROM: &[u8; 256] = include_bytes!(concat!(env!("OUT_DIR"), "/printer.rom"));
/// Where in the card's page its own memory lies.
const CELLS: usize = 0xF0;

/// The printer is about to print A, at the cursor's column.
pub const PRINT_HEAD: u16 = 0xC1C0;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Printer {
    cells: [u8; 6],
}

impl Printer {
    pub fn read(&self, offset: u8) -> u8 {
        let offset = usize::from(offset);
        *self
            .cells
            .get(offset.wrapping_sub(CELLS))
            .unwrap_or(&ROM[offset])
    }

    pub fn write(&mut self, offset: u8, value: u8) {
        if let Some(cell) = self.cells.get_mut(usize::from(offset).wrapping_sub(CELLS)) {
            *cell = value;
        }
    }
}
