//! The memory that the processor sees: RAM, a window for devices, and high memory.

mod high;

use std::ops::Range;
use std::sync::Arc;

use super::modes::Modes;
pub use high::{HIGH_RAM_SIZE, HighMap};

/// Where RAM ends and the devices' window begins.
pub const IO_START: u16 = 0xC000;
/// Where the devices' window ends and high memory, normally ROM, begins.
pub const HIGH_START: u16 = 0xD000;
/// The size of high memory.
pub const HIGH_SIZE: usize = 0x3000;
/// Device addresses that the ROM's own absolute reads take straight from [`Memory`], as all reads do
/// after [`Memory::set_quiet_latch`].
///
/// BASIC looks at the keyboard before every statement, and games far more often.
pub const LATCH: Range<u16> = 0xC000..0xC010;

pub(super) const ADDRESSES: usize = 0x10000;

/// All that translated code can read and write.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Block {
    pub bytes: [u8; ADDRESSES],
    /// The registers and flags, while translated code isn't holding them.
    pub cells: [u8; 8],
    /// The cycles that translated code may still run for.
    pub budget: i64,
    pub pc: [u8; 2],
    pub stack_pointer: u8,
    pub modes: Modes,
    pub latch_is_quiet: u8,
    /// How many addresses from [`IO_START`] on can't be read straight from `bytes`, and written.
    pub read_window: u16,
    pub write_window: u16,
}

/// The 64K that the processor sees now.
#[derive(Clone)]
#[repr(C)]
pub struct Memory {
    pub(super) block: Block,
    pub(super) rom: Arc<[u8; HIGH_SIZE]>,
    high: high::State,
}

impl Memory {
    pub(super) fn new(rom: &[u8; HIGH_SIZE]) -> Self {
        let mut memory = Self {
            block: Block {
                bytes: [0; ADDRESSES],
                cells: [0; 8],
                budget: 0,
                pc: [0; 2],
                stack_pointer: 0,
                modes: Modes::NONE,
                latch_is_quiet: 0,
                read_window: 0,
                write_window: 0,
            },
            rom: Arc::new(*rom),
            high: high::State::default(),
        };
        memory.block.bytes[HIGH_START.into()..].copy_from_slice(rom);
        memory.show_rom();
        memory
    }

    /// Every address's byte. In the devices' window, only [`LATCH`] means anything.
    #[inline]
    pub fn bytes(&self) -> &[u8; ADDRESSES] {
        &self.block.bytes
    }

    /// The 48K of RAM.
    #[inline]
    pub fn ram_mut(&mut self) -> &mut [u8] {
        &mut self.block.bytes[..usize::from(IO_START)]
    }

    /// Sets the byte that the addresses in [`LATCH`] hold.
    #[inline]
    pub fn set_latch(&mut self, value: u8) {
        self.block.bytes[usize::from(LATCH.start)..usize::from(LATCH.end)].fill(value);
        self.block.latch_is_quiet = 0;
    }

    /// Sets it, and promises that until it is set again the devices needn't hear of any read of it.
    #[inline]
    pub fn set_quiet_latch(&mut self, value: u8) {
        self.set_latch(value);
        self.block.latch_is_quiet = 1;
    }
}
