//! From a plan to one function.
//!
//! Each path is executed symbolically, from one join block to the next: `state` holds what is known of
//! the registers and page zero, as `bits` of recorded `values`, and `ir` emits only what is needed.

mod access;
mod address;
mod bits;
mod bus;
mod calls;
mod flow;
mod gates;
mod if_conversion;
mod ir;
mod joins;
mod modes;
mod operations;
mod stack;
mod state;
mod values;
mod verify;
mod waits;

use std::collections::BTreeMap;

use super::backend::Linkage;
use super::plan::{Edge, NodeId, Plan};
use crate::cpu::fast::code::{Block, Function};
use gates::Gates;
use ir::Ir;
use joins::JoinBlock;
use state::State;

/// What to emit in a block that is waiting its turn.
enum Task {
    Node(NodeId),
    Follow(Edge),
    HandOver(NodeId),
    /// The same, where what runs next may be other code, or nothing.
    Interrupt(NodeId),
}

struct Emitter<'a> {
    plan: &'a Plan,
    linkage: Linkage<'a>,
    /// The stores and calls emitted so far.
    effects: usize,
    ir: Ir,
    gates: Gates,
    joins: Vec<Option<JoinBlock>>,
    /// Blocks to emit, by weight and then by number.
    queue: BTreeMap<(u64, Block), (State, Task)>,
}

/// The code of a `backend::Callable`.
pub(super) fn function(plan: &Plan, linkage: Linkage) -> Function {
    let (graph, mut ir) = (&plan.graph, Ir::new());
    let mut emitter = Emitter {
        plan,
        linkage,
        effects: 0,
        gates: Gates::new(&mut ir.code),
        ir,
        joins: vec![None; graph.nodes.len()],
        queue: BTreeMap::new(),
    };
    let (entering, blocks) = emitter.emit_gates();
    for (block, &node) in blocks.into_iter().zip(&graph.entries) {
        // Laid out among the hot code, it would cut the paths that fall into its join block.
        emitter.ir.code.blocks[block].is_cold = true;
        emitter.ir.begin(block);
        emitter.enter(entering.clone(), node);
        emitter.emit_queued();
    }
    emitter.ir.code
}

impl Emitter<'_> {
    /// A weight of 0 means that the block is cold.
    fn queue(&mut self, block: Block, weight: f32, state: State, task: Task) {
        if weight == 0.0 {
            self.ir.code.blocks[block].is_cold = true;
        }
        self.queue.insert((weight as u64, block), (state, task));
    }

    fn queue_node(&mut self, block: Block, state: State, node: NodeId) {
        self.queue(block, self.plan.graph[node].weight, state, Task::Node(node));
    }

    /// Hottest first, so that hot paths get to set the terms at joins.
    fn emit_queued(&mut self) {
        while let Some(((_, block), (state, task))) = self.queue.pop_last() {
            self.ir.begin(block);
            match task {
                Task::Node(node) => self.run_from(state, node),
                Task::Follow(edge) => self.follow(state, edge),
                Task::HandOver(node) => self.hand_over(state, node),
                Task::Interrupt(node) => self.stop_before(state, node),
            }
        }
    }
}
