//! Does at once what many passes of a waiting loop would: their cycles, and their steps of its counter.
//!
//! The last pass always runs as usual, so the flags and every other register come out as they would.

use super::Emitter;
use super::bits::{self, Bit};
use super::state::State;
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::code::{Operation, Operator, Relation, Value};
use crate::cpu::fast::plan::{Counter, NodeId, Until, Wait};
use crate::cpu::flag;
use crate::cpu::opcodes::branch_condition;

impl Emitter<'_> {
    /// Skips passes of the loop that can be skipped at `node`, if any. A device is asked when it is read.
    pub(super) fn skip_passes(&mut self, state: &mut State, node: NodeId) {
        let Some(wait) = self.plan.waits.get(&node) else {
            return;
        };
        self.verify_all(state, node, wait.nodes.clone());
        match wait.until {
            Until::Counted(counter) => self.count_down(state, wait, counter),
            Until::Interrupted(is_taken) => self.idle(state, wait, is_taken),
            Until::Timed(..) => {}
        }
    }

    /// The passes, from the one at hand, after which the counter still won't be zero.
    pub(super) fn passes_left(&mut self, state: &mut State, counter: Counter) -> Value {
        let value = self.cell(state, counter.cell);
        let left = if counter.goes_up {
            value.map(|bit| !bit)
        } else {
            self.ir.values.offset(value, bits::byte(0xFF))
        };
        self.ir.number(&left)
    }

    /// Takes the effect of fewer than 256 passes.
    pub(super) fn take_passes(
        &mut self,
        state: &mut State,
        period: i64,
        counter: Counter,
        passes: Value,
    ) {
        self.spend_passes(state, period, passes);
        let (value, passes) = (
            self.cell(state, counter.cell),
            self.ir.values.host_byte(passes),
        );
        let goes_down = !counter.goes_up;
        let step = passes.map(|bit| bit.inverted_if(goes_down));
        let sum = self
            .ir
            .values
            .add(value, step, Bit::ZERO.inverted_if(goes_down));
        state.set(counter.cell, sum.result);
    }

    fn spend_passes(&mut self, state: &mut State, period: i64, passes: Value) {
        let cycles = self.ir.times(passes, period);
        state.budget = self
            .ir
            .code
            .binary(Operator::Subtract, state.budget, cycles);
    }

    /// All the passes but the last, if the budget has room for them.
    fn count_down(&mut self, state: &mut State, wait: &Wait, counter: Counter) {
        let (mut passes, none) = (self.passes_left(state, counter), self.ir.code.constant(0));
        if counter.cell == Cell::A {
            // A borrow, now or in the first pass, would make it count by two.
            let value = self.cell(state, Cell::A);
            for borrows in [
                !self.flag(state, flag::CARRY),
                self.ir.values.is_zero(value),
            ] {
                passes = self.ir.select(borrows, none, passes);
            }
        }
        let cycles = self.ir.times(passes, wait.period);
        let needed = self.ir.plus(cycles, state.spent);
        let fits = self
            .ir
            .compare_values(state.budget, Relation::NotLess, needed);
        let passes = self
            .ir
            .code
            .add(Operation::Select([fits.value, passes, none]));
        self.take_passes(state, wait.period, counter, passes);
    }

    /// Spends over half of the budget, if the closing node is about to go round again.
    fn idle(&mut self, state: &mut State, wait: &Wait, is_taken: bool) {
        let closing = self.plan.graph[wait.nodes[0]].instruction;
        let repeats = if closing.is_branch() {
            let (tested, when_set) = branch_condition(closing.bytes[0]);
            self.flag(state, tested).inverted_if(when_set != is_taken)
        } else {
            Bit::ONE
        };
        let (left, none) = (
            self.ir.plus(state.budget, -state.spent),
            self.ir.code.constant(0),
        );
        let has_room = self.ir.compare(left, Relation::Greater, 0);
        let left = self
            .ir
            .code
            .add(Operation::Select([has_room.value, left, none]));
        let shift = wait.period.cast_unsigned().next_power_of_two().ilog2();
        let passes = self
            .ir
            .code
            .with_constant(Operator::ShiftRight, left, shift.into());
        let passes = self.ir.select(repeats, passes, none);
        self.spend_passes(state, wait.period, passes);
    }
}
