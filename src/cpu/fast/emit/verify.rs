//! Code in RAM checks its own bytes as it runs, so a translation suits any machine at any time.

use itertools::Itertools;

use super::Emitter;
use super::flow::SHARES_EXITS;
use super::state::State;
use crate::cpu::fast::code::{Operator, Relation};
use crate::cpu::fast::plan::{Flow, NodeId};

/// Instructions checked together.
const MAX_RUN: usize = 32;

impl Emitter<'_> {
    /// Unless that is already known, checks that the node and the run after it are still in memory.
    /// If they aren't, the code tries the node's other variant, or leaves.
    pub(super) fn verify(&mut self, state: &mut State, node: NodeId) {
        let graph = &self.plan.graph;
        let run = match &graph[node].if_conversion {
            Some(conversion) => conversion.assumed(),
            None if graph[node].instruction.in_rom || state.verified.contains(&node) => return,
            None => self.checked_together(node),
        };
        self.verify_all(state, node, run);
    }

    fn checked_together(&self, node: NodeId) -> Vec<NodeId> {
        std::iter::successors(Some(node), |&last| self.checked_with(last))
            .take(MAX_RUN)
            .collect()
    }

    /// If a loop in RAM begins at `head` and can't change code, its nodes: they need checking only on the way in.
    pub(super) fn unchanging_loop(&self, head: NodeId) -> Vec<NodeId> {
        let graph = &self.plan.graph;
        // Every loop looks at the budget where it begins.
        if graph[head].instruction.in_rom
            || graph[head].variant.is_some()
            || !self.plan.checks_budget[head]
        {
            return Vec::new();
        }
        let mut run = self.checked_together(head);
        let closing = run
            .iter()
            .rposition(|&node| graph[node].successors().contains(&head));
        run.truncate(closing.map_or(0, |last| last + 1));
        run
    }

    /// Checks those of the nodes that aren't known to be there, before `node` starts.
    pub(super) fn verify_all(&mut self, state: &mut State, node: NodeId, mut run: Vec<NodeId>) {
        let graph = &self.plan.graph;
        run.retain(|id| !graph[*id].instruction.in_rom && !state.verified.contains(id));
        let bytes = run
            .iter()
            .flat_map(|&id| graph[id].instruction.assumed_bytes())
            .sorted()
            .dedup()
            .collect_vec();
        if bytes.is_empty() {
            return;
        }
        let bytes = self.rounded_up(bytes);
        self.flush(state, |cell| {
            bytes
                .iter()
                .any(|&(address, _)| usize::from(address) == cell.home())
        });

        let mismatch = match graph[node].variant {
            Some(variant) => self.variant_path(state, node, variant),
            None => self.exit_path(state, node),
        };
        let mut differences = None;
        // No load spans a rewritten byte, which would make the host wait for the store.
        for mut stretch in bytes.chunk_by(are_adjacent) {
            let whole = stretch;
            while !stretch.is_empty() {
                // The last load may go over bytes that have been checked already.
                let size = stretch
                    .len()
                    .next_power_of_two()
                    .min(8)
                    .min(1 << whole.len().ilog2());
                let part = stretch.get(..size).unwrap_or(&whole[whole.len() - size..]);
                let expected = part
                    .iter()
                    .rfold(0, |value, &(_, byte)| value << 8 | i64::from(byte));
                let found = self.load(self.in_block(part[0].0.into()), size);
                if SHARES_EXITS {
                    let differs = self.ir.compare(found, Relation::NotEqual, expected);
                    self.divert(differs, mismatch);
                } else {
                    let code = &mut self.ir.code;
                    let here = code.with_constant(Operator::Xor, found, expected);
                    differences = Some(
                        differences.map_or(here, |before| code.binary(Operator::Or, before, here)),
                    );
                }
                stretch = &stretch[size.min(stretch.len())..];
            }
        }
        if let Some(differences) = differences {
            let differs = self.ir.compare(differences, Relation::NotEqual, 0);
            self.divert(differs, mismatch);
        }
        state.verified.extend(run);
    }

    /// Takes in the code that follows, where one load can then check the last stretch.
    fn rounded_up(&self, mut bytes: Vec<(u16, u8)>) -> Vec<(u16, u8)> {
        let stretch = bytes.chunk_by(are_adjacent).next_back().unwrap_or_default();
        if let [.., (last, _)] = *stretch
            && stretch.len() < 8
        {
            let wanted = (1..=stretch.len().next_power_of_two() - stretch.len()).map(|distance| {
                let address = last.checked_add(distance as u16)?;
                Some((address, *self.plan.code.get(&address)?))
            });
            bytes.extend(wanted.collect::<Option<Vec<_>>>().unwrap_or_default());
        }
        bytes
    }

    /// The node after `last`, if one check can serve both.
    fn checked_with(&self, last: NodeId) -> Option<NodeId> {
        let graph = &self.plan.graph;
        let instruction = graph[last].instruction;
        let is_harmless = instruction
            .stores_to()
            .is_none_or(|addresses| !self.plan.assumed.meets(addresses));
        let next = match graph[last].flow {
            Flow::Next(next) => next,
            Flow::Branch {
                not_taken,
                taken_share,
                ..
            } if taken_share < 0.5 => not_taken,
            _ => return None,
        };
        let next = next.node().filter(|&next| {
            !self.plan.joins[next] && graph[next].instruction.pc == instruction.end()
        })?;
        (is_harmless && graph[last].variant.is_none() && graph[next].variant.is_none())
            .then_some(next)
    }
}

fn are_adjacent(one: &(u16, u8), next: &(u16, u8)) -> bool {
    one.0 + 1 == next.0
}
