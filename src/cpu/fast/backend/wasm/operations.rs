//! Cranelift's integer operations as WebAssembly's. Arithmetic is done in 64 bits, and then cut to size.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Inst, InstructionData, Opcode, Type, Value};
use wasm_encoder::{BlockType, MemArg, MemArgTarget};

use super::Failure;
use super::control::Lowering;

fn mask(ty: Type) -> i64 {
    (u64::MAX >> (64 - ty.bits())).cast_signed()
}

impl Lowering<'_> {
    /// Any instruction that isn't a jump.
    pub fn operation(&mut self, instruction: Inst) -> Result<(), Failure> {
        let dfg = &self.function.dfg;
        let (data, operands) = (&dfg.insts[instruction], dfg.inst_args(instruction));
        let results = dfg.inst_results(instruction);
        match *data {
            // A constant is written where it is used.
            InstructionData::UnaryImm { .. } => return Ok(()),
            InstructionData::IntCompare { cond, args, .. } => self.compare(cond, args),
            InstructionData::Load {
                opcode,
                arg,
                offset,
                ..
            } => {
                let place = self.push_address(arg, offset.into());
                match self.bits_moved(opcode, results[0])? {
                    8 => self.code().i64_load8_u(place),
                    16 => self.code().i64_load16_u(place),
                    32 => self.code().i64_load32_u(place),
                    _ => self.code().i64_load(place),
                };
                self.cut(results[0]);
            }
            InstructionData::Store {
                opcode,
                args: [value, address],
                offset,
                ..
            } => {
                let place = self.push_address(address, offset.into());
                self.push_wide(value);
                match self.bits_moved(opcode, value)? {
                    8 => self.code().i64_store8(place),
                    16 => self.code().i64_store16(place),
                    32 => self.code().i64_store32(place),
                    _ => self.code().i64_store(place),
                };
            }
            InstructionData::CallIndirect { sig_ref, .. } => {
                self.push_all(operands[1..].iter().copied());
                self.push_narrow(operands[0]);
                self.code().call_indirect(0, 1 + sig_ref.as_u32());
            }
            InstructionData::Trap { .. } => _ = self.code().unreachable(),
            InstructionData::CondTrap { opcode, arg, .. } => {
                self.push_test(arg, opcode == Opcode::Trapnz);
                self.code().if_(BlockType::Empty).unreachable().end();
            }
            InstructionData::Ternary {
                opcode: Opcode::Select,
                args: [condition, then, otherwise],
            } => {
                self.push_all([then, otherwise]);
                self.push_test(condition, true);
                self.code().select();
            }
            _ => self.arithmetic(data.opcode(), operands, results)?,
        }
        results.iter().rev().for_each(|&result| self.set(result));
        Ok(())
    }

    fn arithmetic(
        &mut self,
        opcode: Opcode,
        operands: &[Value],
        results: &[Value],
    ) -> Result<(), Failure> {
        let &[result] = results else {
            return Err(unknown(opcode));
        };
        for (place, &operand) in operands.iter().enumerate() {
            match opcode {
                Opcode::Sextend | Opcode::Sshr if place == 0 => self.push_signed(operand),
                _ => self.push_wide(operand),
            }
        }
        let bits = self.type_of(result).bits();
        let mut code = self.code();
        if matches!(opcode, Opcode::Ishl | Opcode::Ushr | Opcode::Sshr) && bits < 64 {
            code.i64_const(i64::from(bits) - 1).i64_and();
        }
        match opcode {
            Opcode::Uextend | Opcode::Sextend | Opcode::Ireduce => &mut code,
            Opcode::Iadd => code.i64_add(),
            Opcode::Isub => code.i64_sub(),
            Opcode::Imul => code.i64_mul(),
            Opcode::Udiv => code.i64_div_u(),
            Opcode::Urem => code.i64_rem_u(),
            Opcode::Band => code.i64_and(),
            Opcode::Bor => code.i64_or(),
            Opcode::Bxor => code.i64_xor(),
            Opcode::Bnot => code.i64_const(-1).i64_xor(),
            Opcode::Ishl => code.i64_shl(),
            Opcode::Ushr => code.i64_shr_u(),
            Opcode::Sshr => code.i64_shr_s(),
            _ => return Err(unknown(opcode)),
        };
        self.cut(result);
        Ok(())
    }

    fn compare(&mut self, relation: IntCC, operands: [Value; 2]) {
        for operand in operands {
            if relation == relation.unsigned() {
                self.push_wide(operand);
            } else {
                self.push_signed(operand);
            }
        }
        let mut code = self.code();
        match relation {
            IntCC::Equal => code.i64_eq(),
            IntCC::NotEqual => code.i64_ne(),
            IntCC::SignedLessThan => code.i64_lt_s(),
            IntCC::SignedLessThanOrEqual => code.i64_le_s(),
            IntCC::SignedGreaterThan => code.i64_gt_s(),
            IntCC::SignedGreaterThanOrEqual => code.i64_ge_s(),
            IntCC::UnsignedLessThan => code.i64_lt_u(),
            IntCC::UnsignedLessThanOrEqual => code.i64_le_u(),
            IntCC::UnsignedGreaterThan => code.i64_gt_u(),
            IntCC::UnsignedGreaterThanOrEqual => code.i64_ge_u(),
        };
    }

    fn bits_moved(&self, opcode: Opcode, value: Value) -> Result<u32, Failure> {
        match opcode {
            Opcode::Uload8 | Opcode::Istore8 => Ok(8),
            Opcode::Uload16 | Opcode::Istore16 => Ok(16),
            Opcode::Uload32 | Opcode::Istore32 => Ok(32),
            Opcode::Load | Opcode::Store => Ok(self.type_of(value).bits()),
            _ => Err(unknown(opcode)),
        }
    }

    fn type_of(&self, value: Value) -> Type {
        self.function.dfg.value_type(value)
    }

    fn is_wide(&self, value: Value) -> bool {
        self.type_of(value).bits() == 64
    }

    /// Pushes a value in the type of its local.
    fn push(&mut self, value: Value) {
        let dfg = &self.function.dfg;
        let value = dfg.resolve_aliases(value);
        let local = self.locals.of[value];
        match dfg
            .value_def(value)
            .inst()
            .map(|instruction| dfg.insts[instruction])
        {
            Some(InstructionData::UnaryImm { imm, .. }) if self.is_wide(value) => {
                self.code().i64_const(imm.bits())
            }
            Some(InstructionData::UnaryImm { imm, .. }) => self
                .code()
                .i32_const((imm.bits() & mask(dfg.value_type(value))) as i32),
            _ => self.code().local_get(local),
        };
    }

    pub fn push_all(&mut self, values: impl IntoIterator<Item = Value>) {
        values.into_iter().for_each(|value| self.push(value));
    }

    fn push_wide(&mut self, value: Value) {
        self.push(value);
        if !self.is_wide(value) {
            self.code().i64_extend_i32_u();
        }
    }

    fn push_signed(&mut self, value: Value) {
        self.push_wide(value);
        let spare = 64 - i64::from(self.type_of(value).bits());
        if spare > 0 {
            self.code()
                .i64_const(spare)
                .i64_shl()
                .i64_const(spare)
                .i64_shr_s();
        }
    }

    pub fn push_narrow(&mut self, value: Value) {
        self.push(value);
        if self.is_wide(value) {
            self.code().i32_wrap_i64();
        }
    }

    /// Pushes an `i32` that is non-zero when the value is non-zero, or else when it is zero.
    pub fn push_test(&mut self, value: Value, when_set: bool) {
        self.push(value);
        match (self.is_wide(value), when_set) {
            (true, true) => _ = self.code().i64_const(0).i64_ne(),
            (true, false) => _ = self.code().i64_eqz(),
            (false, true) => {}
            (false, false) => _ = self.code().i32_eqz(),
        }
    }

    /// An instruction's own offset can't be negative.
    fn push_address(&mut self, base: Value, offset: i32) -> MemArg {
        self.push_narrow(base);
        if offset < 0 {
            self.code().i32_const(offset).i32_add();
        }
        MemArg {
            offset: offset.max(0) as u64,
            align: 0,
            target: MemArgTarget::Memory(0),
            ordering: None,
        }
    }

    /// Makes the `i64` on the stack fit the local of `value`.
    fn cut(&mut self, value: Value) {
        if !self.is_wide(value) {
            let mask = mask(self.type_of(value));
            self.code().i64_const(mask).i64_and().i32_wrap_i64();
        }
    }

    pub fn set(&mut self, value: Value) {
        let local = self.locals.of[value];
        self.code().local_set(local);
    }
}

fn unknown(opcode: Opcode) -> Failure {
    format!("the WebAssembly back end has no {opcode}").into()
}
