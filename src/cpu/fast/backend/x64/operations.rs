//! The code for each step that doesn't transfer control.

use cranelift_assembler_x64::gpr::enc::RAX;

use super::assembler::{Address, Register, Source, address};
use super::liveness::{Future, NextUse, Step};
use super::registers::{Allocator, BIAS, MEMORY};
use super::steps::{Action, Operand, Sum};
use crate::cpu::fast::code::{Operator, Span};

/// A sum's base, its index and that one's shift, and its offset.
type Terms = (Register, Option<(Register, u8)>, i32);

fn in_memory(span: Span) -> Address {
    address(MEMORY, None, span.offset - BIAS)
}

impl Allocator {
    pub fn operation(&mut self, step: &Step, (operands, next_uses): (&[Operand], &[NextUse])) {
        let read = |this: &mut Self, place: usize| this.read(operands[place], next_uses[place]);
        let source = |this: &mut Self, place: usize| this.source(operands[place], next_uses[place]);
        let result = |this: &mut Self, kept, reusable: &[Register]| {
            this.release(kept);
            this.define(step.result.expect("it has a result"), reusable)
        };
        let tested = match step.action {
            Action::Compare | Action::Test => Some((
                matches!(step.action, Action::Test),
                [operands[0], operands[1]],
            )),
            Action::Operate(_)
            | Action::Call
            | Action::CompareMemory(_)
            | Action::TestMemory(_) => None,
            _ => self.tested,
        };
        let is_repeat = std::mem::replace(&mut self.tested, tested) == tested;
        match step.action {
            Action::Compare | Action::Test if is_repeat => _ = (source(self, 0), source(self, 1)),
            Action::Add(sum) => {
                let (base, index, offset) = self.terms(sum, operands, next_uses);
                let to = result(self, None, &[base, index.map_or(base, |index| index.0)]);
                match (index, offset) {
                    // This leaves the flags alone.
                    _ if tested.is_some() => {
                        self.code.load_address(to, address(base, index, offset))
                    }
                    (None, _) if to == base => {
                        self.code
                            .operate(Operator::Add, to, Source::Immediate(offset))
                    }
                    (Some((index, 0)), 0) if to == base || to == index => {
                        self.code
                            .operate(Operator::Add, to, Source::Register(base ^ index ^ to))
                    }
                    _ => self.code.load_address(to, address(base, index, offset)),
                }
            }
            Action::Load(sum, size) => {
                let (base, index, offset) = self.terms(sum, operands, next_uses);
                let to = result(self, None, &[]);
                self.code.load(to, address(base, index, offset), size);
            }
            Action::Store(sum, size) => {
                let (base, index, offset) = self.terms(sum, operands, next_uses);
                let value = source(self, operands.len() - 1);
                self.code.store(address(base, index, offset), value, size);
            }
            Action::Truncate(size) => {
                let from = read(self, 0);
                let to = result(self, None, &[from]);
                self.code.load(to, from, size);
            }
            Action::Operate(operation) => {
                let left = read(self, 0);
                match source(self, 1) {
                    Source::Register(right) => {
                        // Unless the operands can change places, the result must not land on the right one.
                        let kept = (operation == Operator::Subtract).then_some(right);
                        let to = result(self, kept, &[left, right]);
                        let (left, right) = if to == right {
                            (right, left)
                        } else {
                            (left, right)
                        };
                        self.code.copy(to, left);
                        self.code.operate(operation, to, Source::Register(right));
                    }
                    immediate => {
                        let to = result(self, None, &[left]);
                        self.code.copy(to, left);
                        self.code.operate(operation, to, immediate);
                    }
                }
            }
            Action::Compare => {
                let (left, right) = (read(self, 0), source(self, 1));
                self.code.compare(left, right);
            }
            Action::Test => {
                let (left, right) = (read(self, 0), source(self, 1));
                self.code.test(left, right);
            }
            Action::CompareMemory(span) => {
                let Operand::Constant(constant) = operands[0] else {
                    unreachable!("it is selected for constants")
                };
                let right = if span.size == 8 {
                    source(self, 0)
                } else {
                    Source::Immediate(constant as i32)
                };
                self.code.compare_memory(in_memory(span), right, span.size);
            }
            Action::TestMemory(span) => {
                let Operand::Constant(mask) = operands[0] else {
                    unreachable!("it is selected for constants")
                };
                self.code.test_memory(in_memory(span), mask as u8);
            }
            Action::Flag(condition) => {
                let to = result(self, None, &[]);
                self.code.flag(condition, to);
            }
            Action::Select(condition) => {
                let [then, otherwise] = [0, 1].map(|place| read(self, place));
                let to = result(self, None, &[then, otherwise]);
                if to == then {
                    self.code.copy_if(!condition, to, otherwise);
                } else {
                    self.code.copy(to, otherwise);
                    self.code.copy_if(condition, to, then);
                }
            }
            Action::TrapIf(condition) => self.code.trap(Some(condition)),
            Action::Call => {
                self.call(operands, next_uses);
                if let Some((value, future)) = step.result {
                    self.define(
                        (
                            value,
                            Future {
                                hint: None,
                                ..future
                            },
                        ),
                        &[RAX],
                    );
                }
            }
            Action::End(_) => unreachable!("the lowering transfers control"),
        }
        self.end_step();
    }

    fn terms(&mut self, sum: Sum, operands: &[Operand], next_uses: &[NextUse]) -> Terms {
        let (base, offset) = match operands[0] {
            Operand::Memory => (MEMORY, sum.offset - BIAS),
            base => (self.read(base, next_uses[0]), sum.offset),
        };
        let index = sum
            .shift
            .map(|shift| (self.read(operands[1], next_uses[1]), shift));
        (base, index, offset)
    }
}
