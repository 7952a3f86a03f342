//! The ways into the function and out of it, and from any address to its entry.

use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, JumpTableData, Value};

use super::Emitter;
use super::address::Bounded;
use super::bits;
use super::state::State;
use crate::cpu::fast::cell::{BUDGET_HOME, Cell, PC_HOME, STACK_POINTER_HOME};
use crate::cpu::fast::plan::NodeId;
use crate::cpu::fast::unit::REFUSED_SHIFT;
use crate::cpu::modes::Modes;

/// Each of these takes an address, the stack pointer, the budget and the resident cells.
#[derive(Clone, Copy)]
pub(super) struct Gates {
    /// Goes on if there is an entry for the address.
    pub look_up: Block,
    /// Sends everything home, and returns to the caller.
    pub finish: Block,
}

impl Emitter<'_> {
    /// Emits the function's beginning and the gates. Returns each entry's block, still empty, and its state.
    pub(super) fn emit_gates(&mut self, number: Value) -> Vec<(Block, State, NodeId)> {
        let dispatch = self.ir.builder.create_block();
        let [pc, stack_pointer, budget] = [(PC_HOME, 2), (STACK_POINTER_HOME, 1), (BUDGET_HOME, 8)]
            .map(|(home, size)| self.load(self.in_block(home), size));
        let mut state = State::new(stack_pointer, budget, 0, Modes::NONE);
        for cell in Cell::RESIDENT {
            self.cell(&mut state, cell);
        }
        self.pass(state, &[pc, number], dispatch);

        let ([pc], state) = self.open_gate(self.gates.look_up);
        let number = self.entry_number(pc, state.budget);
        self.pass(state, &[pc, number], dispatch);

        let ([pc, number], state) = self.open_gate(dispatch);
        let (graph, builder) = (&self.plan.graph, &mut self.ir.builder);
        let none = builder.create_block();
        let entry = |&node| {
            let mut state = state.clone();
            state.modes = graph.accepted_modes(node);
            (builder.create_block(), state, node)
        };
        let entries: Vec<_> = graph.entries.iter().map(entry).collect();
        let numbered = std::iter::once(none).chain(entries.iter().map(|entry| entry.0));
        let table: Vec<_> = numbered.map(|block| builder.func.dfg.block_call(block, &[])).collect();
        let table = builder.create_jump_table(JumpTableData::new(table[0], &table));
        let number = builder.ins().ireduce(I32, number);
        builder.ins().br_table(number, table);
        builder.switch_to_block(none);
        self.pass(state, &[pc], self.gates.finish);

        let ([pc], mut state) = self.open_gate(self.gates.finish);
        self.flush(&mut state, |_| true);
        let stack_pointer = self.stack_pointer(&state.stack);
        self.store(self.in_block(STACK_POINTER_HOME), 1, stack_pointer);
        self.store(self.in_block(PC_HOME), 2, pc);
        self.store(self.in_block(BUDGET_HOME), 8, state.budget);
        self.ir.builder.ins().return_(&[]);
        entries
    }

    fn open_gate<const N: usize>(&mut self, gate: Block) -> ([Value; N], State) {
        let mut spare_lanes = (0..13).rev();
        let leading = [(); N].map(|()| self.parameter(gate, spare_lanes.next()));
        let state = self.arrival(gate, &Cell::RESIDENT.map(|cell| vec![cell]), |_| true);
        self.ir.builder.switch_to_block(gate);
        (leading, state)
    }

    /// A refused mode or an overdrawn budget leaves a number that is no entry's.
    fn entry_number(&mut self, pc: Value, budget: Value) -> Value {
        let pc = Bounded {
            value: pc,
            least: 0,
            most: 0xFFFF,
        };
        let address = self.in_table(self.linkage.entries, pc);
        let (entry, modes) = (self.load(address, 4), self.load_modes());
        let builder = &mut self.ir.builder;
        let modes = builder.ins().ishl_imm_u(modes, i64::from(REFUSED_SHIFT));
        let kept = builder
            .ins()
            .bor_imm_u(modes, i64::from(Modes::INSIDE.0) << REFUSED_SHIFT | 0xFFFF);
        let overdrawn = builder.ins().sshr_imm_u(budget, 63);
        let entry = builder.ins().band(entry, kept);
        builder.ins().bor(entry, overdrawn)
    }

    /// Ends a path at a gate. A resident cell that the state lacks is dead.
    pub(super) fn pass(&mut self, mut state: State, leading: &[Value], gate: Block) {
        self.flush(&mut state, |cell| !Cell::RESIDENT.contains(&cell));
        self.rebase_budget(&mut state, 0);
        let mut arguments = leading.to_vec();
        arguments.extend([self.stack_pointer(&state.stack), state.budget]);
        for cell in Cell::RESIDENT {
            let value = state.cells.get(&cell).map_or(bits::byte(0), |held| held.value);
            arguments.push(self.ir.number(&value[..cell.width()]));
        }
        let arguments: Vec<_> = arguments.into_iter().map(BlockArg::Value).collect();
        self.ir.builder.ins().jump(gate, &arguments);
    }
}
