//! The control-flow graph. An instruction has a node for each copy that inlining or unrolling makes.

use std::ops::Index;

use crate::cpu::fast::instruction::{Instruction, Op};
use crate::cpu::modes::Modes;
use crate::cpu::stops::is_jump_to_high;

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
pub(in crate::cpu::fast) struct IfConversion {
    /// The branch first, and each node after all those that lead to it.
    pub nodes: Vec<NodeId>,
    pub join: NodeId,
    /// If the join is an RTS, others on the way, for which it stands in. Nothing can stop the processor
    /// between the branch and the return, so nobody can tell which of them ran.
    pub early_returns: Vec<NodeId>,
}

impl IfConversion {
    /// Where an edge from one of its nodes leads, unless it leaves them.
    pub fn within(&self, next: NodeId) -> Option<NodeId> {
        if next == self.join || self.early_returns.contains(&next) {
            return Some(self.join);
        }
        self.nodes[1..].contains(&next).then_some(next)
    }

    /// The nodes whose bytes it relies on.
    pub fn assumed(&self) -> Vec<NodeId> {
        let stand_in = self.early_returns.first().map(|_| self.join);
        [&self.nodes[..], &self.early_returns, stand_in.as_slice()].concat()
    }
}

/// A node's part in a call that isn't inlined.
#[derive(Clone, Copy, Debug)]
pub(in crate::cpu::fast) enum Link {
    None,
    Call { returns_to: NodeId },
    Return,
}

#[derive(Clone, Debug)]
pub(in crate::cpu::fast) struct Node {
    pub instruction: Instruction,
    pub flow: Flow,
    /// Roughly how often it will run.
    pub weight: f32,
    /// What else has been seen at its address, to try if it is not there now.
    pub variant: Option<NodeId>,
    pub if_conversion: Option<IfConversion>,
    pub link: Link,
    /// It is a call or a return that the host makes as its own.
    pub is_paired: bool,
}

impl Node {
    /// Where its instruction leads, each with its share of the weight.
    pub fn edges(&self) -> impl Iterator<Item = (Edge, f32)> {
        let (fixed, likely) = match self.flow {
            Flow::Next(edge) => ([Some((edge, 1.0)), None], &[][..]),
            Flow::Branch {
                taken,
                not_taken,
                taken_share,
            } => (
                [
                    Some((taken, taken_share)),
                    Some((not_taken, 1.0 - taken_share)),
                ],
                &[][..],
            ),
            Flow::Computed(ref likely) => ([None; 2], &likely[..]),
        };
        fixed
            .into_iter()
            .flatten()
            .chain(likely.iter().map(|&(node, share)| (Edge::To(node), share)))
    }

    /// Where it expects to be returned to, if it is a paired call.
    pub fn landing(&self) -> Option<NodeId> {
        match self.link {
            Link::Call { returns_to } if self.is_paired => Some(returns_to),
            _ => None,
        }
    }

    pub fn successors(&self) -> impl Iterator<Item = NodeId> {
        self.edges()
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
    pub inlined_calls: u64,
    pub unrolled_loops: u64,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

impl Graph {
    /// The modes in which a node or one of its variants may run.
    pub fn accepted_modes(&self, node: NodeId) -> Modes {
        let variants = std::iter::successors(Some(node), |&node| self[node].variant);
        variants.fold(Modes::NONE, |modes, node| {
            modes | self[node].instruction.modes
        })
    }

    /// If a node only reads a soft switch, and the next branches back to it until the top bit changes: that next.
    pub fn polling_branch(&self, node: NodeId) -> Option<NodeId> {
        let Node {
            instruction: read,
            flow: Flow::Next(Edge::To(next)),
            variant: None,
            ..
        } = self[node]
        else {
            return None;
        };
        let Node {
            instruction: branch,
            flow: Flow::Branch {
                taken: Edge::To(_), ..
            },
            variant: None,
            ..
        } = self[next]
        else {
            return None;
        };
        let closes = matches!(branch.op, Op::BPL | Op::BMI)
            && branch.branch_target() == read.pc
            && branch.in_rom == read.in_rom;
        (read.reads_switch() && closes).then_some(next)
    }

    /// The jumps from RAM that may land in the ROM with no test: from where, and to where.
    pub fn landings(&self) -> Vec<(u16, u16)> {
        let jumps = self.nodes.iter().filter(|node| {
            node.instruction.is_jump() && node.instruction.modes.meets(Modes::HIGH_ROM)
        });
        let ends = jumps.flat_map(|node| {
            node.edges().map(|(edge, _)| match edge {
                Edge::To(next) => (node.instruction.pc, self[next].instruction.pc),
                Edge::Exit(pc) => (node.instruction.pc, pc),
            })
        });
        ends.filter(|&(from, to)| is_jump_to_high(from, to))
            .collect()
    }

    /// A node's successors, taking an if-conversion as one step.
    pub fn emitted_successors(&self, node: NodeId) -> Vec<NodeId> {
        let Some(conversion) = &self[node].if_conversion else {
            return self[node].successors().collect();
        };
        let all = conversion
            .nodes
            .iter()
            .flat_map(|&inside| self[inside].successors());
        all.filter(|&next| conversion.within(next).is_none())
            .chain([conversion.join])
            .collect()
    }
}

/// The nodes that can be reached from `roots`, each after its successors except along a cycle.
pub(in crate::cpu::fast) fn postorder(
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
