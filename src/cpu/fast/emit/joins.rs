//! Where paths meet: which cells each passes on in host registers, and how they are packed.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value};
use itertools::Itertools;

use super::Emitter;
use super::bits;
use super::state::{Held, State};
use super::values::Source;
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::plan::{Loop, NodeId};

#[derive(Clone, Copy)]
pub(super) struct JoinBlock {
    block: Block,
    /// The `spent` that every path must arrive with. It is that of the hottest, which so needs no code.
    spent: i64,
}

impl<'a> Emitter<'a> {
    pub(super) fn packing_loop(&self, node: NodeId) -> Option<&'a Loop> {
        self.plan.loop_of[node].map(|index| &self.plan.loops[index])
    }

    /// The cells in each host register at a join block, besides the stack pointer and the budget.
    fn words(&self, node: NodeId) -> Vec<Vec<Cell>> {
        let mut words = self
            .packing_loop(node)
            .map_or(Vec::new(), |packed| packed.words.clone());
        let alone = Cell::RESIDENT
            .into_iter()
            .filter(|&cell| self.plan.live[node].contains(cell));
        let alone = alone
            .filter(|cell| !words.iter().flatten().contains(cell))
            .collect_vec();
        words.extend(alone.into_iter().map(|cell| vec![cell]));
        words
    }

    fn arrives_dirty(&self, node: NodeId, cell: Cell) -> bool {
        Cell::RESIDENT.contains(&cell)
            || self
                .packing_loop(node)
                .is_some_and(|packed| packed.written.contains(&cell))
    }

    pub(super) fn jump_to_join(&mut self, mut state: State, node: NodeId) {
        let refused = state.modes.without(self.plan.graph.accepted_modes(node));
        self.require_modes(&mut state, refused, node, None);
        self.verify_all(&mut state, node, self.unchanging_loop(node));
        let words = self.words(node);
        let join = match self.joins[node] {
            Some(join) => join,
            None => self.open_join(
                node,
                &words,
                if self.plan.checks_budget[node] {
                    0
                } else {
                    state.spent
                },
            ),
        };
        let live = self.plan.live[node];
        let passed = state
            .cells
            .keys()
            .copied()
            .filter(|&cell| self.arrives_dirty(node, cell))
            .collect_vec();
        self.flush(&mut state, |cell| {
            live.contains(cell) && !passed.contains(&cell)
        });
        self.rebase_budget(&mut state, join.spent);
        let mut arguments = vec![self.stack_pointer(&state.stack), state.budget];
        for word in words {
            let bits = word
                .into_iter()
                .flat_map(|cell| self.cell(&mut state, cell).into_iter().take(cell.width()))
                .collect_vec();
            arguments.push(self.ir.number(&bits));
        }
        self.ir.builder.ins().jump(
            join.block,
            &arguments.into_iter().map(BlockArg::Value).collect_vec(),
        );
    }

    fn parameter(&mut self, block: Block, lane: usize) -> Value {
        let value = self.ir.builder.append_block_param(block, I64);
        self.lanes[value] = Some(lane as u8);
        value
    }

    /// Makes a join block's block, and queues its code.
    fn open_join(&mut self, node: NodeId, words: &[Vec<Cell>], spent: i64) -> JoinBlock {
        let block = self.ir.builder.create_block();
        let [stack_pointer, budget] = [1, 0].map(|lane| self.parameter(block, lane));
        let mut other_lanes = 2 + Cell::RESIDENT.len()..;
        let mut state = State::new(
            stack_pointer,
            budget,
            spent,
            self.plan.graph.accepted_modes(node),
        );
        state.verified = self.unchanging_loop(node);
        for word in words {
            let own = Cell::RESIDENT.iter().position(|&cell| *word == [cell]);
            let lane = own.map(|place| 2 + place).or_else(|| other_lanes.next());
            let value = self.parameter(block, lane.expect("the range has no end"));
            let source = self.ir.values.add_source(Source::Host(
                value,
                word.iter().map(|cell| cell.width()).sum(),
            ));
            for (index, &cell) in word.iter().enumerate() {
                let held = Held {
                    value: bits::slice(source, 8 * index, cell.width()),
                    dirty: self.arrives_dirty(node, cell),
                };
                state.cells.insert(cell, held);
            }
        }
        self.queue_node(block, state, node);
        *self.joins[node].insert(JoinBlock { block, spent })
    }
}
