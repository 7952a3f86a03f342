//! Values as wiring: each bit is a constant or a bit of some computed value.
//!
//! Shifts, rotations, masks and moves then cost nothing until a result is needed, and the bytes of a
//! multi-byte number are recognisably neighbours.

/// A computed value's place in `Values`.
pub(super) type SourceId = usize;

/// Source 0 is the constant zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Bit(u32);

/// A byte, or a flag followed by zeros. The least significant bit is first.
pub(super) type Byte = [Bit; 8];

impl Bit {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);

    pub fn of(source: SourceId, index: usize) -> Self {
        Self((source << 7 | index << 1) as u32)
    }

    pub fn source(self) -> SourceId {
        self.0 as usize >> 7
    }

    pub fn index(self) -> usize {
        self.0 as usize >> 1 & 63
    }

    pub fn is_inverted(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn inverted_if(self, invert: bool) -> Self {
        Self(self.0 ^ u32::from(invert))
    }

    pub fn constant(self) -> Option<bool> {
        (self.source() == 0).then_some(self.is_inverted())
    }

    /// Whether `next` is this bit's upper neighbour in the same value.
    pub fn precedes(self, next: Self) -> bool {
        self.source() != 0 && self.index() < 63 && next.0 == self.0 + 2
    }

    pub fn as_byte(self) -> Byte {
        std::array::from_fn(|index| if index == 0 { self } else { Self::ZERO })
    }
}

impl std::ops::Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

pub(super) fn byte(value: u8) -> Byte {
    std::array::from_fn(|index| Bit::ZERO.inverted_if(value >> index & 1 != 0))
}

/// `width` bits of a source, from `start` up, and zeros above them.
pub(super) fn slice(source: SourceId, start: usize, width: usize) -> Byte {
    std::array::from_fn(|index| {
        if index < width {
            Bit::of(source, start + index)
        } else {
            Bit::ZERO
        }
    })
}

/// The number that the bits spell, if they are all constants.
pub(super) fn constant(bits: &[Bit]) -> Option<u64> {
    bits.iter().rev().try_fold(0, |value, bit| {
        Some(value << 1 | u64::from(bit.constant()?))
    })
}

/// Whether `high` carries on where `low` ends, so that joining them is free.
pub(super) fn continues(low: &[Bit], high: &[Bit]) -> bool {
    let in_one_value = low[low.len() - 1].precedes(high[0]);
    in_one_value || constant(low).is_some() && constant(high).is_some()
}

/// The least and the greatest number that the bits could spell.
pub(super) fn bounds(bits: &[Bit]) -> (u32, u32) {
    let spelt = |unknown| {
        bits.iter().rev().fold(0, |value, bit| {
            value << 1 | u32::from(bit.constant().unwrap_or(unknown))
        })
    };
    (spelt(false), spelt(true))
}
