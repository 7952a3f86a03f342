//! What each instruction does to the registers and memory.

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
use crate::cpu::modes::Modes;

impl Emitter<'_> {
    /// Emits a node's instruction, apart from its transfer of control and its fixed cycles.
    pub(super) fn operate(&mut self, state: &mut State, node: NodeId) {
        use Op::*;
        let instruction = &self.plan.graph[node].instruction;
        let place = instruction
            .has_memory_operand()
            .then(|| self.place(state, node));
        if let Some((modification, then)) = instruction.op.modification() {
            let old = self.operand(state, instruction, place);
            let new = self.modified(state, modification, old);
            match place {
                Some(place) => self.write(state, place, Some(old), new),
                None => state.set(Cell::A, new),
            }
            return self.compute(state, then, new);
        }
        match (instruction.op, place) {
            (STA | STX | STY | SAX, Some(place)) => {
                let value = self.register(state, instruction.op);
                self.write(state, place, None, value);
            }
            (op, _) if place.is_some() || instruction.mode == Mode::Immediate => {
                let operand = self.operand(state, instruction, place);
                self.compute(state, op, operand);
            }
            (CLD, _) => self.set_decimal_flag(state, Bit::ZERO),
            (SED, _) => self.set_decimal_flag(state, Bit::ONE),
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
            Op::PHP => self.push_status(state),
            Op::BRK => {
                self.push_address(
                    state,
                    node,
                    (instruction.pc + 2).to_le_bytes().map(bits::byte),
                );
                self.push_status(state);
                state.set_flag(Cell::INTERRUPT, Bit::ONE);
            }
            Op::PLA => {
                let value = self.top_byte(state);
                state.stack.discard(1);
                load(state, Cell::A, value);
            }
            Op::PLP | Op::RTI => {
                let status @ [c, z, i, decimal, _, _, v, _] = self.top_byte(state);
                if instruction.modes.meets(Modes::DECIMAL) {
                    self.set_decimal_flag(state, decimal);
                } else if decimal != Bit::ZERO {
                    let decimal = self.ir.condition(decimal);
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
                load(state, Cell::X, self.ir.values.host_byte(pointer));
            }
            Op::TXS => {
                let pointer = self.cell(state, Cell::X);
                state.stack = Stack::at(self.ir.number(&pointer));
            }
            _ => {}
        }
    }

    fn push_status(&mut self, state: &mut State) {
        let [n, v, z, c] = [flag::NEGATIVE, flag::OVERFLOW, flag::ZERO, flag::CARRY]
            .map(|flag| self.flag(state, flag));
        let (i, d) = (
            self.cell(state, Cell::INTERRUPT)[0],
            self.decimal_flag(state),
        );
        self.push(state, [c, z, i, d, Bit::ONE, Bit::ONE, v, n]);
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

    /// The register that an operation stores, or combines with its operand.
    fn register(&mut self, state: &mut State, op: Op) -> Byte {
        match op {
            Op::STX | Op::CPX => self.cell(state, Cell::X),
            Op::STY | Op::CPY => self.cell(state, Cell::Y),
            Op::SAX | Op::SBX => {
                let [a, x] = [Cell::A, Cell::X].map(|cell| self.cell(state, cell));
                self.ir.values.logic(Logic::And, a, x)
            }
            _ => self.cell(state, Cell::A),
        }
    }

    fn transfer(&mut self, state: &mut State, from: Cell, plus: u8, to: Cell) {
        let value = self.cell(state, from);
        load(state, to, self.ir.values.offset(value, bits::byte(plus)));
    }

    /// The result of a shift, a rotation, INC or DEC.
    fn modified(&mut self, state: &mut State, op: Op, old: Byte) -> Byte {
        let rotates = matches!(op, Op::ROL | Op::ROR);
        let shifted_in = if rotates {
            self.flag(state, flag::CARRY)
        } else {
            Bit::ZERO
        };
        let mut new = old;
        match op {
            Op::INC => new = self.ir.values.offset(old, bits::byte(1)),
            Op::DEC => new = self.ir.values.offset(old, bits::byte(0xFF)),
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
        new
    }

    fn compute(&mut self, state: &mut State, op: Op, operand: Byte) {
        let loaded: &[Cell] = match op {
            Op::NOP => &[],
            Op::LDA => &[Cell::A],
            Op::LDX => &[Cell::X],
            Op::LDY => &[Cell::Y],
            Op::LAX => &[Cell::A, Cell::X],
            _ => return self.combine(state, op, operand),
        };
        loaded
            .iter()
            .for_each(|&register| load(state, register, operand));
    }

    fn combine(&mut self, state: &mut State, op: Op, operand: Byte) {
        let value = self.register(state, op);
        let logic = match op {
            Op::ADC | Op::SBC => return self.add_with_carry(state, op == Op::SBC, value, operand),
            Op::CMP | Op::CPX | Op::CPY | Op::SBX => {
                let difference = self.add(state, value, operand.map(|bit| !bit), Bit::ONE);
                if op == Op::SBX {
                    state.set(Cell::X, difference.result);
                }
                return;
            }
            Op::ORA => Logic::Or,
            Op::EOR => Logic::Xor,
            _ => Logic::And,
        };
        let mut result = self.ir.values.logic(logic, value, operand);
        match op {
            Op::BIT => {
                state.set(Cell::RESULT, result);
                state.set(Cell::SIGN, operand);
                return state.set_flag(Cell::OVERFLOW, operand[6]);
            }
            Op::ANC => state.set_flag(Cell::CARRY, result[7]),
            Op::ALR => result = self.modified(state, Op::LSR, result),
            _ => {}
        }
        load(state, Cell::A, result);
    }

    fn add_with_carry(&mut self, state: &mut State, subtracts: bool, a: Byte, operand: Byte) {
        let carry = self.flag(state, flag::CARRY);
        let sum = self.add(
            state,
            a,
            operand.map(|bit| bit.inverted_if(subtracts)),
            carry,
        );
        state.set(Cell::A, sum.result);
        state.set_flag(Cell::OVERFLOW, sum.overflow);
        if state.modes.meets(Modes::DECIMAL) {
            // Z is the binary sum's in either mode.
            let [result, [c, .., v, n]] = self.decimal_sum(subtracts, a, operand, carry);
            let is_decimal = self.decimal_flag(state);
            let values = &mut self.ir.values;
            let chosen = values.select(
                is_decimal,
                [&result[..], &[c]].concat(),
                [&sum.result[..], &[sum.carry]].concat(),
            );
            let [v, n] = [(v, sum.overflow), (n, sum.result[7])]
                .map(|(then, otherwise)| values.select(is_decimal, vec![then], vec![otherwise])[0]);
            state.set(Cell::A, std::array::from_fn(|bit| chosen[bit]));
            state.set_flag(Cell::CARRY, chosen[8]);
            state.set_flag(Cell::OVERFLOW, v);
            state.set(
                Cell::SIGN,
                std::array::from_fn(|bit| if bit == 7 { n } else { Bit::ZERO }),
            );
        }
    }

    /// Adds, and sets N, Z and C.
    fn add(&mut self, state: &mut State, left: Byte, right: Byte, carry: Bit) -> Sum {
        let sum = self.ir.values.add(left, right, carry);
        if let Some((narrow, wide)) = sum.replaces {
            let result_bits = self.ir.values.width(narrow) - 1;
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
