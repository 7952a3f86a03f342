//! Returns that aren't inlined, and calls that are paired with them.

use super::Emitter;
use super::state::State;
use crate::cpu::fast::code::{Block, Hint, Relation, Value};
use crate::cpu::fast::plan::NodeId;
use crate::cpu::modes::Modes;

impl Emitter<'_> {
    /// A paired call, whose return is expected at `entry`.
    pub(super) fn call(&mut self, state: State, callee: NodeId, entry: NodeId) {
        let landing = self.ir.code.new_block();
        self.jump_with_hint(state, callee, Hint::Call(landing));
        self.land(landing, entry);
    }

    /// Ends a path with a return, which has pulled `address`.
    pub(super) fn return_to(&mut self, state: State, address: Value, is_paired: bool) {
        let gate = if is_paired {
            self.gates.paired_return
        } else {
            self.gates.look_up
        };
        let is_return = self.ir.code.constant(1);
        self.pass(state, &[address, is_return], gate);
    }

    pub(super) fn emit_paired_return(&mut self) {
        let graph = &self.plan.graph;
        let landings = graph.nodes.iter().filter_map(|node| node.landing());
        let refused = landings.fold(Modes::NONE, |refused, entry| {
            refused | Modes(!graph.accepted_modes(entry).0)
        });
        let (leading, state) = self.open_gate::<2>(self.gates.paired_return);
        let aside = self.ir.child_block();
        let (overdrawn, unusual) = (
            self.ir.compare(state.budget, Relation::Less, 0),
            refused.without(Modes::INSIDE),
        );
        self.divert(overdrawn, aside);
        let unusual = self.in_modes(unusual);
        self.divert(unusual, aside);
        self.pass_with_hint(state.clone(), &leading, self.gates.look_up, Hint::Return);
        self.ir.begin(aside);
        self.pass(state, &leading, self.gates.look_up);
    }

    /// Fills in a landing. It may be reached by a return to anywhere.
    fn land(&mut self, landing: Block, entry: NodeId) {
        let ([address, is_return], state) = self.open_gate(landing);
        let expected = self.plan.graph[entry].instruction.pc.wrapping_sub(1);
        let (is_elsewhere, aside) = (
            self.ir
                .compare(address, Relation::NotEqual, expected.into()),
            self.ir.child_block(),
        );
        self.divert(is_elsewhere, aside);
        self.enter(state.clone(), entry);
        self.ir.code.blocks[aside].is_cold = true;
        self.ir.begin(aside);
        self.pass(state, &[address, is_return], self.gates.look_up);
    }
}
