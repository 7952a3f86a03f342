//! Each operation as WebAssembly. Every value is an `i64`.

use wasm_encoder::{BlockType, MemArg, MemArgTarget};

use super::control::Lowering;
use crate::cpu::fast::code::{Operation, Operator, Relation, Span, Value};

impl Lowering<'_> {
    pub fn operation(&mut self, value: Value) {
        let operands = self.function.operands(value);
        match self.function.values[value] {
            Operation::Binary(operator, _) => {
                self.push_all(operands);
                let mut code = self.code();
                match operator {
                    Operator::Add => code.i64_add(),
                    Operator::Subtract => code.i64_sub(),
                    Operator::And => code.i64_and(),
                    Operator::Or => code.i64_or(),
                    Operator::Xor => code.i64_xor(),
                    Operator::ShiftLeft => code.i64_shl(),
                    Operator::ShiftRight => code.i64_shr_u(),
                    Operator::ShiftRightSigned => code.i64_shr_s(),
                };
            }
            Operation::Select([condition, then, otherwise]) => {
                self.push_all(&[then, otherwise]);
                self.push_test(condition, true);
                self.code().select();
            }
            Operation::Load(Span { offset, size }, base) => {
                let place = self.push_address(base, offset);
                match size {
                    1 => self.code().i64_load8_u(place),
                    2 => self.code().i64_load16_u(place),
                    4 => self.code().i64_load32_u(place),
                    _ => self.code().i64_load(place),
                };
            }
            Operation::Store(Span { offset, size }, [base, stored]) => {
                let place = self.push_address(base, offset);
                self.push(stored);
                match size {
                    1 => self.code().i64_store8(place),
                    2 => self.code().i64_store16(place),
                    _ => self.code().i64_store(place),
                };
                return;
            }
            Operation::Call(_) => {
                self.push_all(&operands[1..]);
                self.push_narrow(operands[0]);
                self.code().call_indirect(0, super::CALL_TYPE);
            }
            Operation::TrapIf(condition) => {
                self.push_test(condition, true);
                self.code().if_(BlockType::Empty).unreachable().end();
                return;
            }
            // Constants and comparisons are written where they are used.
            _ => return,
        }
        self.set(value);
    }

    fn compare(&mut self, relation: Relation, operands: [Value; 2]) {
        self.push_all(&operands);
        let mut code = self.code();
        match relation {
            Relation::Equal => code.i64_eq(),
            Relation::NotEqual => code.i64_ne(),
            Relation::Less => code.i64_lt_s(),
            Relation::NotLess => code.i64_ge_s(),
            Relation::Greater => code.i64_gt_s(),
            Relation::NotGreater => code.i64_le_s(),
            Relation::Below => code.i64_lt_u(),
            Relation::NotBelow => code.i64_ge_u(),
            Relation::Above => code.i64_gt_u(),
            Relation::NotAbove => code.i64_le_u(),
        };
    }

    fn push(&mut self, value: Value) {
        let local = self.locals.of[value];
        match self.function.values[value] {
            Operation::Constant(constant) => _ = self.code().i64_const(constant),
            Operation::Compare(relation, operands) => {
                self.compare(relation, operands);
                self.code().i64_extend_i32_u();
            }
            _ => _ = self.code().local_get(local),
        }
    }

    pub fn push_all(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.push(value));
    }

    pub fn push_narrow(&mut self, value: Value) {
        self.push(value);
        self.code().i32_wrap_i64();
    }

    /// Pushes an `i32` that is non-zero when the value is non-zero, or else when it is zero.
    pub fn push_test(&mut self, value: Value, when_set: bool) {
        if let Operation::Compare(relation, operands) = self.function.values[value] {
            return self.compare(if when_set { relation } else { !relation }, operands);
        }
        self.push(value);
        if when_set {
            self.code().i64_const(0).i64_ne();
        } else {
            self.code().i64_eqz();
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

    pub fn set(&mut self, value: Value) {
        let local = self.locals.of[value];
        self.code().local_set(local);
    }
}
