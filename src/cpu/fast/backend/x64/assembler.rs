//! The x86-64 instructions that the lowering needs, each in its shortest form.

use cranelift_assembler_x64::gpr::enc;
use cranelift_assembler_x64::{
    Amode, AmodeOffsetPlusKnownOffset, DeferredTarget, GprMem, NonRspGpr, Registers, Scale,
    TrapCode, inst,
};
use cranelift_codegen::ir::Opcode;
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};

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

    /// `left = left operation right`.
    pub fn operate(&mut self, operation: Opcode, left: Register, right: Source) {
        macro_rules! forms {
            ($register:ident, $byte:ident, $long:ident) => {
                match right {
                    Source::Register(right) => put!(self, $register, left, right),
                    Source::Immediate(right @ -128..128) => put!(self, $byte, left, right as i8),
                    Source::Immediate(right) => put!(self, $long, left, right),
                }
            };
        }
        match (operation, right) {
            (Opcode::Iadd, _) => forms!(addq_rm, addq_mi_sxb, addq_mi_sxl),
            (Opcode::Isub, _) => forms!(subq_rm, subq_mi_sxb, subq_mi_sxl),
            (Opcode::Band, _) => forms!(andq_rm, andq_mi_sxb, andq_mi_sxl),
            (Opcode::Bor, _) => forms!(orq_rm, orq_mi_sxb, orq_mi_sxl),
            (Opcode::Bxor, _) => forms!(xorq_rm, xorq_mi_sxb, xorq_mi_sxl),
            (Opcode::Icmp, _) => forms!(cmpq_rm, cmpq_mi_sxb, cmpq_mi),
            (Opcode::Ishl, Source::Immediate(count)) => put!(self, shlq_mi, left, count as u8),
            (Opcode::Ushr, Source::Immediate(count)) => put!(self, shrq_mi, left, count as u8),
            (Opcode::Sshr, Source::Immediate(count)) => put!(self, sarq_mi, left, count as u8),
            (Opcode::Imul, Source::Register(right)) => put!(self, imulq_rm, left, right),
            _ => unreachable!("no {operation} of that form is selected"),
        }
    }

    /// Sets the flags from `left & right`.
    pub fn test(&mut self, left: Register, right: Source) {
        match right {
            Source::Register(right) => put!(self, testq_mr, left, right),
            Source::Immediate(right @ 0..256) => put!(self, testb_mi, left, right as u8),
            Source::Immediate(right) => put!(self, testq_mi, left, right),
        }
    }

    pub fn copy_if(&mut self, condition: IntCC, to: Register, from: Register) {
        put!(self, cmovoq_rm, to, from);
        self.make_conditional(condition, 1);
    }

    /// Gives 1 if the condition holds, and else 0.
    pub fn flag(&mut self, condition: IntCC, to: Register) {
        self.constant(to, 0);
        put!(self, seto_m, to);
        self.make_conditional(condition, 1);
    }

    /// Jumps by a distance from its own end, in a byte or in four.
    pub fn jump(&mut self, condition: Option<IntCC>, distance: i32, is_short: bool) {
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
    pub fn jump_length(condition: Option<IntCC>, is_short: bool) -> usize {
        if is_short {
            2
        } else {
            5 + usize::from(condition.is_some())
        }
    }

    /// The conditions of an instruction differ in the low half of its opcode, where overflow is 0.
    fn make_conditional(&mut self, condition: IntCC, bytes_after_opcode: usize) {
        let opcode = self.bytes.len() - 1 - bytes_after_opcode;
        self.bytes[opcode] |= match condition {
            IntCC::UnsignedLessThan => 0x2,
            IntCC::UnsignedGreaterThanOrEqual => 0x3,
            IntCC::Equal => 0x4,
            IntCC::NotEqual => 0x5,
            IntCC::UnsignedLessThanOrEqual => 0x6,
            IntCC::UnsignedGreaterThan => 0x7,
            IntCC::SignedLessThan => 0xC,
            IntCC::SignedGreaterThanOrEqual => 0xD,
            IntCC::SignedLessThanOrEqual => 0xE,
            IntCC::SignedGreaterThan => 0xF,
        };
    }

    /// Jumps through the table that must follow, of 32-bit distances from its own start. Spoils both registers.
    pub fn jump_by_table(&mut self, index: Register, spare: Register) {
        let mut rest = Self::default();
        put!(rest, movslq_rm, index, address(spare, Some((index, 2)), 0));
        put!(rest, addq_rm, index, spare);
        put!(rest, jmpq_m, index);
        rest.trap(None);
        let target = DeferredTarget::None;
        self.load_address(spare, Amode::RipRelative { target });
        self.bytes.truncate(self.bytes.len() - 4);
        self.bytes.extend((rest.bytes.len() as u32).to_le_bytes());
        self.bytes.extend(rest.bytes);
    }

    pub fn trap(&mut self, condition: Option<IntCC>) {
        if let Some(condition) = condition {
            self.jump(Some(condition.complement()), 2, true);
        }
        inst::ud2_zo::new(TrapCode(std::num::NonZero::<u8>::MIN)).encode(&mut self.bytes);
    }

    pub fn call(&mut self, callee: Register) {
        put!(self, callq_m, callee);
    }

    pub fn open_frame(&mut self, saved: &[Register], size: i32) {
        saved.iter().for_each(|&saved| put!(self, pushq_o, saved));
        self.operate(Opcode::Isub, enc::RSP, Source::Immediate(size));
    }

    pub fn close_frame_and_return(&mut self, saved: &[Register], size: i32) {
        self.operate(Opcode::Iadd, enc::RSP, Source::Immediate(size));
        saved
            .iter()
            .rev()
            .for_each(|&saved| put!(self, popq_o, saved));
        inst::retq_zo::new().encode(&mut self.bytes);
    }
}
