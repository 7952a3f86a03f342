//! Where paths meet: which cells each passes on in host registers, and how they are packed.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::Emitter;
use super::bits;
use super::state::{Held, State};
use super::values::Source;
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::code::{Block, Hint, LANES};
use crate::cpu::fast::plan::{Loop, NodeId};
use crate::cpu::modes::Modes;

/// Each resident cell, in a host register of its own.
pub(super) const RESIDENT_WORDS: &[[Cell; 1]] = Cell::RESIDENT.as_chunks().0;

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
    fn words(&self, node: NodeId) -> SmallVec<[&'a [Cell]; LANES]> {
        let packed = self
            .packing_loop(node)
            .map_or(&[][..], |packed| &packed.words);
        let alone = RESIDENT_WORDS.iter().filter(|[cell]| {
            self.plan.live[node].contains(*cell) && !packed.iter().flatten().contains(cell)
        });
        let packed = packed.iter().map(Vec::as_slice);
        packed.chain(alone.map(|word| &word[..])).collect()
    }

    pub(super) fn jump_to_join(&mut self, state: State, node: NodeId) {
        self.jump_with_hint(state, node, Hint::None);
    }

    pub(super) fn jump_with_hint(&mut self, mut state: State, node: NodeId, hint: Hint) {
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
        self.flush_shared(&mut state, node);
        self.rebase_budget(&mut state, join.spent);
        let mut arguments: SmallVec<[_; LANES]> =
            smallvec![self.stack_pointer(&state.stack), state.budget];
        let mut bits = SmallVec::<[_; 64]>::new();
        for word in words {
            bits.clear();
            for &cell in word {
                bits.extend_from_slice(&self.cell(&mut state, cell)[..cell.width()]);
            }
            arguments.push(self.ir.number(&bits));
        }
        self.ir.code.jump(join.block, &arguments, hint);
    }

    /// Gives a block parameters for the stack pointer, the budget and the words. Returns the state that they make.
    pub(super) fn arrival(
        &mut self,
        block: Block,
        words: &[impl AsRef<[Cell]>],
        is_dirty: impl Fn(Cell) -> bool,
    ) -> State {
        let [stack_pointer, budget] =
            [1, 0].map(|lane| self.ir.code.add_parameter(block, Some(lane)));
        let mut state = State::new(stack_pointer, budget, 0, Modes::NONE);
        let mut other_lanes = 2 + Cell::RESIDENT.len()..;
        for word in words.iter().map(AsRef::as_ref) {
            let own = Cell::RESIDENT.iter().position(|&cell| *word == [cell]);
            let value = self.ir.code.add_parameter(
                block,
                own.map(|place| 2 + place).or_else(|| other_lanes.next()),
            );
            let source = self.ir.values.add_source(Source::Host(
                value,
                word.iter().map(|cell| cell.width()).sum(),
            ));
            for (index, &cell) in word.iter().enumerate() {
                let held = Held {
                    value: bits::slice(source, 8 * index, cell.width()),
                    dirty: is_dirty(cell),
                };
                state.cells.insert(cell, held);
            }
        }
        state
    }

    /// Makes a join block's block, and queues its code.
    fn open_join(&mut self, node: NodeId, words: &[&[Cell]], spent: i64) -> JoinBlock {
        let (block, packed) = (self.ir.code.new_block(), self.packing_loop(node));
        let mut state = self.arrival(block, words, |cell| stays_held(packed, cell));
        (state.spent, state.modes) = (spent, self.plan.graph.accepted_modes(node));
        state.verified = self.unchanging_loop(node);
        let rank = self.rank(block, self.plan.graph[node].weight);
        self.join_queue.insert(rank, (state, node));
        *self.joins[node].insert(JoinBlock { block, spent })
    }
}

/// Whether a cell passes from block to block without being stored, within a loop or outside all.
pub(super) fn stays_held(packed: Option<&Loop>, cell: Cell) -> bool {
    Cell::RESIDENT.contains(&cell) || packed.is_some_and(|packed| packed.written.contains(&cell))
}
