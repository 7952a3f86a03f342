//! Which subroutines return as the host's do. It predicts that exactly, however many the callers are.
//!
//! Only the latest call's return address is kept, so only subroutines that make no calls are paired.

use std::collections::{BTreeMap, BTreeSet};

use super::graph::{Edge, Flow, Graph, Link, NodeId};

/// With fewer callers, comparing with each is quicker.
const MIN_CALLERS: usize = 8;
/// With fewer calls in all, the host learns where each return leads from the branches before it.
const MIN_CALLS: usize = 500;
const MAX_SIZE: usize = 300;
/// The paired calls must account for this share of a subroutine's returns.
const MIN_SHARE: f32 = 0.5;

pub(super) fn mark(graph: &mut Graph) {
    let mut callers = BTreeMap::<NodeId, Vec<NodeId>>::new();
    for (id, node) in graph.nodes.iter().enumerate() {
        if let (Link::Call { .. }, Flow::Next(Edge::To(callee))) = (node.link, &node.flow) {
            callers.entry(*callee).or_default().push(id);
        }
    }
    if callers.values().map(Vec::len).sum::<usize>() < MIN_CALLS {
        return;
    }
    let weight =
        |graph: &Graph, nodes: &[NodeId]| nodes.iter().map(|&node| graph[node].weight).sum::<f32>();
    for (callee, calls) in callers {
        if calls.len() >= MIN_CALLERS
            && let Some(returns) = returns_of_leaf(graph, callee)
            && weight(graph, &calls) >= MIN_SHARE * weight(graph, &returns)
        {
            for &node in calls.iter().chain(&returns) {
                graph.nodes[node].is_paired = true;
            }
            for node in returns {
                graph.nodes[node].flow = Flow::Computed(Vec::new());
            }
        }
    }
}

fn returns_of_leaf(graph: &Graph, start: NodeId) -> Option<Vec<NodeId>> {
    let (mut seen, mut pending, mut returns) = (BTreeSet::new(), vec![start], Vec::new());
    while let Some(id) = pending.pop() {
        match graph[id].link {
            _ if !seen.insert(id) => {}
            _ if seen.len() > MAX_SIZE => return None,
            Link::Call { .. } => return None,
            Link::Return => returns.push(id),
            Link::None => pending.extend(graph[id].successors()),
        }
    }
    Some(returns)
}
