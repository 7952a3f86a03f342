//! The conditions that seldom change, and that translated code tests only where they may have.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use super::registers::flag;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub(super) struct Modes(pub u8);

impl Modes {
    pub const NONE: Self = Self(0);
    /// High memory shows the ROM, or else RAM.
    pub const HIGH_ROM: Self = Self(0x01);
    pub const HIGH_RAM: Self = Self(0x02);
    /// The D flag, while translated code runs.
    pub const DECIMAL: Self = Self(flag::DECIMAL);
    /// The flat 64K is out of date at $D000-$DFFF, and above that.
    pub const STALE_BANK: Self = Self(0x10);
    pub const STALE_COMMON: Self = Self(0x20);
    /// A device wants a pause after this instruction.
    pub const PAUSING: Self = Self(0x40);
    /// A jump comes from within translated code, which must not pass a trap.
    pub const INSIDE: Self = Self(0x80);

    pub const STALE: Self = Self(Self::STALE_BANK.0 | Self::STALE_COMMON.0);
    pub const HIGH: Self = Self(Self::STALE.0 | Self::HIGH_ROM.0 | Self::HIGH_RAM.0);

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOr for Modes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Modes {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Modes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
