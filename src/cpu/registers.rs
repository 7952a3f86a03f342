//! The programmer's view of the processor.

use serde::{Deserialize, Serialize};

/// Where BRK finds the address to go to.
pub(super) const BREAK_VECTOR: u16 = 0xFFFE;

/// The bits of the status register.
pub mod flag {
    /// Carry.
    pub const CARRY: u8 = 0x01;
    /// The last result was zero.
    pub const ZERO: u8 = 0x02;
    /// Interrupts are disabled.
    pub const INTERRUPT: u8 = 0x04;
    /// Additions and subtractions are in binary-coded decimal.
    pub const DECIMAL: u8 = 0x08;
    /// Set only in the copy that PHP and BRK push.
    pub const BREAK: u8 = 0x10;
    /// Always set.
    pub const UNUSED: u8 = 0x20;
    /// Signed overflow.
    pub const OVERFLOW: u8 = 0x40;
    /// Bit 7 of the last result.
    pub const NEGATIVE: u8 = 0x80;
}

/// The 6502's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registers {
    /// Program counter.
    pub pc: u16,
    /// Accumulator.
    pub a: u8,
    /// Index X.
    pub x: u8,
    /// Index Y.
    pub y: u8,
    /// Stack pointer, into page 1.
    pub s: u8,
    /// Status: see [`flag`].
    pub p: u8,
}

impl Default for Registers {
    fn default() -> Self {
        Self {
            pc: 0,
            a: 0,
            x: 0,
            y: 0,
            s: 0,
            p: flag::UNUSED,
        }
    }
}
