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

/// With this many exits waiting, the paths that could share them are emitted first, to save memory.
const MANY_EXITS: usize = 256;

/// Blocks to emit, by weight and then by number, each with its state and where it goes on from.
type Queue<T> = BTreeMap<(u64, Block), (State, T)>;

/// How an exit leaves a node to the reference core.
enum Stop {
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
    join_queue: Queue<NodeId>,
    side_paths: Queue<Edge>,
    exits: Vec<(Block, State, Stop)>,
}

/// The code of a `backend::Callable`.
pub(super) fn function(plan: &Plan, linkage: Linkage) -> Function {
    let (graph, mut ir) = (&plan.graph, Ir::new(plan.graph.nodes.len()));
    let mut emitter = Emitter {
        plan,
        linkage,
        effects: 0,
        gates: Gates::new(&mut ir.code),
        ir,
        joins: vec![None; graph.nodes.len()],
        join_queue: Queue::new(),
        side_paths: Queue::new(),
        exits: Vec::new(),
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
    /// A block's place in a queue. A weight of 0 means that it is cold.
    fn rank(&mut self, block: Block, weight: f32) -> (u64, Block) {
        self.ir.code.blocks[block].is_cold = weight == 0.0;
        (weight as u64, block)
    }

    /// Hottest first, so that hot paths get to set the terms at joins.
    fn emit_queued(&mut self) {
        loop {
            if self.side_paths.is_empty() {
                self.emit_exits();
            }
            let side_path = self.side_paths.last_entry().filter(|path| {
                self.exits.len() >= MANY_EXITS
                    || Some(path.key()) > self.join_queue.keys().next_back()
            });
            if let Some(((_, block), (state, edge))) = side_path.map(|path| path.remove_entry()) {
                self.ir.begin(block);
                self.follow(state, edge);
            } else if let Some(((_, block), (state, node))) = self.join_queue.pop_last() {
                self.ir.begin(block);
                self.run_from(state, node);
            } else {
                return;
            }
        }
    }

    /// Once no path can share them, the exits finish their trees, and what those held can be let go.
    fn emit_exits(&mut self) {
        while let Some((block, state, stop)) = self.exits.pop() {
            self.ir.begin(block);
            match stop {
                Stop::HandOver(node) => self.hand_over(state, node),
                Stop::Interrupt(node) => self.stop_before(state, node),
            }
        }
        self.ir.forget_trees();
    }
}
