//! The controller's shift register.

use serde::{Deserialize, Serialize};

use super::drive::LOOKAHEAD;

/// The most bits that one look at `AFTER` shifts in.
const STEP: u32 = 4;

/// For each state, and each run of up to `STEP` bits under a leading 1, the state that follows.
static AFTER: [[Latch; 2 << STEP]; 512] = {
    let mut table = [[Latch {
        value: 0,
        next_begun: false,
    }; 2 << STEP]; 512];
    let mut state = 0;
    while state < 512 {
        table[state][1] = Latch {
            value: state as u8,
            next_begun: state > 255,
        };
        let mut run = 2;
        while run < 2 << STEP {
            table[state][run] = table[state][run / 2].after(run % 2 == 1);
            run += 1;
        }
        state += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Latch {
    value: u8,
    /// The next nibble's first bit has come, while the last nibble is still held.
    next_begun: bool,
}

/// A nibble that is still to be seen, timed in bits from now.
#[derive(Clone, Copy)]
pub(super) struct Nibble {
    pub value: u8,
    pub whole_after: u32,
    /// The first bit of the next nibble.
    pub held_until: u32,
}

impl Latch {
    /// The first nibble that will be in the latch once `passed` of the `coming` bits have been shifted in, or later.
    #[inline(always)]
    pub fn next_nibble(&self, coming: u64, passed: u32) -> Option<Nibble> {
        if passed > LOOKAHEAD / 2 || self.next_begun && self.value < 0x80 {
            return None;
        }
        let begun = u64::from(self.next_begun);
        let mut stream = (u64::from(self.value) << begun | begun) << LOOKAHEAD | coming;
        loop {
            let below = stream.checked_ilog2()?.checked_sub(7)?;
            let rest = stream & ((1 << below) - 1);
            let held_until = LOOKAHEAD - rest.checked_ilog2()?;
            if passed <= held_until {
                return Some(Nibble {
                    value: (stream >> below) as u8,
                    whole_after: LOOKAHEAD.saturating_sub(below),
                    held_until,
                });
            }
            stream = rest;
        }
    }

    /// Becomes what it is after `passed` bits, with that nibble in it.
    #[inline(always)]
    pub fn hold(&mut self, nibble: Nibble, passed: u32) {
        *self = Self {
            value: nibble.value,
            next_begun: passed == nibble.held_until,
        };
    }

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
    const fn after(self, bit: bool) -> Self {
        match self {
            Self { value: ..0x80, .. } => Self {
                value: self.value << 1 | bit as u8,
                ..self
            },
            Self {
                next_begun: true, ..
            } => Self {
                value: 0b10 | bit as u8,
                next_begun: false,
            },
            _ => Self {
                next_begun: bit,
                ..self
            },
        }
    }

    /// Shifts in `count` bits, up to eight, the highest first. A table spares the host a guess at each.
    #[inline]
    pub fn shift_in(&mut self, bits: u8, count: u32) {
        let mut step = |bits: u8, count: u32| {
            let run = 1 << count | usize::from(bits) & ((1 << count) - 1);
            *self = AFTER[usize::from(self.next_begun) << 8 | usize::from(self.value)][run];
        };
        if count > STEP {
            step(bits >> STEP, count - STEP);
        }
        step(bits, count.min(STEP));
    }

    /// Shifts out `count` bits, up to eight.
    #[inline]
    pub fn shift_out(&mut self, count: u32) -> u8 {
        let run;
        [run, self.value] = (u16::from(self.value) << count).to_be_bytes();
        run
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
                latch.shift_in((bit == '1').into(), 1);
                latch.value()
            })
            .collect();
        assert_eq!(seen[6..], [0x6A, 0xD5, 0xD5, 0xD5, 0xD5, 0b10, 0b101]);
    }
}
