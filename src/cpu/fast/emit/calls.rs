//! Returns that aren't inlined, and calls that are paired with them.

use super::Emitter;
use super::state::State;
use crate::cpu::fast::cell::Cell;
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

    /// Ends a path with a return, which has pulled `address`. A paired one goes to the latest call's
    /// landing, unless that would have more to check than the address.
    pub(super) fn return_to(&mut self, mut state: State, address: Value, is_paired: bool) {
        let leading = [address, self.ir.code.constant(1)];
        if !is_paired {
            return self.pass(state, &leading, self.gates.look_up);
        }
        self.flush(&mut state, |cell| !Cell::RESIDENT.contains(&cell));
        self.rebase_budget(&mut state, 0);
        let aside = self.ir.child_block();
        let overdrawn = self.ir.compare(state.budget, Relation::Less, 0);
        self.divert(overdrawn, aside);
        let refused = state.modes.without(self.plan.landing_modes);
        if refused != Modes::NONE {
            let holds = self.in_modes(refused);
            self.divert(holds, aside);
        }
        self.pass_with_hint(state.clone(), &leading, self.gates.look_up, Hint::Return);
        self.look_up_from(aside, state, leading);
    }

    /// Fills in a landing. It may be reached by a return to anywhere.
    fn land(&mut self, landing: Block, entry: NodeId) {
        let (leading @ [address, _], state) = self.open_gate(landing);
        let expected = self.plan.graph[entry].instruction.pc.wrapping_sub(1);
        let is_elsewhere = self
            .ir
            .compare(address, Relation::NotEqual, expected.into());
        let aside = self.ir.child_block();
        self.divert(is_elsewhere, aside);
        self.enter(state.clone(), entry);
        self.look_up_from(aside, state, leading);
    }

    fn look_up_from(&mut self, aside: Block, state: State, leading: [Value; 2]) {
        self.ir.code.blocks[aside].is_cold = true;
        self.ir.begin(aside);
        self.pass(state, &leading, self.gates.look_up);
    }
}
