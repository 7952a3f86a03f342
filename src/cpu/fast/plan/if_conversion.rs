//! Short unpredictable branches, where running both sides costs less than the host's wrong guesses.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::graph::{Flow, Graph, IfConversion, Node, NodeId};
use crate::cpu::address_set::AddressSet;
use crate::cpu::fast::instruction::{Instruction, Op};

pub(super) const MAX_NODES: usize = 32;
/// A direction taken less often than this stays a real branch.
const RARE: f32 = 0.06;
/// A mispredicted branch costs about as much as this many needless instructions.
const MISPREDICTION_COST: f32 = 80.0;

pub(super) fn mark(graph: &mut Graph, assumed: &AddressSet) {
    for node in 0..graph.nodes.len() {
        graph.nodes[node].if_conversion = conversion_at(graph, node, assumed);
    }
}

fn conversion_at(graph: &Graph, branch: NodeId, assumed: &AddressSet) -> Option<IfConversion> {
    minority_share(&graph[branch]).filter(|&share| share >= RARE)?;
    // Paths may only go forwards, so address order puts each node after those that lead to it.
    let mut frontier = BTreeSet::from([(graph[branch].instruction.pc, branch)]);
    let (mut nodes, mut early_returns, mut mispredictions) = (Vec::new(), Vec::new(), 0.0);
    while let Some((pc, id)) = frontier.pop_first() {
        let node = &graph[id];
        let is_return = node.instruction.op == Op::RTS;
        if frontier.is_empty() && id != branch && (is_return || early_returns.is_empty()) {
            let stands_in = early_returns
                .iter()
                .all(|&early| are_alike(&graph[early], node, &graph[branch]));
            return (stands_in && mispredictions * MISPREDICTION_COST >= nodes.len() as f32)
                .then_some(IfConversion {
                    nodes,
                    join: id,
                    early_returns,
                });
        }
        if is_return {
            early_returns.push(id);
            continue;
        }
        let changes_modes = node.instruction.modes != graph[branch].instruction.modes;
        if nodes.len() == MAX_NODES || changes_modes || !can_run_needlessly(node, assumed) {
            return None;
        }
        nodes.push(id);
        mispredictions +=
            minority_share(node).unwrap_or(0.0) * (node.weight / graph[branch].weight).min(1.0);
        for (edge, _) in node.edges().filter(|&(_, share)| share >= RARE) {
            let next = edge
                .node()
                .filter(|&next| graph[next].instruction.pc > pc)?;
            frontier.insert((graph[next].instruction.pc, next));
        }
        // A rare direction may stay inside too, but not by going backwards.
        if node.successors().any(|next| nodes[1..].contains(&next)) {
            return None;
        }
    }
    None
}

/// Whether two nodes are returns that lead to the same places, with nothing more to test than at the branch.
fn are_alike(early: &Node, late: &Node, branch: &Node) -> bool {
    let is_plain = |node: &Node| {
        let Instruction {
            op, modes, in_rom, ..
        } = node.instruction;
        (op, modes, in_rom, node.variant)
            == (
                Op::RTS,
                branch.instruction.modes,
                branch.instruction.in_rom,
                None,
            )
    };
    is_plain(early)
        && is_plain(late)
        && early.is_paired == late.is_paired
        && early.successors().sorted().eq(late.successors().sorted())
}

fn minority_share(node: &Node) -> Option<f32> {
    match node.flow {
        Flow::Branch { taken_share, .. } => Some(taken_share.min(1.0 - taken_share)),
        _ => None,
    }
}

/// Whether its effects are all on cells, and so can be kept or dropped afterwards.
fn can_run_needlessly(node: &Node, assumed: &AddressSet) -> bool {
    let instruction = &node.instruction;
    let store_can_wait = instruction.cell().is_some() && !assumed.contains(instruction.operand());
    let is_plain = !instruction.uses_stack()
        && !instruction.has_varying_address()
        && !instruction.may_reach_device()
        && !matches!(instruction.op, Op::SED | Op::CLD)
        && !instruction.has_computed_target();
    is_plain && node.variant.is_none() && (!instruction.writes_memory() || store_can_wait)
}
