//! The controller's shift register.

use serde::{Deserialize, Serialize};

const WHOLE: u8 = 0x80;
/// A whole nibble stays until this bit of the next, which gives a polling loop time to see it.
pub(super) const HELD_BITS: u32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Latch {
    value: u8,
    /// The next nibble's first bit has come, while the last nibble is still held.
    next_begun: bool,
}

impl Latch {
    pub fn holding(value: u8) -> Self {
        Self {
            value,
            next_begun: false,
        }
    }

    pub fn value(self) -> u8 {
        self.value
    }

    pub fn is_whole(self) -> bool {
        self.value >= WHOLE
    }

    /// What it is when the `coming` bits, the first highest, next make a nibble, and how many that takes.
    /// Zeros before a nibble count for nothing.
    #[inline(always)]
    pub fn next_whole(self, coming: u64) -> (Self, u32) {
        let begun = if self.is_whole() {
            self.next_begun.into()
        } else {
            self.value
        };
        let stream = u64::from(begun) << 57 | coming >> 7 | 1;
        let zeros = stream.leading_zeros();
        let nibble = (stream << zeros >> 56) as u8;
        (Self::holding(nibble | WHOLE), zeros + 1)
    }

    /// What it is on the way to the `next` whole nibble, while that is some bits `short`.
    #[inline(always)]
    pub fn towards(self, next: Self, short: u32) -> Self {
        if self.is_whole() && short > 8 - HELD_BITS {
            Self {
                next_begun: short < 8,
                ..self
            }
        } else {
            Self::holding(next.value.unbounded_shr(short))
        }
    }

    /// Shifts out `count` bits, up to eight.
    #[inline]
    pub fn shift_out(&mut self, count: u32) -> u8 {
        let [run, value] = (u16::from(self.value) << count).to_be_bytes();
        *self = Self::holding(value);
        run
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nibble_is_held_for_two_bits_and_through_zeros() {
        let latch = Latch::holding(0xD5);
        let (next, taken) = latch.next_whole(0b00_1011_0111 << 54);
        assert_eq!((next.value(), taken), (0xB7, 10));
        let seen = [10, 9, 8, 7, 6, 5, 1].map(|short| latch.towards(next, short).value());
        assert_eq!(seen, [0xD5, 0xD5, 0xD5, 0xD5, 0b10, 0b101, 0x5B]);
    }
}
