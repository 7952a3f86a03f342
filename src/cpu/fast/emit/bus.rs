//! Accesses that may reach a device or switched memory, as calls from translated code.

use std::mem::offset_of;

use super::Emitter;
use super::address::Bounded;
use super::bits::{Bit, Byte};
use super::ir::Condition;
use super::state::State;
use crate::cpu::IO_START;
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::code::{Ending, Function, Hint, Operator, Relation, Value};
use crate::cpu::fast::instruction::Instruction;
use crate::cpu::fast::plan::NodeId;
use crate::cpu::memory::Block;
use crate::cpu::modes::Modes;

/// An operand that may have to be reached over the bus.
#[derive(Clone, Copy)]
pub(super) struct BusOperand {
    pub address: Bounded,
    /// It is never in the flat 64K.
    pub is_device: bool,
    /// The page to which an index was added, if that may be the soft switches'.
    pub base_page: Option<Byte>,
    pub instruction: Instruction,
    /// If it is read in a polling loop, the cycles of each pass.
    pub period: Option<i64>,
}

impl Emitter<'_> {
    /// Whether an address is one that can't now be read, or written, in the flat 64K.
    pub(super) fn in_window(&mut self, address: Value, writes: bool) -> Condition {
        let field = if writes {
            offset_of!(Block, write_window)
        } else {
            offset_of!(Block, read_window)
        };
        let (size, offset) = (
            self.load(self.in_block(field), 2),
            self.ir.plus(address, -i64::from(IO_START)),
        );
        self.ir.compare_values(offset, Relation::Below, size)
    }

    /// The cycles of the polling loop that a node begins, if any, once all that loop is known to be there.
    pub(super) fn polling_period(&mut self, state: &mut State, node: NodeId) -> Option<i64> {
        let graph = &self.plan.graph;
        let next = graph.polling_branch(node)?;
        self.verify_all(state, node, vec![next]);
        let branch = graph[next].instruction;
        Some(graph[node].instruction.cycles() + branch.cycles() + branch.taken_cycles())
    }

    pub(super) fn read_bus(&mut self, state: &mut State, operand: BusOperand) -> Byte {
        let value = self.either_way(
            state,
            operand,
            |emitter, state| {
                let writes_after = if operand.instruction.writes_memory() {
                    2
                } else {
                    0
                };
                emitter.call_bus(state, operand, writes_after, true, None)
            },
            |emitter| {
                let address = emitter.in_memory(operand.address, 0);
                emitter.load(address, 1)
            },
        );
        if operand.period.is_none() {
            return self.ir.values.host_byte(value);
        }
        let waited = self.ir.code.with_constant(Operator::ShiftRight, value, 8);
        state.budget = self
            .ir
            .code
            .binary(Operator::Subtract, state.budget, waited);
        let value = self.ir.masked(value, 0xFF);
        self.ir.values.host_byte(value)
    }

    /// An instruction that changes its operand writes the `old` value first.
    pub(super) fn write_bus(
        &mut self,
        state: &mut State,
        operand: BusOperand,
        old: Option<Byte>,
        value: Byte,
    ) {
        self.either_way(
            state,
            operand,
            |emitter, state| {
                if old.is_some() {
                    emitter.call_bus(state, operand, 1, false, old);
                }
                emitter.call_bus(state, operand, 0, old.is_none(), Some(value))
            },
            |emitter| {
                let address = emitter.in_memory(operand.address, 0);
                emitter.store_bits(address, &value);
                operand.address.value
            },
        );
    }

    /// Emits the long way round, and the short one too unless the operand is surely a device.
    fn either_way(
        &mut self,
        state: &mut State,
        operand: BusOperand,
        long: impl FnOnce(&mut Self, &State) -> Value,
        short: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        // A device may read or change any memory.
        self.flush(state, Cell::is_zero_page);
        state.cells.retain(|cell, _| !cell.is_zero_page());
        state.stack.forget();
        state.verified.clear();
        state.modes |= Modes::HIGH | Modes::PAUSING;
        if operand.is_device {
            return long(self, state);
        }
        let is_far = self.in_window(operand.address.value, operand.instruction.writes_memory());
        let [far, near, join] = [(); 3].map(|()| self.ir.child_block());
        self.ir.code.end(Ending::Branch(is_far.value, [far, near]));
        self.ir.begin(near);
        let value = short(self);
        self.ir.code.jump(join, &[value], Hint::None);
        self.ir.begin(far);
        let value = long(self, state);
        self.ir.code.jump(join, &[value], Hint::None);
        self.ir.begin(join);
        self.ir.code.add_parameter(join, None)
    }

    /// One access, with `cycles_after` more to come in its instruction. The first follows any dummy read.
    fn call_bus(
        &mut self,
        state: &State,
        operand: BusOperand,
        cycles_after: i64,
        is_first: bool,
        written: Option<Byte>,
    ) -> Value {
        let BusOperand {
            address,
            instruction,
            ..
        } = operand;
        let left = self.ir.plus(
            state.budget,
            cycles_after + 1 - instruction.cycles() - state.spent,
        );
        let dummy = operand
            .base_page
            .filter(|_| is_first)
            .map_or(address.value, |page| {
                // A write makes the dummy read even at its own address, so a 17th bit makes them differ.
                let always = Bit::ZERO.inverted_if(instruction.writes_memory());
                let page = self
                    .ir
                    .number(&[&[Bit::ZERO; 8][..], &page, &[always]].concat());
                let low = self.ir.masked(address.value, 0xFF);
                self.ir.code.binary(Operator::Or, page, low)
            });
        self.effects += 1;
        let calls = self.linkage.calls;
        let (callee, value) = match (written, operand.period) {
            (Some(value), _) => (calls.write, self.ir.number(&value)),
            (_, Some(period)) => (calls.poll, self.ir.code.constant(period)),
            _ => (calls.read, dummy),
        };
        let callee = self.ir.code.constant(callee as usize as i64);
        self.ir.code.call(
            callee,
            [Function::MEMORY, address.value, left, dummy, value],
        )
    }
}
