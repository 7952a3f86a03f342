//! The bytes and flags whose values the translation tracks: page zero and the registers.

use std::mem::offset_of;

use crate::cpu::memory::Block;
use crate::cpu::modes::Modes;
use crate::cpu::{Registers, flag};

/// Where the registers lie in the block while translated code isn't holding them.
const HOME: usize = offset_of!(Block, cells);
pub(super) const STACK_POINTER_HOME: usize = offset_of!(Block, stack_pointer);
pub(super) const BUDGET_HOME: usize = offset_of!(Block, budget);
pub(super) const PC_HOME: usize = offset_of!(Block, pc);

/// A place with a home in the memory block, which translated code may keep in a host register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell(u16);

impl Cell {
    pub const A: Self = Self(0x100);
    pub const X: Self = Self(0x101);
    pub const Y: Self = Self(0x102);
    /// A byte whose top bit is the N flag.
    pub const SIGN: Self = Self(0x103);
    /// A byte that is zero when the Z flag is set.
    pub const RESULT: Self = Self(0x104);
    pub const CARRY: Self = Self(0x105);
    pub const OVERFLOW: Self = Self(0x106);
    pub const INTERRUPT: Self = Self(0x107);
    /// The cells that stay in host registers from block to block.
    pub const RESIDENT: [Self; 6] = [
        Self::A,
        Self::X,
        Self::Y,
        Self::SIGN,
        Self::RESULT,
        Self::CARRY,
    ];

    pub fn zero_page(address: u8) -> Self {
        Self(address.into())
    }

    /// The cell that holds the flag which a branch tests.
    pub fn of_flag(tested: u8) -> Self {
        match tested {
            flag::NEGATIVE => Self::SIGN,
            flag::ZERO => Self::RESULT,
            flag::CARRY => Self::CARRY,
            _ => Self::OVERFLOW,
        }
    }

    pub fn is_zero_page(self) -> bool {
        self < Self::A
    }

    /// Its width in bits. In the home of a one-bit cell, the other bits mean nothing.
    pub fn width(self) -> usize {
        if self < Self::CARRY { 8 } else { 1 }
    }

    /// Its offset in the memory block.
    pub fn home(self) -> usize {
        if self.is_zero_page() {
            self.0.into()
        } else {
            HOME + usize::from(self.0 & 0xFF)
        }
    }
}

/// A set of the cells that aren't in page zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RegisterSet(u8);

impl RegisterSet {
    pub const ALL: Self = Self(0xFF);
    pub const NONE: Self = Self(0);

    pub fn of(cells: &[Cell]) -> Self {
        Self(cells.iter().fold(0, |set, cell| set | 1 << (cell.0 & 0xFF)))
    }

    /// Page zero counts as always present.
    pub fn contains(self, cell: Cell) -> bool {
        cell.is_zero_page() || self.0 >> (cell.0 & 0xFF) & 1 != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// Puts the registers in their homes.
#[inline(always)]
pub(super) fn deposit(block: &mut Block, Registers { pc, a, x, y, s, p }: Registers) {
    block.cells = [a, x, y, p, !p & flag::ZERO, p, p >> 6, p >> 2];
    (block.stack_pointer, block.pc) = (s, pc.to_le_bytes());
    block.modes = block.modes.without(Modes::DECIMAL) | Modes(p) & Modes::DECIMAL;
}

/// Takes the registers from their homes.
#[inline(always)]
pub(super) fn collect(block: &Block) -> Registers {
    let read = |cell: Cell| block.cells[cell.home() - HOME];
    let p = read(Cell::SIGN) & flag::NEGATIVE
        | (read(Cell::OVERFLOW) & 1) << 6
        | (block.modes & Modes::DECIMAL).0
        | (read(Cell::INTERRUPT) & 1) << 2
        | u8::from(read(Cell::RESULT) == 0) << 1
        | read(Cell::CARRY) & 1
        | flag::UNUSED;
    Registers {
        pc: u16::from_le_bytes(block.pc),
        a: read(Cell::A),
        x: read(Cell::X),
        y: read(Cell::Y),
        s: block.stack_pointer,
        p,
    }
}
