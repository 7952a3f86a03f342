//! The control-flow graph. An instruction has a node for each copy that inlining or unrolling makes.

use std::ops::Index;

use crate::cpu::fast::instruction::Instruction;

pub(in crate::cpu::fast) type NodeId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cpu::fast) enum Edge {
    To(NodeId),
    /// Leaves the translation, for this address.
    Exit(u16),
}

impl Edge {
    pub fn node(self) -> Option<NodeId> {
        match self {
            Self::To(node) => Some(node),
            Self::Exit(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(in crate::cpu::fast) enum Flow {
    Next(Edge),
    Branch {
        taken: Edge,
        not_taken: Edge,
        taken_share: f32,
    },
    /// A return or an indirect jump: the destinations worth a comparison each, with their shares.
    Computed(Vec<(NodeId, f32)>),
}

/// An unpredictable branch and the nodes up to where its paths meet, to be run without branching.
#[derive(Clone, Debug)]
pub(in crate::cpu::fast) struct Choice {
    /// The branch first, and each node after all those that lead to it.
    pub nodes: Vec<NodeId>,
    pub join: NodeId,
}

#[derive(Clone, Debug)]
pub(in crate::cpu::fast) struct Node {
    pub instruction: Instruction,
    pub flow: Flow,
    /// Roughly how often it ran.
    pub weight: f32,
    /// For code in RAM, what else has been seen at its address.
    pub variant: Option<NodeId>,
    pub choice: Option<Choice>,
}

impl Node {
    /// Where its instruction leads, each with its share of the weight.
    pub fn edges(&self) -> Vec<(Edge, f32)> {
        match self.flow {
            Flow::Next(edge) => vec![(edge, 1.0)],
            Flow::Branch {
                taken,
                not_taken,
                taken_share,
            } => vec![(taken, taken_share), (not_taken, 1.0 - taken_share)],
            Flow::Computed(ref likely) => likely
                .iter()
                .map(|&(node, share)| (Edge::To(node), share))
                .collect(),
        }
    }

    pub fn successors(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.edges()
            .into_iter()
            .filter_map(|(edge, _)| edge.node())
            .chain(self.variant)
    }
}

#[derive(Default)]
pub(in crate::cpu::fast) struct Graph {
    pub nodes: Vec<Node>,
    /// The nodes at which the translation can be entered, hottest first.
    pub entries: Vec<NodeId>,
    /// Those that are at traps: only the caller may enter there, to carry on after one.
    pub resumptions: Vec<NodeId>,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

impl Graph {
    /// A node's successors, taking a choice as one step.
    pub fn emitted_successors(&self, node: NodeId) -> Vec<NodeId> {
        let Some(Choice { nodes, join }) = &self[node].choice else {
            return self[node].successors().collect();
        };
        let all = nodes.iter().flat_map(|&inside| self[inside].successors());
        all.filter(|next| next != join && !nodes[1..].contains(next))
            .chain([*join])
            .collect()
    }
}

/// The nodes that can be reached from `roots`, each after its successors except along a cycle.
pub(super) fn postorder(
    size: usize,
    roots: impl Iterator<Item = NodeId>,
    successors: impl Fn(NodeId) -> Vec<NodeId>,
) -> Vec<NodeId> {
    let (mut seen, mut order) = (vec![false; size], Vec::new());
    for root in roots {
        let mut path = vec![(None, vec![root])];
        while let Some((node, unvisited)) = path.last_mut() {
            match unvisited.pop() {
                Some(next) if !std::mem::replace(&mut seen[next], true) => {
                    path.push((Some(next), successors(next)))
                }
                Some(_) => {}
                None => {
                    order.extend(*node);
                    path.pop();
                }
            }
        }
    }
    order
}
