//! What the card sees of the machine while it works.

use crate::cpu::Memory;

const STACK: u16 = 0x0100;

pub(super) struct Bus<'a> {
    pub memory: &'a mut Memory,
    pub a: u8,
    pub x: u8,
    pub y: u8,
    pub s: u8,
}

impl Bus<'_> {
    pub fn get(&self, address: u16) -> u8 {
        self.memory.bytes()[usize::from(address)]
    }

    pub fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.get(address), self.get(address.wrapping_add(1))])
    }

    /// Only the 48K of RAM can be written.
    pub fn set(&mut self, address: u16, value: u8) {
        if let Some(cell) = self.memory.ram_mut().get_mut(usize::from(address)) {
            *cell = value;
        }
    }

    pub fn set_word(&mut self, address: u16, value: u16) {
        let [low, high] = value.to_le_bytes();
        self.set(address, low);
        self.set(address.wrapping_add(1), high);
    }

    /// Makes the next RTS go to `address`.
    pub fn push_return_address(&mut self, address: u16) {
        for byte in address.wrapping_sub(1).to_be_bytes() {
            self.set(STACK + u16::from(self.s), byte);
            self.s = self.s.wrapping_sub(1);
        }
    }

    /// Where an RTS would have gone.
    pub fn pull_return_address(&mut self) -> u16 {
        let bytes = [(); 2].map(|()| {
            self.s = self.s.wrapping_add(1);
            self.get(STACK + u16::from(self.s))
        });
        u16::from_le_bytes(bytes).wrapping_add(1)
    }
}
