//! Transfers of control: branches, returns, and leaving the translation.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, TrapCode, Value};

use super::access::Place;
use super::bits::{self, Bit};
use super::host::Condition;
use super::state::{IN_BLOCK, State};
use super::{Emitter, Task};
use crate::cpu::IO_START;
use crate::cpu::fast::cell::{PC_HOME, STACK_POINTER_HOME};
use crate::cpu::fast::instruction::{Mode, Op};
use crate::cpu::fast::plan::{Edge, Flow, NodeId};
use crate::cpu::registers::branch_condition;

/// A path with less than this share of a branch is laid out with the cold code.
const COLD_SHARE: f32 = 0.1;
/// Recorded arithmetic is emitted recursively, so a very long run is emitted in stages.
const MAX_RUN: usize = 256;

impl Emitter<'_> {
    /// Emits from an edge to the end of its path.
    pub(super) fn follow(&mut self, state: State, edge: Edge) {
        if let Some((state, node)) = self.cross(state, edge) {
            self.run_from(state, node);
        }
    }

    /// Finishes the path, unless the edge leads to a node that only it leads to.
    fn cross(&mut self, state: State, edge: Edge) -> Option<(State, NodeId)> {
        match edge {
            Edge::To(node) if !self.plan.merges[node] => return Some((state, node)),
            Edge::To(node) => self.jump_to_merge(state, node),
            Edge::Exit(pc) => {
                let pc = self.host.integer(pc.into());
                self.leave(state, pc, self.look_up);
            }
        }
        None
    }

    pub(super) fn run_from(&mut self, mut state: State, mut node: NodeId) {
        loop {
            let Some((after, edge)) = self.node(state, node) else {
                return;
            };
            let Some(next) = self.cross(after, edge) else {
                return;
            };
            (state, node) = next;
            state.run_length += 1;
            if state.run_length > MAX_RUN {
                return self.jump_to_merge(state, node);
            }
        }
    }

    /// Emits one node, and gives the likeliest way on from it if the path doesn't end there.
    fn node(&mut self, mut state: State, id: NodeId) -> Option<(State, Edge)> {
        let node = &self.plan.graph[id];
        if self.plan.checks_budget[id] {
            self.rebase_budget(&mut state, 0);
            let used_up = self.host.compare(state.budget, IntCC::SignedLessThan, 0);
            self.exit_if(used_up, &mut state, id);
        }
        self.verify(&mut state, id);
        if let Some(choice) = &node.choice {
            let joined = self.choose(state, choice);
            if joined.is_none() {
                self.host.builder.ins().trap(TrapCode::unwrap_user(1));
            }
            return joined.map(|state| (state, Edge::To(choice.join)));
        }
        if let Flow::Computed(likely) = &node.flow {
            return self.computed_jump(state, id, likely);
        }
        if self.operate(&mut state, id).is_none() {
            self.hand_over(state, id);
            return None;
        }
        state.spent += node.instruction.cycles();
        Some(match node.flow {
            Flow::Next(edge) => (state, edge),
            _ => self.branch(state, id),
        })
    }

    /// A branch's two ways, the likelier last: each with the bit that says it is the way, and its state.
    pub(super) fn branch_ways(&mut self, mut state: State, id: NodeId) -> [(Edge, Bit, State); 2] {
        let node = &self.plan.graph[id];
        let (tested, when_set) = branch_condition(node.instruction.bytes[0]);
        let branches = self.flag(&mut state, tested).inverted_if(!when_set);
        let mut taken = state.clone();
        taken.spent += node.instruction.taken_cycles();
        if branches.constant().is_none() {
            taken.learn(tested, when_set);
            state.learn(tested, !when_set);
        }
        let edges = node.edges();
        let mut ways = [
            (edges[0].0, branches, taken),
            (edges[1].0, !branches, state),
        ];
        if edges[0].1 > edges[1].1 {
            ways.reverse();
        }
        ways
    }

    fn branch(&mut self, mut state: State, id: NodeId) -> (State, Edge) {
        let node = &self.plan.graph[id];
        if self
            .flag(&mut state, branch_condition(node.instruction.bytes[0]).0)
            .constant()
            .is_none()
        {
            self.flush_shared(&mut state, id);
        }
        let [(rarer, goes_there, there), (likelier, _, state)] = self.branch_ways(state, id);
        match goes_there.constant() {
            Some(true) => return (there, rarer),
            Some(false) => {}
            None => {
                let share = node
                    .edges()
                    .iter()
                    .fold(1.0, |least, edge| edge.1.min(least));
                let weight = if share < COLD_SHARE {
                    0.0
                } else {
                    node.weight * share
                };
                let (condition, path) = (
                    self.host.condition(goes_there),
                    self.side_path(there, rarer, weight),
                );
                self.divert(condition, path);
            }
        }
        (state, likelier)
    }

    /// A return or an indirect jump: compares with the likely destinations, then looks the address up.
    fn computed_jump(
        &mut self,
        mut state: State,
        id: NodeId,
        likely: &[(NodeId, f32)],
    ) -> Option<(State, Edge)> {
        let graph = &self.plan.graph;
        let instruction = graph[id].instruction;
        let returns = instruction.op == Op::RTS;
        let Some(address) = self.jump_address(&mut state, id) else {
            self.hand_over(state, id);
            return None;
        };
        let after = |mut state: State| {
            state.stack.discard(if returns { 2 } else { 0 });
            state.spent += instruction.cycles();
            state
        };
        let leads_to = |node: NodeId| graph[node].instruction.pc.wrapping_sub(returns.into());
        if let Some(&(node, _)) = likely
            .iter()
            .find(|(node, _)| bits::constant(&address) == Some(leads_to(*node).into()))
        {
            return Some((after(state), Edge::To(node)));
        }
        self.flush_shared(&mut state, id);
        let mut pc = self.host.number(&address);
        let mut remaining = 1.0;
        for &(node, share) in likely {
            let path = self.side_path(
                after(state.clone()),
                Edge::To(node),
                graph[id].weight * share,
            );
            let matches = self.host.compare(pc, IntCC::Equal, leads_to(node).into());
            remaining -= share;
            let rest = self.split(matches, path, share > remaining);
            if remaining < COLD_SHARE {
                self.host.builder.set_cold_block(rest);
            }
        }
        if returns {
            // A return reads the byte before its destination, and that could be a soft switch.
            let page = self.host.number(&address[8..]);
            let at_switches = self
                .host
                .compare(page, IntCC::Equal, (IO_START >> 8).into());
            self.exit_if(at_switches, &mut state, id);
            pc = self.host.plus(pc, 1);
            pc = self.host.masked(pc, 0xFFFF);
        }
        self.leave(after(state), pc, self.look_up);
        None
    }

    /// The address that a computed jump fetches, after the push if it is a call.
    fn jump_address(&mut self, state: &mut State, id: NodeId) -> Option<Vec<Bit>> {
        let instruction = &self.plan.graph[id].instruction;
        let bytes = match (instruction.op, instruction.mode) {
            (Op::RTS, _) => return Some(self.top_address(state, id)),
            (_, Mode::Absolute) => {
                self.operate(state, id)?;
                [1, 2].map(|index| self.operand_byte(state, instruction, index))
            }
            _ => {
                let [low, page] = instruction.fixed_address()?.to_le_bytes();
                [low, low.wrapping_add(1)]
                    .map(|low| self.read(state, Place::Fixed(u16::from_le_bytes([low, page]))))
            }
        };
        Some(bytes.concat())
    }

    /// Queues a path that leaves the current block. A weight of 0 means that it is cold.
    pub(super) fn side_path(&mut self, state: State, edge: Edge, weight: f32) -> Block {
        let block = self.host.child_block();
        self.queue(block, weight, state, Task::Follow(edge));
        block
    }

    /// Queues a path that leaves `node` to the reference core.
    pub(super) fn exit_path(&mut self, state: &State, node: NodeId) -> Block {
        let block = self.host.child_block();
        self.queue(block, 0.0, state.clone(), Task::HandOver(node));
        block
    }

    /// `state` must be as it was before `node`.
    pub(super) fn exit_if(&mut self, condition: Condition, state: &mut State, node: NodeId) {
        self.flush_shared(state, node);
        let exit = self.exit_path(state, node);
        self.divert(condition, exit);
    }

    /// Goes to `path` on the less likely condition, and else carries on.
    pub(super) fn divert(&mut self, condition: Condition, path: Block) {
        self.split(condition, path, false);
    }

    /// Goes to `path` on a condition, and else to a new block, which becomes current.
    fn split(&mut self, condition: Condition, path: Block, path_is_likelier: bool) -> Block {
        let rest = self.host.child_block();
        let (then, otherwise) = if condition.inverted {
            (rest, path)
        } else {
            (path, rest)
        };
        // Cranelift lays out the second of the two next.
        let (value, then, otherwise) = if (otherwise == path) == path_is_likelier {
            (condition.value, then, otherwise)
        } else {
            (self.host.negated(condition.value), otherwise, then)
        };
        let builder = &mut self.host.builder;
        builder.ins().brif(value, then, &[], otherwise, &[]);
        if builder
            .current_block()
            .is_some_and(|block| builder.func.layout.is_cold(block))
        {
            builder.set_cold_block(rest);
        }
        builder.switch_to_block(rest);
        rest
    }

    /// Leaves a node to the reference core.
    pub(super) fn hand_over(&mut self, mut state: State, node: NodeId) {
        let live = self.plan.live[node];
        state.cells.retain(|&cell, _| live.contains(cell));
        let pc = self
            .host
            .integer(self.plan.graph[node].instruction.pc.into());
        self.leave(state, pc, self.finish);
    }

    /// Sends everything home, and jumps to a block that takes the address and the budget.
    fn leave(&mut self, mut state: State, pc: Value, to: Block) {
        self.flush(&mut state, |_| true);
        self.rebase_budget(&mut state, 0);
        let stack_pointer = self.stack_pointer(&state.stack);
        self.host.builder.ins().istore8(
            IN_BLOCK,
            stack_pointer,
            self.memory,
            STACK_POINTER_HOME as i32,
        );
        self.host
            .builder
            .ins()
            .jump(to, &[pc, state.budget].map(BlockArg::Value));
    }

    pub(super) fn store_pc(&mut self, pc: Value) {
        self.host.builder.ins().istore16(
            IN_BLOCK.with_endianness(cranelift_codegen::ir::Endianness::Little),
            pc,
            self.memory,
            PC_HOME as i32,
        );
    }
}
