//! Code in RAM checks its own bytes as it runs, so a translation suits any machine at any time.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32};
use cranelift_codegen::ir::{Endianness, InstBuilder};
use itertools::Itertools;

use super::Emitter;
use super::state::{IN_BLOCK, State};
use crate::cpu::fast::plan::{Edge, Flow, NodeId};

/// Instructions checked together.
const MAX_RUN: usize = 12;

impl Emitter<'_> {
    /// Unless that is already known, checks that the node and the run after it are still in memory.
    /// If they aren't, the code tries the node's other variant, or leaves.
    pub(super) fn verify(&mut self, state: &mut State, node: NodeId) {
        let graph = &self.plan.graph;
        let mut run = match &graph[node].choice {
            Some(choice) => choice.nodes.clone(),
            None if graph[node].instruction.in_rom || state.verified.contains(&node) => return,
            None => std::iter::successors(Some(node), |&last| self.checked_with(last))
                .take(MAX_RUN)
                .collect(),
        };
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
        self.flush(state, |cell| {
            bytes
                .iter()
                .any(|&(address, _)| usize::from(address) == cell.home())
        });
        self.flush_shared(state, node);
        let mismatch = match graph[node].variant {
            Some(variant) => {
                self.side_path(state.clone(), Edge::To(variant), graph[variant].weight)
            }
            None => self.exit_path(state, node),
        };
        // No load spans a rewritten byte, which would make the host wait for the store.
        for stretch in bytes.chunk_by(|one, next| one.0 + 1 == next.0) {
            let (size, integer) = [(4, I32), (2, I16), (1, I8)]
                .into_iter()
                .find(|&(size, _)| size <= stretch.len())
                .unwrap_or((1, I8));
            for start in (0..stretch.len())
                .step_by(size)
                .map(|start| start.min(stretch.len() - size))
            {
                let expected = stretch[start..][..size]
                    .iter()
                    .rev()
                    .fold(0, |value, &(_, byte)| value << 8 | i64::from(byte));
                let flags = IN_BLOCK.with_endianness(Endianness::Little);
                let found = self.host.builder.ins().load(
                    integer,
                    flags,
                    self.memory,
                    i32::from(stretch[start].0),
                );
                let differs = self.host.compare(found, IntCC::NotEqual, expected);
                self.divert(differs, mismatch);
            }
        }
        state.verified.extend(run);
    }

    /// The node after `last`, if one check can serve both.
    fn checked_with(&self, last: NodeId) -> Option<NodeId> {
        let graph = &self.plan.graph;
        let instruction = graph[last].instruction;
        let is_harmless = !instruction.writes_memory()
            || instruction
                .fixed_address()
                .is_some_and(|to| !self.plan.assumed.contains(to));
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
            !self.plan.merges[next] && graph[next].instruction.pc == instruction.end()
        })?;
        (is_harmless && graph[last].variant.is_none() && graph[next].variant.is_none())
            .then_some(next)
    }
}
