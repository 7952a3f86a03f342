//! From a plan to one Cranelift function.
//!
//! Each path is executed symbolically, from one join block to the next: `state` holds what is known of
//! the registers and page zero, as `bits` of recorded `values`, and `ir` emits only what is needed.

mod access;
mod address;
mod bits;
mod bus;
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

use std::collections::BTreeMap;

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, Block, BlockCall, Function, SigRef, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use super::backend::Linkage;
use super::plan::{Edge, NodeId, Plan};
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
    call_signature: Option<SigRef>,
    /// The stores and calls emitted so far.
    effects: usize,
    ir: Ir<'a>,
    gates: Gates,
    joins: Vec<Option<JoinBlock>>,
    lanes: Lanes,
    /// Blocks to emit, by weight and then by number.
    queue: BTreeMap<(u64, Block), (State, Task)>,
}

/// For each parameter of a join block, a number below 13. Those with one number tend to carry the same value.
pub(super) type Lanes = SecondaryMap<Value, Option<u8>>;

/// Fills in a `backend::Function`. `for_cranelift` shapes it for Cranelift's register allocator.
pub(super) fn function(
    plan: &Plan,
    linkage: Linkage,
    function: &mut Function,
    target: TargetFrontendConfig,
    for_cranelift: bool,
) -> Lanes {
    function.signature.params = vec![AbiParam::new(I64); 2];
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let [start, look_up, finish] = [(); 3].map(|()| builder.create_block());
    let [block, entry] = [(); 2].map(|()| builder.append_block_param(start, I64));
    builder.switch_to_block(start);
    let mut emitter = Emitter {
        plan,
        linkage,
        call_signature: None,
        effects: 0,
        ir: Ir::new(builder, block, for_cranelift),
        gates: Gates { look_up, finish },
        joins: vec![None; plan.graph.nodes.len()],
        lanes: Lanes::new(),
        queue: BTreeMap::new(),
    };
    for (block, state, node) in emitter.emit_gates(entry) {
        // Laid out among the hot code, it would cut the paths that fall into its join block.
        emitter.ir.builder.set_cold_block(block);
        emitter.ir.builder.switch_to_block(block);
        emitter.jump_to_join(state, node);
        emitter.emit_queued();
    }
    emitter.ir.builder.seal_all_blocks();
    emitter.ir.builder.finalize(target);
    emitter.lanes
}

impl Emitter<'_> {
    /// A weight of 0 means that the block is cold.
    fn queue(&mut self, block: Block, weight: f32, state: State, task: Task) {
        if weight == 0.0 {
            self.ir.builder.set_cold_block(block);
        }
        self.queue.insert((weight as u64, block), (state, task));
    }

    fn queue_node(&mut self, block: Block, state: State, node: NodeId) {
        self.queue(block, self.plan.graph[node].weight, state, Task::Node(node));
    }

    /// Hottest first, so that hot paths get to set the terms at joins.
    fn emit_queued(&mut self) {
        while let Some(((_, block), (state, task))) = self.queue.pop_last() {
            self.ir.builder.switch_to_block(block);
            match task {
                Task::Node(node) => self.run_from(state, node),
                Task::Follow(edge) => self.follow(state, edge),
                Task::HandOver(node) => self.hand_over(state, node),
                Task::Interrupt(node) => self.stop_before(state, node),
            }
        }
    }
}

/// Where a block may lead.
pub(super) fn exits(function: &Function, block: Block) -> &[BlockCall] {
    let dfg = &function.dfg;
    let last = function
        .layout
        .last_inst(block)
        .expect("a block has an end");
    dfg.insts[last].branch_destination(&dfg.jump_tables, &dfg.exception_tables)
}
