//! Accesses that may reach a device or switched memory, as calls from translated code.

use std::mem::offset_of;

use super::Emitter;
use super::address::Bounded;
use super::bits::{Bit, Byte};
use super::ir::Condition;
use super::state::State;
use crate::cpu::IO_START;
use crate::cpu::fast::calls::{Accessors, Call, ROW_SHIFT};
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::code::{Ending, Function, Hint, Operator, Relation, Value};
use crate::cpu::fast::instruction::{Instruction, Op};
use crate::cpu::fast::plan::{NodeId, Until, Wait};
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
    pub node: NodeId,
    pub instruction: Instruction,
    /// If it is read in a polling loop, that loop's terms, as `Calls::poll` takes them.
    pub polling: Option<i64>,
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

    /// The terms of the polling loop that a node begins, if any, once all that loop is known to be there.
    pub(super) fn polling_terms(&mut self, state: &mut State, node: NodeId) -> Option<i64> {
        let graph = &self.plan.graph;
        let next = graph.polling_branch(node)?;
        self.verify_all(state, node, vec![next]);
        let branch = graph[next].instruction;
        let period = graph[node].instruction.cycles() + branch.cycles() + branch.taken_cycles();
        Some(period | i64::from(branch.op == Op::BMI) << 8)
    }

    pub(super) fn read_bus(&mut self, state: &mut State, operand: BusOperand) -> Byte {
        self.outlast(state, operand);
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
        if operand.polling.is_none() {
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

    /// Skips the passes of a timing loop that the device says would all find the same.
    fn outlast(&mut self, state: &mut State, operand: BusOperand) {
        let Some(&Wait {
            until: Until::Timed(counter, top_bit),
            period,
            ..
        }) = self.plan.waits.get(&operand.node)
        else {
            return;
        };
        let passes = self.passes_left(state, counter);
        let terms = self.ir.plus(passes, period << 8 | i64::from(top_bit) << 16);
        let callee = self.callee(self.linkage.calls.outlast);
        let passes = self.call_with(callee, state, operand, (0, true), terms);
        self.take_passes(state, period, counter, passes);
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
        let calls = self.linkage.calls;
        let (callee, last) = match (written, operand.polling) {
            (Some(value), _) => (self.accessor(calls.write, operand), self.ir.number(&value)),
            (_, Some(terms)) => (
                self.accessor(calls.poll, operand),
                self.ir.code.constant(terms),
            ),
            _ => (self.accessor(calls.read, operand), self.ir.code.constant(0)),
        };
        self.call_with(callee, state, operand, (cycles_after, is_first), last)
    }

    pub(super) fn callee(&mut self, call: Call) -> Value {
        self.ir.code.constant(call as usize as i64)
    }

    fn accessor(&mut self, accessors: Accessors, operand: BusOperand) -> Value {
        if !operand.is_device {
            return self.callee(accessors.anywhere);
        }
        let Bounded { value, least, most } = operand.address;
        let [least, most] =
            [least, most].map(|address| (address - u32::from(IO_START)) >> ROW_SHIFT);
        if least == most {
            return self.callee(accessors.by_row[least as usize]);
        }
        let offset = self.ir.plus(value, -i64::from(IO_START));
        let value = self
            .ir
            .code
            .with_constant(Operator::ShiftRight, offset, ROW_SHIFT.into());
        let place = self.in_table(accessors.by_row, Bounded { value, least, most });
        self.load(place, size_of::<Call>())
    }

    fn call_with(
        &mut self,
        callee: Value,
        state: &State,
        operand: BusOperand,
        (cycles_after, is_first): (i64, bool),
        last: Value,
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
        self.ir
            .code
            .call(callee, [Function::MEMORY, address.value, left, dummy, last])
    }
}
