//! Where the host wants the processor to pause.

use super::address_set::AddressSet;
use super::memory::{HIGH_START, IO_START};

#[derive(Clone, Default)]
pub(super) struct Stops {
    /// It pauses before the instructions at these addresses...
    pub traps: AddressSet,
    /// ...and after a jump from RAM to a ROM address that this is true of.
    pub strays: Option<fn(u16) -> bool>,
}

/// Whether a JMP or JSR leads from the 48K of RAM to high memory.
#[inline(always)]
pub(super) fn is_jump_to_high(from: u16, to: u16) -> bool {
    from < IO_START && to >= HIGH_START
}

impl Stops {
    /// Whether a JMP or JSR would pause the processor, with the ROM showing.
    #[inline(always)]
    pub fn is_stray(&self, from: u16, to: u16) -> bool {
        is_jump_to_high(from, to) && self.strays.is_some_and(|strays| strays(to))
    }
}
