//! What the operations do with an operand, once they have it.

use super::Chip;
use crate::cpu::decimal;
use crate::cpu::opcodes::Op;
use crate::cpu::registers::flag;

/// Chips differ in what ANE and LXA mix into the accumulator; this is the commonest value.
const UNSTABLE_BITS: u8 = 0xEE;

impl Chip {
    /// Sets N and Z from a value, and passes it on.
    #[inline(always)]
    pub(super) fn tested(&mut self, value: u8) -> u8 {
        self.result = value.into();
        value
    }

    /// A shift, a rotation, INC or DEC.
    #[inline(always)]
    pub(super) fn modify(&mut self, op: Op, old: u8) -> u8 {
        let shifted_in = u8::from(matches!(op, Op::ROL | Op::ROR) && self.carry);
        let new;
        (new, self.carry) = match op {
            Op::ASL | Op::ROL => (old << 1 | shifted_in, old >= 0x80),
            Op::LSR | Op::ROR => (old >> 1 | shifted_in << 7, old & 1 != 0),
            Op::INC => (old.wrapping_add(1), self.carry),
            _ => (old.wrapping_sub(1), self.carry),
        };
        self.tested(new)
    }

    /// An operation that only reads its operand.
    #[inline(always)]
    pub(super) fn compute(&mut self, op: Op, operand: u8) {
        match op {
            Op::LDA => self.a = self.tested(operand),
            Op::LDX => self.x = self.tested(operand),
            Op::LDY => self.y = self.tested(operand),
            Op::AND => self.a = self.tested(self.a & operand),
            Op::ORA => self.a = self.tested(self.a | operand),
            Op::EOR => self.a = self.tested(self.a ^ operand),
            Op::CMP => _ = self.compare(self.a, operand),
            Op::CPX => _ = self.compare(self.x, operand),
            Op::CPY => _ = self.compare(self.y, operand),
            Op::ADC | Op::SBC if self.flag(flag::DECIMAL) => self.add_in_decimal(op, operand),
            Op::ADC => self.add(operand),
            Op::SBC => self.add(!operand),
            Op::BIT => {
                self.result = u16::from(self.a & operand) | u16::from(operand) << 8;
                self.set_flag(flag::OVERFLOW, operand & flag::OVERFLOW != 0);
            }
            Op::LAX => self.load_a_and_x(operand),
            Op::LXA => self.load_a_and_x((self.a | UNSTABLE_BITS) & operand),
            Op::LAS => {
                self.s &= operand;
                self.load_a_and_x(self.s);
            }
            Op::ANE => self.a = self.tested((self.a | UNSTABLE_BITS) & self.x & operand),
            Op::ANC => {
                self.a = self.tested(self.a & operand);
                self.carry = self.a >= 0x80;
            }
            Op::ALR => self.a = self.modify(Op::LSR, self.a & operand),
            Op::ARR => self.rotate_and(self.a & operand),
            Op::SBX => self.x = self.compare(self.a & self.x, operand),
            _ => {}
        }
    }

    #[inline(always)]
    fn load_a_and_x(&mut self, value: u8) {
        (self.a, self.x) = (self.tested(value), value);
    }

    #[inline(always)]
    fn compare(&mut self, register: u8, operand: u8) -> u8 {
        self.carry = register >= operand;
        self.tested(register.wrapping_sub(operand))
    }

    #[inline(always)]
    fn add(&mut self, operand: u8) {
        let sum = u16::from(self.a) + u16::from(operand) + u16::from(self.carry);
        let result = self.tested(sum as u8);
        self.set_flag(
            flag::OVERFLOW,
            (self.a ^ result) & (operand ^ result) >= 0x80,
        );
        (self.a, self.carry) = (result, sum > 0xFF);
    }

    #[inline(always)]
    fn add_in_decimal(&mut self, op: Op, operand: u8) {
        let operation = if op == Op::ADC {
            decimal::add
        } else {
            decimal::subtract
        };
        let [result, flags] = operation(self.a, operand, self.carry);
        self.a = result;
        self.set_status(self.other_flags & !decimal::FLAGS | flags);
    }

    #[inline(always)]
    fn rotate_and(&mut self, rotated: u8) {
        let result = self.modify(Op::ROR, rotated);
        self.set_flag(flag::OVERFLOW, (result ^ result << 1) & 0x40 != 0);
        (self.a, self.carry) = if self.flag(flag::DECIMAL) {
            decimal::adjust_rotated_and(result, rotated)
        } else {
            (result, result & 0x40 != 0)
        };
    }
}
