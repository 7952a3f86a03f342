//! What each instruction does to the registers and memory, in binary mode.

use super::Emitter;
use super::access::Place;
use super::bits::{self, Bit, Byte};
use super::stack::Stack;
use super::state::State;
use super::values::{Logic, Sum};
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::instruction::{Instruction, Mode, Op};
use crate::cpu::fast::plan::NodeId;
use crate::cpu::flag;

impl Emitter<'_> {
    /// Emits a node's instruction, apart from its transfer of control and its fixed cycles.
    /// `None` if it turns out to be the reference core's, with the state still as before it.
    pub(super) fn operate(&mut self, state: &mut State, node: NodeId) -> Option<()> {
        use Op::*;
        let instruction = &self.plan.graph[node].instruction;
        let place = if instruction.has_memory_operand() {
            Some(self.place(state, node)?)
        } else {
            None
        };
        match (instruction.op, place) {
            (STA, Some(place)) => self.store(state, Cell::A, place),
            (STX, Some(place)) => self.store(state, Cell::X, place),
            (STY, Some(place)) => self.store(state, Cell::Y, place),
            (ASL | LSR | ROL | ROR | INC | DEC, _) => self.modify(state, instruction, place),
            (LDA | LDX | LDY | AND | ORA | EOR | ADC | SBC | CMP | CPX | CPY | BIT, _) => {
                let operand = self.operand(state, instruction, place);
                self.compute(state, instruction.op, operand);
            }
            (TAX, _) => self.transfer(state, Cell::A, 0, Cell::X),
            (TAY, _) => self.transfer(state, Cell::A, 0, Cell::Y),
            (TXA, _) => self.transfer(state, Cell::X, 0, Cell::A),
            (TYA, _) => self.transfer(state, Cell::Y, 0, Cell::A),
            (INX, _) => self.transfer(state, Cell::X, 1, Cell::X),
            (INY, _) => self.transfer(state, Cell::Y, 1, Cell::Y),
            (DEX, _) => self.transfer(state, Cell::X, 0xFF, Cell::X),
            (DEY, _) => self.transfer(state, Cell::Y, 0xFF, Cell::Y),
            (CLC, _) => state.set_flag(Cell::CARRY, Bit::ZERO),
            (SEC, _) => state.set_flag(Cell::CARRY, Bit::ONE),
            (CLI, _) => state.set_flag(Cell::INTERRUPT, Bit::ZERO),
            (SEI, _) => state.set_flag(Cell::INTERRUPT, Bit::ONE),
            (CLV, _) => state.set_flag(Cell::OVERFLOW, Bit::ZERO),
            _ if instruction.uses_stack() => self.operate_on_stack(state, node),
            _ => {}
        }
        Some(())
    }

    fn operate_on_stack(&mut self, state: &mut State, node: NodeId) {
        let instruction = &self.plan.graph[node].instruction;
        match instruction.op {
            Op::JSR => self.push_address(
                state,
                node,
                (instruction.end() - 1).to_le_bytes().map(bits::byte),
            ),
            Op::PHA => {
                let value = self.cell(state, Cell::A);
                self.push(state, value);
            }
            Op::PHP => {
                let [n, v, z, c] = [flag::NEGATIVE, flag::OVERFLOW, flag::ZERO, flag::CARRY]
                    .map(|flag| self.flag(state, flag));
                let i = self.cell(state, Cell::INTERRUPT)[0];
                self.push(state, [c, z, i, Bit::ZERO, Bit::ONE, Bit::ONE, v, n]);
            }
            Op::PLA => {
                let value = self.top_byte(state);
                state.stack.discard(1);
                load(state, Cell::A, value);
            }
            Op::PLP => {
                let status @ [c, z, i, decimal, _, _, v, _] = self.top_byte(state);
                if decimal != Bit::ZERO {
                    let decimal = self.host.condition(decimal);
                    self.exit_if(decimal, state, node);
                }
                state.stack.discard(1);
                state.set(Cell::SIGN, status);
                for (cell, value) in [
                    (Cell::CARRY, c),
                    (Cell::RESULT, !z),
                    (Cell::INTERRUPT, i),
                    (Cell::OVERFLOW, v),
                ] {
                    state.set_flag(cell, value);
                }
            }
            Op::TSX => {
                let pointer = self.stack_pointer(&state.stack);
                load(state, Cell::X, self.host.values.host_byte(pointer));
            }
            Op::TXS => {
                let pointer = self.cell(state, Cell::X);
                state.stack = Stack::at(self.host.number(&pointer));
            }
            _ => {}
        }
    }

    fn operand(
        &mut self,
        state: &mut State,
        instruction: &Instruction,
        place: Option<Place>,
    ) -> Byte {
        match (place, instruction.mode) {
            (Some(place), _) => self.read(state, place),
            (None, Mode::Immediate) => self.operand_byte(state, instruction, 1),
            (None, _) => self.cell(state, Cell::A),
        }
    }

    fn store(&mut self, state: &mut State, register: Cell, place: Place) {
        let value = self.cell(state, register);
        self.write(state, place, value);
    }

    fn transfer(&mut self, state: &mut State, from: Cell, plus: u8, to: Cell) {
        let value = self.cell(state, from);
        load(state, to, self.host.values.offset(value, bits::byte(plus)));
    }

    fn modify(&mut self, state: &mut State, instruction: &Instruction, place: Option<Place>) {
        let old = self.operand(state, instruction, place);
        let rotates = matches!(instruction.op, Op::ROL | Op::ROR);
        let shifted_in = if rotates {
            self.flag(state, flag::CARRY)
        } else {
            Bit::ZERO
        };
        let mut new = old;
        match instruction.op {
            Op::INC => new = self.host.values.offset(old, bits::byte(1)),
            Op::DEC => new = self.host.values.offset(old, bits::byte(0xFF)),
            Op::ASL | Op::ROL => {
                state.set_flag(Cell::CARRY, std::mem::replace(&mut new[7], shifted_in));
                new.rotate_right(1);
            }
            _ => {
                state.set_flag(Cell::CARRY, std::mem::replace(&mut new[0], shifted_in));
                new.rotate_left(1);
            }
        }
        state.set_result(new);
        match place {
            Some(place) => self.write(state, place, new),
            None => state.set(Cell::A, new),
        }
    }

    fn compute(&mut self, state: &mut State, op: Op, operand: Byte) {
        let register = match op {
            Op::LDX | Op::CPX => Cell::X,
            Op::LDY | Op::CPY => Cell::Y,
            _ => Cell::A,
        };
        if matches!(op, Op::LDA | Op::LDX | Op::LDY) {
            return load(state, register, operand);
        }
        let value = self.cell(state, register);
        let complement = operand.map(|bit| !bit);
        match op {
            Op::AND => load(
                state,
                register,
                self.host.values.logic(Logic::And, value, operand),
            ),
            Op::ORA => load(
                state,
                register,
                self.host.values.logic(Logic::Or, value, operand),
            ),
            Op::EOR => load(
                state,
                register,
                self.host.values.logic(Logic::Xor, value, operand),
            ),
            Op::BIT => {
                state.set(
                    Cell::RESULT,
                    self.host.values.logic(Logic::And, value, operand),
                );
                state.set(Cell::SIGN, operand);
                state.set_flag(Cell::OVERFLOW, operand[6]);
            }
            Op::ADC | Op::SBC => {
                let carry = self.flag(state, flag::CARRY);
                let sum = self.add(
                    state,
                    value,
                    if op == Op::ADC { operand } else { complement },
                    carry,
                );
                state.set(register, sum.result);
                state.set_flag(Cell::OVERFLOW, sum.overflow);
            }
            _ => _ = self.add(state, value, complement, Bit::ONE),
        }
    }

    /// Adds, and sets N, Z and C.
    fn add(&mut self, state: &mut State, left: Byte, right: Byte, carry: Bit) -> Sum {
        let sum = self.host.values.add(left, right, carry);
        if let Some((narrow, wide)) = sum.replaces {
            let result_bits = self.host.values.width(narrow) - 1;
            let held = state.cells.values_mut().flat_map(|held| &mut held.value);
            for bit in held.filter(|bit| bit.source() == narrow && bit.index() < result_bits) {
                *bit = Bit::of(wide, bit.index()).inverted_if(bit.is_inverted());
            }
        }
        state.set_result(sum.result);
        state.set_flag(Cell::CARRY, sum.carry);
        sum
    }
}

fn load(state: &mut State, register: Cell, value: Byte) {
    state.set(register, value);
    state.set_result(value);
}
