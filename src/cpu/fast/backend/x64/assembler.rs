//! The x86-64 instructions that the lowering needs, each in its shortest form.

use cranelift_assembler_x64::gpr::enc;
use cranelift_assembler_x64::{
    Amode, AmodeOffsetPlusKnownOffset, DeferredTarget, GprMem, NonRspGpr, Registers, Scale,
    TrapCode, inst,
};

use crate::cpu::fast::code::{Operator, Relation};

pub type Register = u8;
pub type Address = Amode<Register>;

struct Plain;

impl Registers for Plain {
    type ReadGpr = Register;
    type ReadWriteGpr = Register;
    type WriteGpr = Register;
    type ReadXmm = Register;
    type ReadWriteXmm = Register;
    type WriteXmm = Register;
}

macro_rules! put {
    ($code:expr, $name:ident $(, $operand:expr)*) => {
        inst::$name::<Plain>::new($($operand),*).encode(&mut $code.bytes)
    };
}

/// The instruction that suits a [`Source`].
macro_rules! put_any {
    ($code:expr, $left:expr, $right:expr, $register:ident, $byte:ident, $long:ident) => {
        match $right {
            Source::Register(right) => put!($code, $register, $left, right),
            Source::Immediate(right @ -128..128) => put!($code, $byte, $left, right as i8),
            Source::Immediate(right) => put!($code, $long, $left, right),
        }
    };
}

/// A register, or a constant that fits in an instruction.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Register(Register),
    Immediate(i32),
}

/// `base + (index << shift) + offset`.
pub fn address(base: Register, index: Option<(Register, u8)>, offset: i32) -> Address {
    match index {
        None => Amode::ImmReg {
            base,
            simm32: AmodeOffsetPlusKnownOffset {
                simm32: offset.into(),
                offset: None,
            },
            trap: None,
        },
        Some((index, shift)) => Amode::ImmRegRegShift {
            base,
            index: NonRspGpr::new(index),
            scale: Scale::new(shift),
            simm32: offset.into(),
            trap: None,
        },
    }
}

#[derive(Default)]
pub struct Assembler {
    pub bytes: Vec<u8>,
}

/// Copies, constants, loads and stores leave the flags alone.
impl Assembler {
    pub fn copy(&mut self, to: Register, from: Register) {
        if to != from {
            put!(self, movq_mr, to, from);
        }
    }

    pub fn constant(&mut self, to: Register, value: i64) {
        match (u32::try_from(value), i32::try_from(value)) {
            (Ok(value), _) => put!(self, movl_oi, to, value),
            (_, Ok(value)) => put!(self, movq_mi_sxl, to, value),
            _ => put!(self, movabsq_oi, to, value.cast_unsigned()),
        }
    }

    pub fn load_address(&mut self, to: Register, address: Address) {
        put!(self, leaq_rm, to, address);
    }

    /// Takes `size` bytes, with zeros above them.
    pub fn load(&mut self, to: Register, from: impl Into<GprMem<Register, Register>>, size: u8) {
        match size {
            1 => put!(self, movzbl_rm, to, from),
            2 => put!(self, movzwl_rm, to, from),
            4 => put!(self, movl_rm, to, from),
            _ => put!(self, movq_rm, to, from),
        }
    }

    pub fn store(&mut self, to: Address, value: Source, size: u8) {
        match (value, size) {
            (Source::Register(from), 1) => put!(self, movb_mr, to, from),
            (Source::Register(from), 2) => put!(self, movw_mr, to, from),
            (Source::Register(from), _) => put!(self, movq_mr, to, from),
            (Source::Immediate(value), 1) => put!(self, movb_mi, to, value as u8),
            (Source::Immediate(value), 2) => put!(self, movw_mi, to, value as u16),
            (Source::Immediate(value), _) => put!(self, movq_mi_sxl, to, value),
        }
    }

    /// `left = left operator right`.
    pub fn operate(&mut self, operator: Operator, left: Register, right: Source) {
        let count = || match right {
            Source::Immediate(count) => count as u8,
            Source::Register(_) => unreachable!("a shift is by a constant"),
        };
        match operator {
            Operator::Add => put_any!(self, left, right, addq_rm, addq_mi_sxb, addq_mi_sxl),
            Operator::Subtract => put_any!(self, left, right, subq_rm, subq_mi_sxb, subq_mi_sxl),
            Operator::And => put_any!(self, left, right, andq_rm, andq_mi_sxb, andq_mi_sxl),
            Operator::Or => put_any!(self, left, right, orq_rm, orq_mi_sxb, orq_mi_sxl),
            Operator::Xor => put_any!(self, left, right, xorq_rm, xorq_mi_sxb, xorq_mi_sxl),
            Operator::ShiftLeft => put!(self, shlq_mi, left, count()),
            Operator::ShiftRight => put!(self, shrq_mi, left, count()),
            Operator::ShiftRightSigned => put!(self, sarq_mi, left, count()),
        }
    }

    pub fn compare(&mut self, left: Register, right: Source) {
        put_any!(self, left, right, cmpq_rm, cmpq_mi_sxb, cmpq_mi)
    }

    /// Only the zero flag has a meaning afterwards.
    pub fn compare_memory(&mut self, left: Address, right: Source, size: u8) {
        match (right, size) {
            (Source::Register(right), _) => put!(self, cmpq_mr, left, right),
            (Source::Immediate(right), 1) => put!(self, cmpb_mi, left, right as u8),
            (Source::Immediate(right), 2) => put!(self, cmpw_mi, left, right as u16),
            (Source::Immediate(right), 4) => put!(self, cmpl_mi, left, right.cast_unsigned()),
            (Source::Immediate(right), _) => put!(self, cmpq_mi, left, right),
        }
    }

    pub fn test_memory(&mut self, left: Address, mask: u8) {
        put!(self, testb_mi, left, mask);
    }

    /// Sets the flags from `left & right`.
    pub fn test(&mut self, left: Register, right: Source) {
        match right {
            Source::Register(right) => put!(self, testq_mr, left, right),
            Source::Immediate(right @ 0..256) => put!(self, testb_mi, left, right as u8),
            Source::Immediate(right) => put!(self, testq_mi, left, right),
        }
    }

    pub fn copy_if(&mut self, condition: Relation, to: Register, from: Register) {
        put!(self, cmovoq_rm, to, from);
        self.make_conditional(condition, 1);
    }

    /// Gives 1 if the condition holds, and else 0.
    pub fn flag(&mut self, condition: Relation, to: Register) {
        self.constant(to, 0);
        put!(self, seto_m, to);
        self.make_conditional(condition, 1);
    }

    /// Jumps by a distance from its own end, in a byte or in four.
    pub fn jump(&mut self, condition: Option<Relation>, distance: i32, is_short: bool) {
        let (bytes, near) = (&mut self.bytes, distance as i8);
        match (condition, is_short) {
            (None, true) => inst::jmp_d8::new(near).encode(bytes),
            (None, false) => inst::jmp_d32::new(distance).encode(bytes),
            (Some(_), true) => inst::jo_d8::new(near).encode(bytes),
            (Some(_), false) => inst::jo_d32::new(distance).encode(bytes),
        }
        if let Some(condition) = condition {
            self.make_conditional(condition, if is_short { 1 } else { 4 });
        }
    }

    /// The length of such a jump.
    pub fn jump_length(condition: Option<Relation>, is_short: bool) -> usize {
        if is_short {
            2
        } else {
            5 + usize::from(condition.is_some())
        }
    }

    /// The conditions of an instruction differ in the low half of its opcode, where overflow is 0.
    fn make_conditional(&mut self, condition: Relation, bytes_after_opcode: usize) {
        let opcode = self.bytes.len() - 1 - bytes_after_opcode;
        self.bytes[opcode] |= match condition {
            Relation::Below => 0x2,
            Relation::NotBelow => 0x3,
            Relation::Equal => 0x4,
            Relation::NotEqual => 0x5,
            Relation::NotAbove => 0x6,
            Relation::Above => 0x7,
            Relation::Less => 0xC,
            Relation::NotLess => 0xD,
            Relation::NotGreater => 0xE,
            Relation::Greater => 0xF,
        };
    }

    /// Jumps through a table of 32-bit distances from its own start, spoiling both registers. Returns where
    /// the distance to the table, still to be filled in, ends.
    pub fn jump_by_table(&mut self, [index, spare]: [Register; 2]) -> usize {
        let target = DeferredTarget::None;
        self.load_address(spare, Amode::RipRelative { target });
        let reference = self.bytes.len();
        put!(self, movslq_rm, index, address(spare, Some((index, 2)), 0));
        put!(self, addq_rm, index, spare);
        put!(self, jmpq_m, index);
        reference
    }

    pub fn trap(&mut self, condition: Option<Relation>) {
        if let Some(condition) = condition {
            self.jump(Some(!condition), 2, true);
        }
        inst::ud2_zo::new(TrapCode(std::num::NonZero::<u8>::MIN)).encode(&mut self.bytes);
    }

    /// Has the length of a long jump.
    pub fn call_near(&mut self, distance: i32) {
        inst::callq_d::new(distance).encode(&mut self.bytes);
    }

    pub fn pop(&mut self, to: Address) {
        put!(self, popq_m, to);
    }

    /// Jumps to an address in memory, which the host expects to be the last call's return address.
    pub fn return_to(&mut self, address: Address) {
        put!(self, pushq_m, address);
        inst::retq_zo::new().encode(&mut self.bytes);
    }

    pub fn call(&mut self, callee: Register) {
        put!(self, callq_m, callee);
    }

    pub fn open_frame(&mut self, saved: &[Register], size: i32) {
        saved.iter().for_each(|&saved| put!(self, pushq_o, saved));
        self.operate(Operator::Subtract, enc::RSP, Source::Immediate(size));
    }

    pub fn close_frame_and_return(&mut self, saved: &[Register], size: i32) {
        self.operate(Operator::Add, enc::RSP, Source::Immediate(size));
        saved
            .iter()
            .rev()
            .for_each(|&saved| put!(self, popq_o, saved));
        inst::retq_zo::new().encode(&mut self.bytes);
    }
}
