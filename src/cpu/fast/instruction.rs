//! One instruction as the translator knows it, and what it touches.

use std::ops::RangeInclusive;

use super::cell::{Cell, RegisterSet};
use super::profile::Site;
use crate::cpu::address_space::glances_at_latch;
use crate::cpu::modes::Modes;
use crate::cpu::opcodes::{self, branch_condition};
pub(super) use crate::cpu::opcodes::{Mode, Op};
use crate::cpu::registers::BREAK_VECTOR;
use crate::cpu::{HIGH_START, IO_START, LATCH};

/// Where the RAM that both banks share begins.
const COMMON_START: u16 = 0xE000;

/// An instruction that can be translated.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    pub pc: u16,
    pub op: Op,
    pub mode: Mode,
    pub bytes: [u8; 3],
    /// Bit n is set if the program rewrites byte n, which must then be read when it is executed.
    pub rewritten: u8,
    pub in_rom: bool,
    /// Its operand has been seen to be a device, or in switched memory.
    pub detours: bool,
    /// The first and last of the addresses in plain RAM that a varying operand is held to, if it is.
    pub reach: Option<[u16; 2]>,
    /// The modes in which its translation may run.
    pub modes: Modes,
}

/// The modes in which the flat 64K is wrong about an address.
pub(super) fn stale_at(address: u16) -> Modes {
    match address {
        ..HIGH_START => Modes::NONE,
        HIGH_START..COMMON_START => Modes::STALE,
        _ => Modes::STALE_COMMON,
    }
}

impl Instruction {
    /// `high_modes` are the states of high memory to allow for. `None` for what is left to the reference
    /// core: JAM, the undocumented opcodes that no program can rely on, code among the devices, and
    /// jumps whose address a device or their own push may supply.
    pub fn decode(site: &Site, high_modes: Modes) -> Option<Self> {
        use Op::*;
        let &Site {
            pc,
            bytes,
            in_rom,
            rewritten,
            ..
        } = site;
        let (op, mode) = opcodes::decode(bytes[0]);
        let mut instruction = Self {
            pc,
            op,
            mode,
            bytes,
            rewritten,
            in_rom,
            detours: site.detoured,
            reach: None,
            modes: high_modes,
        };
        let refused = match op {
            JAM | ANE | ARR | LAS | LXA | SHA | SHX | SHY | TAS => true,
            JSR => (0x00FE..0x0200).contains(&pc),
            JMP if mode == Mode::Indirect => {
                rewritten != 0 || (IO_START..HIGH_START).contains(&instruction.operand())
            }
            _ => false,
        };
        // The same bytes can do otherwise in the ROM, whose looks at the keyboard's latch aren't heard.
        let unfit = match pc {
            _ if in_rom => Modes::HIGH_RAM,
            HIGH_START.. => Modes::HIGH_ROM | stale_at(pc),
            _ => Modes::NONE,
        } | instruction.vector().map_or(Modes::NONE, stale_at);
        let decimal = if site.in_decimal {
            Modes::DECIMAL
        } else {
            Modes::NONE
        };
        instruction.modes = high_modes.without(unfit) | decimal;
        (matches!(pc, 0..=0xBFFC | HIGH_START..=0xFFFC) && !refused).then_some(instruction)
    }

    pub fn length(&self) -> u16 {
        self.mode.length()
    }

    /// The address of the next instruction in memory.
    pub fn end(&self) -> u16 {
        self.pc + self.length()
    }

    /// Cycles, without those for taking a branch or for a read that crosses a page.
    pub fn cycles(&self) -> i64 {
        let reaching = match (self.op, self.mode) {
            (Op::BRK, _) => return 7,
            (Op::JSR | Op::RTS | Op::RTI, _) | (_, Mode::IndexedIndirectX) => 6,
            (_, Mode::Indirect | Mode::IndirectIndexedY) => 5,
            (Op::JMP | Op::PHA | Op::PHP, _) | (_, Mode::ZeroPage) => 3,
            (Op::PLA | Op::PLP, _) => 4,
            _ if self.has_memory_operand() => 4,
            _ => return 2,
        };
        reaching
            + i64::from(self.writes_memory() && self.mode.can_cross_page())
            + 2 * i64::from(self.op.modification().is_some())
    }

    pub fn operand(&self) -> u16 {
        u16::from_le_bytes([
            self.bytes[1],
            if self.length() == 3 { self.bytes[2] } else { 0 },
        ])
    }

    /// The addresses and values of the bytes that the translation assumes.
    pub fn assumed_bytes(self) -> impl Iterator<Item = (u16, u8)> {
        let assumed = (0..self.length()).filter(move |index| self.rewritten >> index & 1 == 0);
        assumed.map(move |index| (self.pc + index, self.bytes[usize::from(index)]))
    }

    pub fn is_branch(&self) -> bool {
        self.mode == Mode::Relative
    }

    pub fn branch_target(&self) -> u16 {
        self.end()
            .wrapping_add_signed(self.bytes[1].cast_signed().into())
    }

    /// The extra cycles for taking the branch.
    pub fn taken_cycles(&self) -> i64 {
        1 + i64::from(self.branch_target() >> 8 != self.end() >> 8)
    }

    pub fn is_jump(&self) -> bool {
        matches!(self.op, Op::JMP | Op::JSR)
    }

    /// Where in memory it finds the address to go to.
    pub fn vector(&self) -> Option<u16> {
        match (self.op, self.mode) {
            (Op::BRK, _) => Some(BREAK_VECTOR),
            (_, Mode::Indirect) => Some(self.operand()),
            _ => None,
        }
    }

    /// Whether the next instruction's address is known only when this one is executed.
    pub fn has_computed_target(&self) -> bool {
        matches!(self.op, Op::RTS | Op::RTI)
            || self.vector().is_some()
            || self.is_jump() && self.rewritten != 0
    }

    pub fn pushes(&self) -> bool {
        matches!(self.op, Op::JSR | Op::PHA | Op::PHP | Op::BRK)
    }

    pub fn uses_stack(&self) -> bool {
        use Op::*;
        self.pushes() || matches!(self.op, RTS | RTI | PLA | PLP | TSX | TXS)
    }

    /// Whether it reads or writes an operand in memory.
    pub fn has_memory_operand(&self) -> bool {
        !self.is_jump()
            && !matches!(
                self.mode,
                Mode::Implied | Mode::Accumulator | Mode::Immediate | Mode::Relative
            )
    }

    pub fn writes_memory(&self) -> bool {
        use Op::*;
        self.has_memory_operand()
            && (matches!(self.op, STA | STX | STY | SAX) || self.op.modification().is_some())
    }

    /// The address of its memory operand, if that is always the same.
    pub fn fixed_address(&self) -> Option<u16> {
        let unindexed = matches!(self.mode, Mode::ZeroPage | Mode::Absolute);
        (self.has_memory_operand() && unindexed && self.rewritten == 0).then(|| self.operand())
    }

    /// Its operand, if that is always the same byte of page zero.
    pub fn cell(&self) -> Option<Cell> {
        self.fixed_address()
            .and_then(|address| address.try_into().ok())
            .map(Cell::zero_page)
    }

    pub fn has_varying_address(&self) -> bool {
        self.has_memory_operand() && self.fixed_address().is_none()
    }

    /// Whether a varying operand may be in page zero.
    pub fn may_reach_any_cell(&self) -> bool {
        self.has_varying_address() && self.reach.is_none_or(|[first, _]| first < 0x100)
    }

    /// The cells that always hold its pointer, if it has one.
    pub fn pointer(&self) -> Option<[Cell; 2]> {
        let low = self.bytes[1];
        (self.mode == Mode::IndirectIndexedY && self.rewritten == 0)
            .then(|| [low, low.wrapping_add(1)].map(Cell::zero_page))
    }

    /// Whether an operand at `address` is always in the flat 64K, in some modes.
    pub fn is_plain_at(&self, address: u16, modes: Modes) -> bool {
        match address {
            ..IO_START => true,
            _ if self.writes_memory() => false,
            HIGH_START.. => !modes.meets(Modes::HIGH_RAM) || !modes.meets(stale_at(address)),
            _ => LATCH.contains(&address) && glances_at_latch(self.in_rom, self.bytes[0]),
        }
    }

    /// Whether it might reach a device, which could pause the processor right after it.
    pub fn may_reach_device(&self) -> bool {
        match self.fixed_address() {
            Some(address) => !self.is_plain_at(address, self.modes),
            None => {
                self.has_memory_operand()
                    && !matches!(
                        self.mode,
                        Mode::ZeroPage | Mode::ZeroPageX | Mode::ZeroPageY
                    )
            }
        }
    }

    /// Whether its translation is likely to call the bus.
    pub fn uses_bus(&self) -> bool {
        self.may_reach_device()
            && self.fixed_address().map_or(self.detours, |address| {
                self.writes_memory() || !LATCH.contains(&address)
            })
    }

    /// Whether it only loads or tests what has been seen to be a soft switch.
    pub fn reads_switch(&self) -> bool {
        matches!(self.op, Op::LDA | Op::LDX | Op::LDY | Op::BIT)
            && matches!(
                self.mode,
                Mode::Absolute | Mode::AbsoluteX | Mode::AbsoluteY
            )
            && self.rewritten & 4 == 0
            && self.operand() >> 8 == IO_START >> 8
            && self.uses_bus()
    }

    /// The addresses to which it may store, a device's doings included.
    pub fn stores_to(&self) -> Option<RangeInclusive<u16>> {
        let base = self.operand();
        Some(match self.mode {
            _ if self.pushes() => 0x0100..=0x01FF,
            _ if self.uses_bus()
                || self.has_varying_address() && self.mode.can_cross_page() && base >= IO_START =>
            {
                0..=0xFFFF
            }
            _ if !self.writes_memory() => return None,
            _ if let Some([first, last]) = self.reach => first..=last,
            Mode::ZeroPage | Mode::Absolute if self.rewritten == 0 => base..=base,
            Mode::AbsoluteX | Mode::AbsoluteY if self.rewritten == 0 => base..=base + 0xFF,
            Mode::ZeroPage | Mode::ZeroPageX | Mode::ZeroPageY => 0..=0xFF,
            _ => 0..=0xFFFF,
        })
    }

    /// Its operation, as a change to its operand and then what it does with that.
    pub fn steps(&self) -> (Op, Op) {
        self.op.modification().unwrap_or((Op::NOP, self.op))
    }

    /// The registers and flags that it reads.
    pub fn reads(&self) -> RegisterSet {
        use Op::*;
        let by_operation = |op| {
            RegisterSet::of(match op {
                ADC | SBC => &[Cell::A, Cell::CARRY],
                ROL | ROR => &[Cell::CARRY],
                AND | ORA | EOR | CMP | BIT | STA | TAX | TAY | PHA | ANC | ALR => &[Cell::A],
                CPX | STX | TXA | TXS | INX | DEX => &[Cell::X],
                CPY | STY | TYA | INY | DEY => &[Cell::Y],
                SAX | SBX => &[Cell::A, Cell::X],
                _ => &[],
            })
        };
        let by_mode: &[Cell] = match self.mode {
            _ if matches!(self.op, PHP | BRK) => return RegisterSet::ALL,
            Mode::Relative => &[Cell::of_flag(branch_condition(self.bytes[0]).0)],
            Mode::Accumulator => &[Cell::A],
            Mode::ZeroPageX | Mode::AbsoluteX | Mode::IndexedIndirectX => &[Cell::X],
            Mode::ZeroPageY | Mode::AbsoluteY | Mode::IndirectIndexedY => &[Cell::Y],
            _ => &[],
        };
        let (first, then) = self.steps();
        by_operation(first)
            .with(by_operation(then))
            .with(RegisterSet::of(by_mode))
    }

    /// The registers and flags that it overwrites.
    pub fn writes(&self) -> RegisterSet {
        use Op::*;
        let by_operation = |op| {
            let besides_result: &[Cell] = match op {
                ADC | SBC => &[Cell::A, Cell::CARRY, Cell::OVERFLOW],
                ASL | LSR | ROL | ROR if !self.has_memory_operand() => &[Cell::A, Cell::CARRY],
                ANC | ALR => &[Cell::A, Cell::CARRY],
                ASL | LSR | ROL | ROR | CMP | CPX | CPY => &[Cell::CARRY],
                LDA | AND | ORA | EOR | TXA | TYA | PLA => &[Cell::A],
                LDX | TAX | TSX | INX | DEX => &[Cell::X],
                LDY | TAY | INY | DEY => &[Cell::Y],
                LAX => &[Cell::A, Cell::X],
                SBX => &[Cell::X, Cell::CARRY],
                INC | DEC => &[],
                BIT => &[Cell::OVERFLOW],
                PLP | RTI => &[Cell::CARRY, Cell::OVERFLOW, Cell::INTERRUPT],
                CLC | SEC => return RegisterSet::of(&[Cell::CARRY]),
                CLV => return RegisterSet::of(&[Cell::OVERFLOW]),
                _ => return RegisterSet::NONE,
            };
            RegisterSet::of(besides_result).with(RegisterSet::of(&[Cell::SIGN, Cell::RESULT]))
        };
        let (first, then) = self.steps();
        by_operation(first).with(by_operation(then))
    }
}
