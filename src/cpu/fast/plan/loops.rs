//! Loops that count or do multi-byte arithmetic, and so gain from holding each number whole in a host register.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::graph::{self, Graph, NodeId};
use super::words;
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::instruction::Op;

/// Packing and unpacking on the way in and out costs about as much as this many carries save.
const ENTRY_COST: f32 = 8.0;
/// An indexed read might be of a packed byte, so they must all be stored first.
const INDEXED_READ_COST: f32 = 8.0;

pub(in crate::cpu::fast) struct Loop {
    /// The cells that share each host register, least significant first.
    pub words: Vec<Vec<Cell>>,
    /// Those of them that the loop changes.
    pub written: BTreeSet<Cell>,
}

/// The loops, and each node's place among them.
pub(super) fn find(graph: &Graph) -> (Vec<Loop>, Vec<Option<usize>>) {
    let mut arriving = vec![Vec::new(); graph.nodes.len()];
    for (id, node) in graph.nodes.iter().enumerate() {
        for (edge, share) in node.edges() {
            edge.node()
                .into_iter()
                .for_each(|next| arriving[next].push((id, node.weight * share)));
        }
    }
    let (mut loops, mut loop_of) = (Vec::new(), vec![None; graph.nodes.len()]);
    for members in components(graph, &arriving)
        .into_iter()
        .filter(|members| members.len() > 1)
    {
        let arrivals = members.iter().flat_map(|&member| &arriving[member]);
        let entered: f32 = arrivals
            .filter(|(from, _)| !members.contains(from))
            .map(|(_, weight)| weight)
            .sum();
        let nodes = members
            .iter()
            .map(|&member| &graph[member])
            .sorted_by_key(|node| node.instruction.pc)
            .collect_vec();
        let indexed: f32 = nodes
            .iter()
            .filter(|node| node.instruction.may_reach_any_cell())
            .map(|node| node.weight)
            .sum();
        let (mut words, carries) = words::infer(&nodes);
        if words.is_empty() || carries < entered * ENTRY_COST + indexed * INDEXED_READ_COST {
            continue;
        }
        let instructions = || nodes.iter().map(|node| node.instruction);
        let mut written: BTreeSet<_> = instructions()
            .filter(|one| one.writes_memory())
            .filter_map(|one| one.cell())
            .collect();
        if instructions().any(|one| one.writes().contains(Cell::OVERFLOW)) {
            words.push(vec![Cell::OVERFLOW]);
            written.insert(Cell::OVERFLOW);
        }
        written.retain(|cell| words.iter().flatten().contains(cell));
        members
            .iter()
            .for_each(|&member| loop_of[member] = Some(loops.len()));
        loops.push(Loop { words, written });
    }
    (loops, loop_of)
}

/// The strongly connected components, by Kosaraju's method, of the nodes that can be in such a loop.
fn components(graph: &Graph, arriving: &[Vec<(NodeId, f32)>]) -> Vec<BTreeSet<NodeId>> {
    let size = graph.nodes.len();
    let eligible = |id: &NodeId| {
        let instruction = graph[*id].instruction;
        let stores_anywhere = instruction.writes_memory() && instruction.may_reach_any_cell();
        instruction.op != Op::JSR
            && !instruction.has_computed_target()
            && !stores_anywhere
            && !instruction.uses_bus()
    };
    let order = graph::postorder(size, (0..size).filter(eligible), |id| {
        graph[id].successors().filter(eligible).collect()
    });
    let mut placed = vec![false; size];
    let mut component_of = |root: NodeId| {
        let (mut members, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut placed[id], true) {
                members.insert(id);
                pending.extend(arriving[id].iter().map(|&(from, _)| from).filter(eligible));
            }
        }
        members
    };
    order.into_iter().rev().map(&mut component_of).collect()
}
