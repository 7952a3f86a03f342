//! From a plan to one Cranelift function.
//!
//! Each path is executed symbolically, from one merge to the next: `state` holds what is known of
//! the registers and page zero, as `bits` of recorded `values`, and `host` emits only what is needed.

mod access;
mod bits;
mod choice;
mod flow;
mod host;
mod merges;
mod operations;
mod stack;
mod state;
mod values;
mod verify;

use std::collections::BTreeMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, Function, InstBuilder, JumpTableData, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use super::cell::{PC_HOME, STACK_POINTER_HOME};
use super::plan::{Edge, NodeId, Plan};
use host::Host;
use merges::Merge;
use state::{IN_BLOCK, State};

/// What to emit in a block that is waiting its turn.
enum Task {
    Node(NodeId),
    Follow(Edge),
    HandOver(NodeId),
}

struct Emitter<'a> {
    plan: &'a Plan,
    rom: Option<&'a [u8; 0x10000]>,
    host: Host<'a>,
    /// The host address of the memory block.
    memory: Value,
    /// With everything at home, takes an address and the budget, and goes on there if it has an entry.
    look_up: Block,
    /// Takes the same, and returns to the caller.
    finish: Block,
    merges: Vec<Option<Merge>>,
    /// Blocks to emit, by weight and then by number.
    queue: BTreeMap<(u64, Block), (State, Task)>,
}

/// Fills in the function that `code` calls: its arguments are the memory block, the table of entries
/// and the budget.
pub(super) fn function(
    plan: &Plan,
    rom: Option<&[u8; 0x10000]>,
    function: &mut Function,
    target: TargetFrontendConfig,
) {
    function.signature.params = vec![AbiParam::new(I64); 3];
    function.signature.returns = vec![AbiParam::new(I64)];
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let [start, look_up, finish] = [(); 3].map(|()| builder.create_block());
    let [memory, entries, budget] = [(); 3].map(|()| builder.append_block_param(start, I64));
    builder.switch_to_block(start);
    let pc = builder.ins().uload16(I64, IN_BLOCK, memory, PC_HOME as i32);
    // The caller's entries are in the second table.
    let pc = builder.ins().iadd_imm_u(pc, 0x10000);
    builder
        .ins()
        .jump(look_up, &[pc, budget].map(BlockArg::Value));

    let merges = vec![None; plan.graph.nodes.len()];
    let mut emitter = Emitter {
        plan,
        rom,
        host: Host::new(builder),
        memory,
        look_up,
        finish,
        merges,
        queue: BTreeMap::new(),
    };
    emitter.emit_finish();
    for (block, budget, node) in emitter.emit_look_up(entries) {
        // Laid out among the hot code, it would cut the paths that fall into its merge.
        emitter.host.builder.set_cold_block(block);
        emitter.host.builder.switch_to_block(block);
        let stack_pointer =
            emitter
                .host
                .builder
                .ins()
                .uload8(I64, IN_BLOCK, memory, STACK_POINTER_HOME as i32);
        emitter.jump_to_merge(State::new(stack_pointer, budget, 0), node);
        emitter.emit_queued();
    }
    emitter.host.builder.seal_all_blocks();
    emitter.host.builder.finalize(target);
}

impl Emitter<'_> {
    fn begin_with_pc_and_budget(&mut self, block: Block) -> [Value; 2] {
        let parameters = [(); 2].map(|()| self.host.builder.append_block_param(block, I64));
        self.host.builder.switch_to_block(block);
        parameters
    }

    fn emit_finish(&mut self) {
        let [pc, budget] = self.begin_with_pc_and_budget(self.finish);
        self.store_pc(pc);
        self.host.builder.ins().return_(&[budget]);
    }

    /// Returns the block, still empty, through which each entry is reached, with the budget there.
    fn emit_look_up(&mut self, entries: Value) -> Vec<(Block, Value, NodeId)> {
        let [pc, budget] = self.begin_with_pc_and_budget(self.look_up);
        let used_up = self.host.compare(budget, IntCC::SignedLessThan, 0).value;
        let builder = &mut self.host.builder;
        let (in_budget, giving_up) = (builder.create_block(), [pc, budget].map(BlockArg::Value));
        builder
            .ins()
            .brif(used_up, self.finish, &giving_up, in_budget, &[]);
        builder.switch_to_block(in_budget);
        let offset = builder.ins().ishl_imm_u(pc, 1);
        let address = builder.ins().iadd(entries, offset);
        let number = builder.ins().uload16(I32, IN_BLOCK, address, 0);
        let blocks: Vec<_> = self
            .plan
            .graph
            .entries
            .iter()
            .map(|&node| (builder.create_block(), budget, node))
            .collect();
        let no_entry = builder.create_block();
        let numbered = std::iter::once(no_entry).chain(blocks.iter().map(|entry| entry.0));
        let table: Vec<_> = numbered
            .map(|block| builder.func.dfg.block_call(block, &[]))
            .collect();
        let table = builder.create_jump_table(JumpTableData::new(table[0], &table));
        builder.ins().br_table(number, table);
        builder.switch_to_block(no_entry);
        builder.ins().jump(self.finish, &giving_up);
        blocks
    }

    /// A weight of 0 means that the block is cold.
    fn queue(&mut self, block: Block, weight: f32, state: State, task: Task) {
        if weight == 0.0 {
            self.host.builder.set_cold_block(block);
        }
        self.queue.insert((weight as u64, block), (state, task));
    }

    fn queue_node(&mut self, block: Block, state: State, node: NodeId) {
        self.queue(block, self.plan.graph[node].weight, state, Task::Node(node));
    }

    /// Hottest first, so that hot paths get to set the terms at merges.
    fn emit_queued(&mut self) {
        while let Some(((_, block), (state, task))) = self.queue.pop_last() {
            self.host.builder.switch_to_block(block);
            match task {
                Task::Node(node) => self.run_from(state, node),
                Task::Follow(edge) => self.follow(state, edge),
                Task::HandOver(node) => self.hand_over(state, node),
            }
        }
    }
}
