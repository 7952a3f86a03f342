//! Each instruction, cycle by cycle.

use super::chip::same_page;
use super::{Bus, Chip};
use crate::cpu::opcodes::{Mode, Op, branch_condition, decode};
use crate::cpu::registers::{BREAK_VECTOR, flag};

/// What an instruction has done that the caller may care about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::cpu) enum Outcome {
    Ordinary,
    /// It was a JMP or a JSR.
    Jumped,
    Jammed,
}

impl Chip {
    /// Executes one instruction. Each opcode gets its own copy of `execute`, with the decoding folded away.
    #[inline(always)]
    pub fn step(&mut self, bus: &mut impl Bus) -> Outcome {
        macro_rules! dispatch {
            ($($opcode:literal)*) => {
                match self.fetch(bus) {
                    $($opcode => self.execute(bus, $opcode, const { decode($opcode).0 }, const { decode($opcode).1 }),)*
                }
            };
        }
        dispatch! {
            0x00 0x01 0x02 0x03 0x04 0x05 0x06 0x07 0x08 0x09 0x0A 0x0B 0x0C 0x0D 0x0E 0x0F
            0x10 0x11 0x12 0x13 0x14 0x15 0x16 0x17 0x18 0x19 0x1A 0x1B 0x1C 0x1D 0x1E 0x1F
            0x20 0x21 0x22 0x23 0x24 0x25 0x26 0x27 0x28 0x29 0x2A 0x2B 0x2C 0x2D 0x2E 0x2F
            0x30 0x31 0x32 0x33 0x34 0x35 0x36 0x37 0x38 0x39 0x3A 0x3B 0x3C 0x3D 0x3E 0x3F
            0x40 0x41 0x42 0x43 0x44 0x45 0x46 0x47 0x48 0x49 0x4A 0x4B 0x4C 0x4D 0x4E 0x4F
            0x50 0x51 0x52 0x53 0x54 0x55 0x56 0x57 0x58 0x59 0x5A 0x5B 0x5C 0x5D 0x5E 0x5F
            0x60 0x61 0x62 0x63 0x64 0x65 0x66 0x67 0x68 0x69 0x6A 0x6B 0x6C 0x6D 0x6E 0x6F
            0x70 0x71 0x72 0x73 0x74 0x75 0x76 0x77 0x78 0x79 0x7A 0x7B 0x7C 0x7D 0x7E 0x7F
            0x80 0x81 0x82 0x83 0x84 0x85 0x86 0x87 0x88 0x89 0x8A 0x8B 0x8C 0x8D 0x8E 0x8F
            0x90 0x91 0x92 0x93 0x94 0x95 0x96 0x97 0x98 0x99 0x9A 0x9B 0x9C 0x9D 0x9E 0x9F
            0xA0 0xA1 0xA2 0xA3 0xA4 0xA5 0xA6 0xA7 0xA8 0xA9 0xAA 0xAB 0xAC 0xAD 0xAE 0xAF
            0xB0 0xB1 0xB2 0xB3 0xB4 0xB5 0xB6 0xB7 0xB8 0xB9 0xBA 0xBB 0xBC 0xBD 0xBE 0xBF
            0xC0 0xC1 0xC2 0xC3 0xC4 0xC5 0xC6 0xC7 0xC8 0xC9 0xCA 0xCB 0xCC 0xCD 0xCE 0xCF
            0xD0 0xD1 0xD2 0xD3 0xD4 0xD5 0xD6 0xD7 0xD8 0xD9 0xDA 0xDB 0xDC 0xDD 0xDE 0xDF
            0xE0 0xE1 0xE2 0xE3 0xE4 0xE5 0xE6 0xE7 0xE8 0xE9 0xEA 0xEB 0xEC 0xED 0xEE 0xEF
            0xF0 0xF1 0xF2 0xF3 0xF4 0xF5 0xF6 0xF7 0xF8 0xF9 0xFA 0xFB 0xFC 0xFD 0xFE 0xFF
        }
    }

    #[inline(always)]
    fn execute(&mut self, bus: &mut impl Bus, opcode: u8, op: Op, mode: Mode) -> Outcome {
        match (op, mode) {
            (Op::JMP, _) => self.pc = self.resolve(bus, mode, false),
            (Op::JSR, _) => self.call(bus),
            (_, Mode::Relative) => self.branch(bus, opcode),
            (_, Mode::Implied | Mode::Accumulator) => {
                self.read(bus, self.pc);
                self.execute_implied(bus, op);
            }
            (_, Mode::Immediate) => {
                let operand = self.fetch(bus);
                self.compute(op, operand);
            }
            _ => self.execute_addressed(bus, op, mode),
        }
        match op {
            Op::JMP | Op::JSR => Outcome::Jumped,
            Op::JAM => Outcome::Jammed,
            _ => Outcome::Ordinary,
        }
    }

    /// JSR fetches its high byte last, after the push that may have overwritten it.
    #[inline(always)]
    fn call(&mut self, bus: &mut impl Bus) {
        let low = self.fetch(bus);
        self.read_stack(bus);
        self.push_pc(bus);
        self.pc = u16::from(low) | u16::from(self.fetch(bus)) << 8;
    }

    #[inline(always)]
    fn branch(&mut self, bus: &mut impl Bus, opcode: u8) {
        let offset = self.fetch(bus).cast_signed();
        let (tested, when_set) = branch_condition(opcode);
        if self.flag(tested) == when_set {
            let next = self.pc;
            self.read(bus, next);
            self.pc = next.wrapping_add_signed(offset.into());
            if same_page(next, self.pc) != self.pc {
                self.read(bus, same_page(next, self.pc));
            }
        }
    }

    #[inline(always)]
    fn execute_implied(&mut self, bus: &mut impl Bus, op: Op) {
        if matches!(op, Op::PLA | Op::PLP | Op::RTS | Op::RTI) {
            self.read_stack(bus);
        }
        match op {
            Op::ASL | Op::LSR | Op::ROL | Op::ROR => self.a = self.modify(op, self.a),
            Op::INX => self.x = self.modify(Op::INC, self.x),
            Op::INY => self.y = self.modify(Op::INC, self.y),
            Op::DEX => self.x = self.modify(Op::DEC, self.x),
            Op::DEY => self.y = self.modify(Op::DEC, self.y),
            Op::TAX => self.x = self.tested(self.a),
            Op::TAY => self.y = self.tested(self.a),
            Op::TXA => self.a = self.tested(self.x),
            Op::TYA => self.a = self.tested(self.y),
            Op::TSX => self.x = self.tested(self.s),
            Op::TXS => self.s = self.x,
            Op::CLC | Op::SEC => self.carry = op == Op::SEC,
            Op::CLD | Op::SED => self.set_flag(flag::DECIMAL, op == Op::SED),
            Op::CLI | Op::SEI => self.set_flag(flag::INTERRUPT, op == Op::SEI),
            Op::CLV => self.set_flag(flag::OVERFLOW, false),
            Op::PHA => self.push(bus, self.a),
            Op::PHP => self.push(bus, self.status() | flag::BREAK),
            Op::PLA => {
                let value = self.pull(bus);
                self.a = self.tested(value);
            }
            Op::PLP | Op::RTI => {
                let status = self.pull(bus);
                self.set_status(status);
                if op == Op::RTI {
                    self.pull_pc(bus);
                }
            }
            Op::RTS => {
                self.pull_pc(bus);
                self.fetch(bus);
            }
            Op::BRK => {
                self.pc = self.pc.wrapping_add(1);
                self.push_pc(bus);
                self.push(bus, self.status() | flag::BREAK);
                self.set_flag(flag::INTERRUPT, true);
                self.pc = self.read_pointer(bus, BREAK_VECTOR);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn execute_addressed(&mut self, bus: &mut impl Bus, op: Op, mode: Mode) {
        let stored = match op {
            Op::STA => Some(self.a),
            Op::STX | Op::SHX => Some(self.x),
            Op::STY | Op::SHY => Some(self.y),
            Op::SAX | Op::SHA | Op::TAS => Some(self.a & self.x),
            _ => None,
        };
        let mut address = self.resolve(bus, mode, stored.is_some() || op.modification().is_some());
        if let Some(mut value) = stored {
            if op == Op::TAS {
                self.s = value;
            }
            if matches!(op, Op::SHA | Op::SHX | Op::SHY | Op::TAS) {
                (address, value) = masked_by_address(address, self.index(mode), value);
            }
            return self.write(bus, address, value);
        }
        let old = self.read(bus, address);
        let Some((modification, then)) = op.modification() else {
            return self.compute(op, old);
        };
        let new = self.modify(modification, old);
        self.write(bus, address, old);
        self.write(bus, address, new);
        self.compute(then, new);
    }
}

/// The stores whose value and high address byte collide on the chip's internal bus.
fn masked_by_address(address: u16, index: u8, value: u8) -> (u16, u8) {
    let [low, high] = address.to_le_bytes();
    let [_, base_high] = address.wrapping_sub(index.into()).to_le_bytes();
    let value = value & base_high.wrapping_add(1);
    let high = if high == base_high { high } else { value };
    (u16::from_le_bytes([low, high]), value)
}
