//! Which registers and flags are about to be overwritten unread, and so needn't be worked out.

use super::graph::{Edge, Flow, Graph, Node};
use crate::cpu::fast::cell::RegisterSet;

/// A register is dead only if every path overwrites it within this many instructions, without a chance
/// to pause. So even when translated code stops with one stale, it is right again before anyone can look.
pub(super) const LOOKAHEAD: usize = 20;

/// For each node, the registers that must be right when it starts.
pub(super) fn analyse(graph: &Graph) -> Vec<RegisterSet> {
    let effects: Vec<_> = graph
        .nodes
        .iter()
        .map(|node| (node.instruction.reads(), node.instruction.writes()))
        .collect();
    let mut live = vec![RegisterSet::ALL; graph.nodes.len()];
    for _ in 0..LOOKAHEAD {
        let before = |(node, &(reads, writes)): (&Node, &(RegisterSet, RegisterSet))| {
            // Code in RAM may turn out to be other code.
            if node.instruction.in_rom && node.variant.is_none() {
                after(node, &live).without(writes).with(reads)
            } else {
                RegisterSet::ALL
            }
        };
        live = graph.nodes.iter().zip(&effects).map(before).collect();
    }
    live
}

fn after(node: &Node, live: &[RegisterSet]) -> RegisterSet {
    let along = |edge: Edge| edge.node().map_or(RegisterSet::ALL, |next| live[next]);
    match node.flow {
        _ if node.instruction.may_reach_device() => RegisterSet::ALL,
        Flow::Next(edge) => along(edge),
        Flow::Branch {
            taken, not_taken, ..
        } => along(taken).with(along(not_taken)),
        Flow::Computed(_) => RegisterSet::ALL,
    }
}
