//! The registers as the interpreter holds them, and the accesses by which it finds an operand.
//!
//! Everything is inlined into one loop, so that a local `Chip` lives in the host's registers.

use super::Bus;
use crate::cpu::opcodes::Mode;
use crate::cpu::registers::{Registers, flag};

const STACK_PAGE: u16 = 0x0100;
const RESET_VECTOR: u16 = 0xFFFC;

#[derive(Clone, Copy)]
pub(in crate::cpu) struct Chip {
    pub pc: u16,
    pub cycles: u64,
    pub(super) a: u8,
    pub(super) x: u8,
    pub(super) y: u8,
    pub(super) s: u8,
    /// Z is set if its low byte is zero, and N if either byte's top bit is.
    pub(super) result: u16,
    pub(super) carry: bool,
    /// V, D and I, in their places.
    pub(super) other_flags: u8,
}

/// `address` moved to the page of `page`: where the chip looks before it has added a carry.
#[inline(always)]
pub(super) fn same_page(page: u16, address: u16) -> u16 {
    page & 0xFF00 | address & 0x00FF
}

impl Chip {
    #[inline(always)]
    pub fn new(Registers { pc, a, x, y, s, p }: Registers, cycles: u64) -> Self {
        let mut chip = Self {
            pc,
            cycles,
            a,
            x,
            y,
            s,
            result: 0,
            carry: false,
            other_flags: 0,
        };
        chip.set_status(p);
        chip
    }

    #[inline(always)]
    pub fn registers(&self) -> Registers {
        let Self { pc, a, x, y, s, .. } = *self;
        Registers {
            pc,
            a,
            x,
            y,
            s,
            p: self.status(),
        }
    }

    /// The chip goes through the motions of BRK, without writing.
    pub fn reset(&mut self, bus: &mut impl Bus) {
        self.cycles += 5;
        self.s = self.s.wrapping_sub(3);
        self.set_flag(flag::INTERRUPT, true);
        self.pc = self.read_pointer(bus, RESET_VECTOR);
    }

    #[inline(always)]
    pub fn flag(&self, flag: u8) -> bool {
        match flag {
            flag::NEGATIVE => self.result & 0x8080 != 0,
            flag::ZERO => self.result & 0xFF == 0,
            flag::CARRY => self.carry,
            _ => self.other_flags & flag != 0,
        }
    }

    /// Sets V, D or I.
    #[inline(always)]
    pub(super) fn set_flag(&mut self, flag: u8, on: bool) {
        self.other_flags = self.other_flags & !flag | if on { flag } else { 0 };
    }

    #[inline(always)]
    pub(super) fn status(&self) -> u8 {
        u8::from(self.flag(flag::NEGATIVE)) << 7
            | u8::from(self.flag(flag::ZERO)) << 1
            | u8::from(self.carry)
            | self.other_flags
            | flag::UNUSED
    }

    #[inline(always)]
    pub(super) fn set_status(&mut self, status: u8) {
        self.result = u16::from_le_bytes([!status & flag::ZERO, status]);
        self.carry = status & flag::CARRY != 0;
        self.other_flags = status & (flag::OVERFLOW | flag::DECIMAL | flag::INTERRUPT);
    }

    #[inline(always)]
    pub(super) fn read(&mut self, bus: &mut impl Bus, address: u16) -> u8 {
        let value = bus.read(address, self.cycles);
        self.cycles += 1;
        value
    }

    #[inline(always)]
    pub(super) fn write(&mut self, bus: &mut impl Bus, address: u16, value: u8) {
        bus.write(address, value, self.cycles);
        self.cycles += 1;
    }

    #[inline(always)]
    pub(super) fn fetch(&mut self, bus: &mut impl Bus) -> u8 {
        let value = self.read(bus, self.pc);
        self.pc = self.pc.wrapping_add(1);
        value
    }

    #[inline(always)]
    fn fetch_address(&mut self, bus: &mut impl Bus) -> u16 {
        u16::from(self.fetch(bus)) | u16::from(self.fetch(bus)) << 8
    }

    /// Reads a pointer, whose second byte never lies on the next page.
    #[inline(always)]
    pub(super) fn read_pointer(&mut self, bus: &mut impl Bus, at: u16) -> u16 {
        let next = same_page(at, at.wrapping_add(1));
        u16::from(self.read(bus, at)) | u16::from(self.read(bus, next)) << 8
    }

    #[inline(always)]
    pub(super) fn read_stack(&mut self, bus: &mut impl Bus) -> u8 {
        self.read(bus, STACK_PAGE | u16::from(self.s))
    }

    #[inline(always)]
    pub(super) fn push(&mut self, bus: &mut impl Bus, value: u8) {
        self.write(bus, STACK_PAGE | u16::from(self.s), value);
        self.s = self.s.wrapping_sub(1);
    }

    #[inline(always)]
    pub(super) fn pull(&mut self, bus: &mut impl Bus) -> u8 {
        self.s = self.s.wrapping_add(1);
        self.read_stack(bus)
    }

    #[inline(always)]
    pub(super) fn push_pc(&mut self, bus: &mut impl Bus) {
        self.push(bus, (self.pc >> 8) as u8);
        self.push(bus, self.pc as u8);
    }

    #[inline(always)]
    pub(super) fn pull_pc(&mut self, bus: &mut impl Bus) {
        self.pc = u16::from(self.pull(bus)) | u16::from(self.pull(bus)) << 8;
    }

    #[inline(always)]
    pub(super) fn index(&self, mode: Mode) -> u8 {
        match mode {
            Mode::ZeroPageX | Mode::AbsoluteX | Mode::IndexedIndirectX => self.x,
            _ => self.y,
        }
    }

    /// The operand's address, after the accesses that the chip makes on the way to it.
    #[inline(always)]
    pub(super) fn resolve(&mut self, bus: &mut impl Bus, mode: Mode, writes: bool) -> u16 {
        let mut base = match mode {
            Mode::Absolute | Mode::AbsoluteX | Mode::AbsoluteY | Mode::Indirect => {
                self.fetch_address(bus)
            }
            _ => self.fetch(bus).into(),
        };
        if matches!(
            mode,
            Mode::ZeroPageX | Mode::ZeroPageY | Mode::IndexedIndirectX
        ) {
            self.read(bus, base);
            base = (base as u8).wrapping_add(self.index(mode)).into();
        }
        if matches!(
            mode,
            Mode::Indirect | Mode::IndexedIndirectX | Mode::IndirectIndexedY
        ) {
            base = self.read_pointer(bus, base);
        }
        if !mode.can_cross_page() {
            return base;
        }
        let address = base.wrapping_add(self.index(mode).into());
        let uncarried = same_page(base, address);
        if writes || uncarried != address {
            self.read(bus, uncarried);
        }
        address
    }
}
