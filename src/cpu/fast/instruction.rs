//! One instruction as the translator knows it, and what it touches.

use mos6502::Variant;
use mos6502::instruction::Nmos6502;
pub(super) use mos6502::instruction::{AddressingMode as Mode, Instruction as Op};

use super::cell::{Cell, RegisterSet};
use crate::cpu::registers::branch_condition;
use crate::cpu::{HIGH_START, IO_START, LATCH};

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
}

/// The length in bytes of the instruction with this opcode.
pub(super) fn length(opcode: u8) -> u16 {
    Nmos6502::decode(opcode).map_or(1, |(_, mode)| 1 + mode.extra_bytes())
}

impl Instruction {
    /// `None` for what is left to the reference core: I/O, decimal mode, BRK and RTI, undocumented
    /// opcodes, and code in the stack page or next to the devices.
    pub fn decode(pc: u16, bytes: [u8; 3], rewritten: u8, high_is_rom: bool) -> Option<Self> {
        use Op::*;
        let (op, mode) = Nmos6502::decode(bytes[0])?;
        let in_rom = high_is_rom && pc >= HIGH_START;
        let instruction = Self {
            pc,
            op,
            mode,
            bytes,
            rewritten: if in_rom { 0 } else { rewritten },
            in_rom,
        };
        let well_placed = matches!(pc, 0..=0x00FD | 0x0200..=0xBFFC | HIGH_START..=0xFFFC);
        let undocumented =
            bytes[0] & 3 == 3 || matches!(op, JAM | NOPI | NOPZ | NOPZX | NOPA | NOPAX);
        let branch_rewritten = instruction.is_branch() && instruction.rewritten != 0;
        let refused = undocumented || matches!(op, BRK | RTI | SED) || branch_rewritten;
        let reaches_device = instruction
            .fixed_address()
            .is_some_and(|address| instruction.reaches_device(address));
        (well_placed && !refused && !reaches_device).then_some(instruction)
    }

    pub fn length(&self) -> u16 {
        1 + self.mode.extra_bytes()
    }

    /// The address of the next instruction in memory.
    pub fn end(&self) -> u16 {
        self.pc + self.length()
    }

    /// Cycles, without those for taking a branch or crossing a page.
    pub fn cycles(&self) -> i64 {
        self.op.base_cycles(self.mode).into()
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
        matches!(self.mode, Mode::Relative)
    }

    pub fn branch_target(&self) -> u16 {
        self.end()
            .wrapping_add_signed(self.bytes[1].cast_signed().into())
    }

    /// The extra cycles for taking the branch.
    pub fn taken_cycles(&self) -> i64 {
        1 + i64::from(self.branch_target() >> 8 != self.end() >> 8)
    }

    /// Whether the next instruction's address is known only when this one is executed.
    pub fn has_computed_target(&self) -> bool {
        match self.op {
            Op::RTS => true,
            Op::JMP | Op::JSR => self.rewritten != 0 || !matches!(self.mode, Mode::Absolute),
            _ => false,
        }
    }

    pub fn uses_stack(&self) -> bool {
        use Op::*;
        matches!(self.op, JSR | RTS | PHA | PLA | PHP | PLP | TSX | TXS)
    }

    /// Whether it reads or writes an operand in memory.
    pub fn has_memory_operand(&self) -> bool {
        match self.mode {
            Mode::Implied | Mode::Accumulator | Mode::Immediate | Mode::Relative => false,
            Mode::Absolute => !matches!(self.op, Op::JMP | Op::JSR),
            _ => true,
        }
    }

    pub fn writes_memory(&self) -> bool {
        use Op::*;
        self.has_memory_operand()
            && matches!(self.op, STA | STX | STY | INC | DEC | ASL | LSR | ROL | ROR)
    }

    /// The address of its memory operand, if that is always the same.
    pub fn fixed_address(&self) -> Option<u16> {
        let unindexed = matches!(
            self.mode,
            Mode::ZeroPage | Mode::Absolute | Mode::BuggyIndirect
        );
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

    /// Whether an operand at `address` is a device's business.
    pub fn reaches_device(&self, address: u16) -> bool {
        if self.writes_memory() {
            return address >= IO_START;
        }
        let reads_latch = self.in_rom && self.bytes[0] & 0x1C == 0x0C && LATCH.contains(&address);
        (IO_START..HIGH_START).contains(&address) && !reads_latch
    }

    /// Whether it might reach a device, which could pause the processor right after it.
    pub fn may_reach_device(&self) -> bool {
        self.has_varying_address() && !matches!(self.mode, Mode::ZeroPageX | Mode::ZeroPageY)
    }

    /// The registers and flags that it reads.
    pub fn reads(&self) -> RegisterSet {
        use Op::*;
        let by_operation: &[Cell] = match self.op {
            PHP => return RegisterSet::ALL,
            _ if self.is_branch() => &[Cell::of_flag(branch_condition(self.bytes[0]).0)],
            ADC | SBC => &[Cell::A, Cell::CARRY],
            ROL | ROR => &[Cell::CARRY],
            AND | ORA | EOR | CMP | BIT | STA | TAX | TAY | PHA => &[Cell::A],
            CPX | STX | TXA | TXS | INX | DEX => &[Cell::X],
            CPY | STY | TYA | INY | DEY => &[Cell::Y],
            _ => &[],
        };
        let by_mode: &[Cell] = match self.mode {
            Mode::Accumulator => &[Cell::A],
            Mode::ZeroPageX | Mode::AbsoluteX | Mode::IndexedIndirectX => &[Cell::X],
            Mode::ZeroPageY | Mode::AbsoluteY | Mode::IndirectIndexedY => &[Cell::Y],
            _ => &[],
        };
        RegisterSet::of(by_operation).with(RegisterSet::of(by_mode))
    }

    /// The registers and flags that it overwrites.
    pub fn writes(&self) -> RegisterSet {
        use Op::*;
        let besides_result: &[Cell] = match self.op {
            ADC | SBC => &[Cell::A, Cell::CARRY, Cell::OVERFLOW],
            ASL | LSR | ROL | ROR if !self.has_memory_operand() => &[Cell::A, Cell::CARRY],
            ASL | LSR | ROL | ROR | CMP | CPX | CPY => &[Cell::CARRY],
            LDA | AND | ORA | EOR | TXA | TYA | PLA => &[Cell::A],
            LDX | TAX | TSX | INX | DEX => &[Cell::X],
            LDY | TAY | INY | DEY => &[Cell::Y],
            INC | DEC => &[],
            BIT => &[Cell::OVERFLOW],
            PLP => &[Cell::CARRY, Cell::OVERFLOW, Cell::INTERRUPT],
            CLC | SEC => return RegisterSet::of(&[Cell::CARRY]),
            CLV => return RegisterSet::of(&[Cell::OVERFLOW]),
            _ => return RegisterSet::NONE,
        };
        RegisterSet::of(besides_result).with(RegisterSet::of(&[Cell::SIGN, Cell::RESULT]))
    }
}
