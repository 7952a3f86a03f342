//! The 16K language card: RAM behind the ROM, with two banks at $D000-$DFFF.

use serde::{Deserialize, Serialize};

use crate::cpu::{HIGH_RAM_SIZE, HighMap, Memory};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct LanguageCard {
    /// In a saved state: bank 1, bank 2, then the common 8K. A running machine has them in its `Memory`.
    ram: Vec<u8>,
    bank2: bool,
    readable: bool,
    writable: bool,
    /// The last access was a read of an odd switch; a second one enables writing.
    primed: bool,
}

impl Default for LanguageCard {
    fn default() -> Self {
        Self {
            ram: Vec::new(),
            bank2: true,
            readable: false,
            writable: true,
            primed: false,
        }
    }
}

impl LanguageCard {
    /// An access to $C080-$C08F.
    #[inline(always)]
    pub fn touch(&mut self, address: u16, is_read: bool, memory: &mut Memory) {
        let odd = address & 1 != 0;
        self.writable = odd & (self.writable | is_read & self.primed);
        self.primed = odd && is_read;
        (self.bank2, self.readable) = (address & 8 == 0, matches!(address & 3, 0 | 3));
        memory.map_high(self.map());
    }

    /// What the switches select.
    #[inline(always)]
    pub fn map(&self) -> HighMap {
        HighMap {
            reads_ram: self.readable,
            writes_ram: self.writable,
            second_bank: self.bank2,
        }
    }

    /// Takes a copy of the RAM, to be saved.
    pub fn save_ram(&mut self, memory: &Memory) {
        self.ram = memory.high_ram();
    }

    /// Hands over the RAM that was saved.
    pub fn restore_ram(&mut self, memory: &mut Memory) {
        let ram = std::mem::take(&mut self.ram);
        memory.set_high_ram(ram[..].try_into().expect("the card is whole"));
    }

    /// Whether a card read from outside has the right amount of RAM.
    pub fn is_whole(&self) -> bool {
        self.ram.len() == HIGH_RAM_SIZE
    }
}
