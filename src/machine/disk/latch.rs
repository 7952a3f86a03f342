//! The controller's shift register.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Latch {
    value: u8,
    /// The next nibble's first bit has come, while the last nibble is still held.
    next_begun: bool,
}

impl Latch {
    pub fn value(&self) -> u8 {
        self.value
    }

    pub fn load(&mut self, value: u8) {
        *self = Self {
            value,
            next_begun: false,
        };
    }

    /// A whole nibble stays until the second bit of the next, which gives a polling loop time to see it.
    #[inline]
    pub fn shift_in(&mut self, bit: bool) {
        if self.value < 0x80 {
            self.value = self.value << 1 | u8::from(bit);
        } else if self.next_begun {
            self.load(0b10 | u8::from(bit));
        } else {
            self.next_begun = bit;
        }
    }

    pub fn shift_out(&mut self) -> bool {
        let bit = self.value >= 0x80;
        self.value <<= 1;
        bit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nibble_is_held_for_two_bits_and_through_zeros() {
        let mut latch = Latch::default();
        let seen: Vec<_> = "1101010100101"
            .chars()
            .map(|bit| {
                latch.shift_in(bit == '1');
                latch.value()
            })
            .collect();
        assert_eq!(seen[6..], [0x6A, 0xD5, 0xD5, 0xD5, 0xD5, 0b10, 0b101]);
    }
}
