//! The 16K language card: RAM behind the ROM, with two banks at $D000-$DFFF.

use serde::{Deserialize, Serialize};

use crate::cpu::{HIGH_START, Memory};

const BANK_SIZE: usize = 0x1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct LanguageCard {
    /// Bank 1, bank 2, then the common 8K.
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
            ram: vec![0; 4 * BANK_SIZE],
            bank2: true,
            readable: false,
            writable: true,
            primed: false,
        }
    }
}

impl LanguageCard {
    /// An access to $C080-$C08F.
    pub fn touch(&mut self, address: u16, is_read: bool, memory: &mut Memory) {
        let odd = address & 1 != 0;
        self.writable = odd && (self.writable || is_read && self.primed);
        self.primed = odd && is_read;
        let selected = (address & 8 == 0, matches!(address & 3, 0 | 3));
        if selected != (self.bank2, self.readable) {
            (self.bank2, self.readable) = selected;
            self.show(memory);
        }
    }

    /// A write to high memory.
    pub fn write(&mut self, address: u16, value: u8, memory: &mut Memory) {
        if !self.writable {
            return;
        }
        let offset = usize::from(address - HIGH_START);
        let in_bank1 = offset < BANK_SIZE && !self.bank2;
        self.ram[if in_bank1 { offset } else { offset + BANK_SIZE }] = value;
        if self.readable {
            memory.high_ram_mut()[offset] = value;
        }
    }

    /// Makes high memory show what the switches select.
    pub fn show(&self, memory: &mut Memory) {
        if !self.readable {
            return memory.show_rom();
        }
        let (bank, common) = memory.high_ram_mut().split_at_mut(BANK_SIZE);
        bank.copy_from_slice(&self.ram[usize::from(self.bank2) * BANK_SIZE..][..BANK_SIZE]);
        common.copy_from_slice(&self.ram[2 * BANK_SIZE..]);
    }

    /// Whether a card read from outside has the right amount of RAM.
    pub fn is_whole(&self) -> bool {
        self.ram.len() == 4 * BANK_SIZE
    }
}
