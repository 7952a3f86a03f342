//! Transfers of control: branches, returns, and leaving the translation.

use super::access::Place;
use super::bits::{self, Bit};
use super::ir::Condition;
use super::state::{Exit, State};
use super::{Emitter, Stop};
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::code::{Block, Ending, Operation, Relation};
use crate::cpu::fast::instruction::Op;
use crate::cpu::fast::plan::{Edge, Flow, NodeId};
use crate::cpu::modes::Modes;
use crate::cpu::opcodes::branch_condition;
use crate::cpu::{HIGH_START, IO_START};

/// A path with less than this share of a branch is laid out with the cold code.
const COLD_SHARE: f32 = 0.1;
/// Recorded arithmetic is emitted recursively, so a very long run is emitted in stages.
const MAX_RUN: usize = 256;
/// WebAssembly's engines are better off without joins.
pub(super) const SHARES_EXITS: bool = !cfg!(target_arch = "wasm32");
/// An exit is shared for this many nodes, during which the values that it needs take up registers.
const SHARED_EXIT_RUN: usize = if SHARES_EXITS { 6 } else { 0 };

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
            Edge::To(node) if !self.plan.joins[node] => return Some((state, node)),
            Edge::To(node) => self.jump_to_join(state, node),
            Edge::Exit(pc) => {
                let pc = self.ir.code.constant(pc.into());
                self.look_up(state, pc);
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
                return self.jump_to_join(state, node);
            }
        }
    }

    /// Emits one node, and gives the likeliest way on from it if the path doesn't end there.
    fn node(&mut self, mut state: State, id: NodeId) -> Option<(State, Edge)> {
        let node = &self.plan.graph[id];
        // Stopping for the budget leaves dead registers stale, so a pause or a switch comes first.
        let refused = state.modes.without(self.plan.graph.accepted_modes(id));
        self.require_modes(&mut state, refused, id, None);
        if self.plan.checks_budget[id] {
            self.rebase_budget(&mut state, 0);
            let used_up = self.ir.compare(state.budget, Relation::Less, 0);
            self.exit_if(used_up, &mut state, id);
        }
        let refused = state.modes.without(node.instruction.modes);
        self.require_modes(&mut state, refused, id, node.variant);
        self.verify(&mut state, id);
        self.skip_passes(&mut state, id);
        if let Some(conversion) = &node.if_conversion {
            let joined = self.if_convert(state, conversion);
            if joined.is_none() {
                self.ir.code.end(Ending::Trap);
            }
            return joined.map(|state| (state, Edge::To(conversion.join)));
        }
        if let Flow::Computed(likely) = &node.flow {
            return self.computed_jump(state, id, likely);
        }
        self.operate(&mut state, id);
        state.spent += node.instruction.cycles();
        Some(match node.flow {
            Flow::Next(Edge::To(callee)) if let Some(entry) = node.landing() => {
                self.call(state, callee, entry);
                return None;
            }
            Flow::Next(edge) => (state, edge),
            _ => self.branch(state, id),
        })
    }

    /// Goes to `variant`, or else stops before `node`, if any of the `refused` modes holds.
    pub(super) fn require_modes(
        &mut self,
        state: &mut State,
        refused: Modes,
        node: NodeId,
        variant: Option<NodeId>,
    ) {
        if refused == Modes::NONE {
            return;
        }
        let path = match variant {
            Some(variant) => self.variant_path(state, node, variant),
            None => self.shared_exit(state, node, Stop::Interrupt(node)),
        };
        let holds = self.in_modes(refused);
        self.divert(holds, path);
        state.modes = state.modes.without(refused);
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
        let edges: Vec<_> = node.edges().collect();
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
                let share = node.edges().fold(1.0, |least, edge| edge.1.min(least));
                let weight = if share < COLD_SHARE {
                    0.0
                } else {
                    node.weight * share
                };
                let (condition, path) = (
                    self.ir.condition(goes_there),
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
        let address = self.jump_address(&mut state, id);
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
        let pc = self.ir.number(&address);
        // What every destination will be passed is worked out once, and not on each path.
        for (&cell, held) in &state.cells {
            let is_passed = |&(node, _): &(NodeId, f32)| {
                self.plan.joins[node] && self.plan.live[node].contains(cell)
            };
            if held.dirty
                && likely.len() > 1
                && Cell::RESIDENT.contains(&cell)
                && likely.iter().all(is_passed)
            {
                self.ir.number(&held.value[..cell.width()]);
            }
        }
        let mut remaining = 1.0;
        for &(node, share) in likely {
            let path = self.side_path(
                after(state.clone()),
                Edge::To(node),
                graph[id].weight * share,
            );
            let matches = self.ir.compare(pc, Relation::Equal, leads_to(node).into());
            remaining -= share;
            let rest = self.split(matches, path, share > remaining);
            if remaining < COLD_SHARE {
                self.ir.code.blocks[rest].is_cold = true;
            }
        }
        if instruction.op == Op::JMP {
            self.exit_if_astray(&mut state, id, &address);
        }
        if returns {
            self.return_to(after(state), pc, graph[id].is_paired);
        } else {
            self.look_up(after(state), pc);
        }
        None
    }

    /// The address that a computed jump fetches. Only a JMP and a return can still be left undone after it.
    fn jump_address(&mut self, state: &mut State, id: NodeId) -> Vec<Bit> {
        let instruction = &self.plan.graph[id].instruction;
        let address = match (instruction.op, instruction.vector()) {
            (Op::RTS, _) => return self.top_address(state, id),
            (Op::RTI, _) => {
                self.operate(state, id);
                let pull = |()| {
                    let byte = self.top_byte(state);
                    state.stack.discard(1);
                    byte
                };
                return [(); 2].map(pull).concat();
            }
            (_, Some(vector)) => {
                let [low, page] = vector.to_le_bytes();
                [low, low.wrapping_add(1)]
                    .map(|low| self.read(state, Place::Fixed(u16::from_le_bytes([low, page]))))
                    .concat()
            }
            _ => [1, 2]
                .map(|index| self.operand_byte(state, instruction, index))
                .concat(),
        };
        if instruction.op == Op::JSR {
            self.exit_if_astray(state, id, &address);
        }
        self.operate(state, id);
        address
    }

    /// Leaves an unforeseen jump from RAM into the ROM to the reference core, which may have to report it.
    fn exit_if_astray(&mut self, state: &mut State, id: NodeId, target: &[Bit]) {
        if self.plan.graph[id].instruction.pc < IO_START && state.modes.meets(Modes::HIGH_ROM) {
            let (shows_rom, target) = (self.in_modes(Modes::HIGH_ROM), self.ir.number(target));
            let elsewhere = self.ir.code.constant(0);
            let in_rom = self
                .ir
                .code
                .add(Operation::Select([shows_rom.value, target, elsewhere]));
            let lands = self
                .ir
                .compare(in_rom, Relation::NotBelow, HIGH_START.into());
            self.exit_if(lands, state, id);
        }
    }

    /// Queues a path that leaves the current block. A weight of 0 means that it is cold.
    pub(super) fn side_path(&mut self, state: State, edge: Edge, weight: f32) -> Block {
        let block = self.ir.child_block();
        let rank = self.rank(block, weight);
        self.side_paths.insert(rank, (state, edge));
        block
    }

    /// A path that leaves `node` to the reference core. `state` must be as it was before `node`.
    pub(super) fn exit_path(&mut self, state: &mut State, node: NodeId) -> Block {
        self.shared_exit(state, node, Stop::HandOver(node))
    }

    fn shared_exit(&mut self, state: &mut State, node: NodeId, stop: Stop) -> Block {
        let serves = |exit: &Exit| {
            exit.effects == self.effects && state.run_length < exit.run_length + SHARED_EXIT_RUN
        };
        if let Some(exit) = state.last_exit.filter(serves) {
            return exit.block;
        }
        self.flush_shared(state, node);
        let block = self.ir.child_block();
        self.ir.code.blocks[block].is_cold = true;
        self.exits.push((block, state.clone(), stop));
        state.last_exit = Some(Exit {
            block,
            effects: self.effects,
            run_length: state.run_length,
        });
        block
    }

    pub(super) fn exit_if(&mut self, condition: Condition, state: &mut State, node: NodeId) {
        let exit = self.exit_path(state, node);
        self.divert(condition, exit);
    }

    /// A path to what else has been seen at a node's address.
    pub(super) fn variant_path(
        &mut self,
        state: &mut State,
        node: NodeId,
        variant: NodeId,
    ) -> Block {
        self.flush_shared(state, node);
        self.side_path(
            state.clone(),
            Edge::To(variant),
            self.plan.graph[variant].weight,
        )
    }

    /// Goes to `path` on the less likely condition, and else carries on.
    pub(super) fn divert(&mut self, condition: Condition, path: Block) {
        self.split(condition, path, false);
    }

    /// Goes to `path` on a condition, and else to a new block, which becomes current.
    fn split(&mut self, condition: Condition, path: Block, path_is_likelier: bool) -> Block {
        let rest = self.ir.child_block();
        let (then, otherwise) = if condition.inverted {
            (rest, path)
        } else {
            (path, rest)
        };
        // The likelier must be second.
        let (value, then, otherwise) = if (otherwise == path) == path_is_likelier {
            (condition.value, then, otherwise)
        } else {
            (self.ir.negated(condition.value), otherwise, then)
        };
        let code = &mut self.ir.code;
        code.end(Ending::Branch(value, [then, otherwise]));
        code.blocks[rest].is_cold = code.blocks[code.current()].is_cold;
        self.ir.begin(rest);
        rest
    }

    /// Leaves a node to the reference core.
    pub(super) fn hand_over(&mut self, mut state: State, node: NodeId) {
        let live = self.plan.live[node];
        state.cells.retain(|&cell, _| live.contains(cell));
        self.stop_before(state, node);
    }

    /// Returns to the caller, with no register left stale.
    pub(super) fn stop_before(&mut self, state: State, node: NodeId) {
        let pc = self
            .ir
            .code
            .constant(self.plan.graph[node].instruction.pc.into());
        self.pass(state, &[pc], self.gates.finish);
    }
}
