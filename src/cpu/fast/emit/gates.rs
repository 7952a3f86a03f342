//! The ways into the function and out of it, and from any address to its entry.

use smallvec::SmallVec;

use super::Emitter;
use super::address::Bounded;
use super::bits;
use super::joins::RESIDENT_WORDS;
use super::state::State;
use crate::cpu::IO_START;
use crate::cpu::fast::cell::{BUDGET_HOME, Cell, PC_HOME, STACK_POINTER_HOME};
use crate::cpu::fast::code::{
    Block, Ending, Function, Hint, LANES, Operation, Operator, Relation, Value,
};
use crate::cpu::fast::plan::NodeId;
use crate::cpu::fast::unit::REFUSED_SHIFT;
use crate::cpu::modes::Modes;

/// Each takes an address, and ends with the stack pointer, the budget and the resident cells.
pub(super) struct Gates {
    /// Goes on if there is an entry for the address. It also takes 1 for a return, which goes to the next.
    pub look_up: Block,
    /// Sends everything home, and returns to the caller.
    pub finish: Block,
}

impl Gates {
    pub fn new(code: &mut Function) -> Self {
        Self {
            look_up: code.new_block(),
            finish: code.new_block(),
        }
    }
}

impl Emitter<'_> {
    /// Emits the function's beginning and the gates. Returns the entries' blocks, still empty, and the state in them.
    pub(super) fn emit_gates(&mut self) -> (State, Vec<Block>) {
        let [start, dispatch, none] = [(); 3].map(|()| self.ir.code.new_block());
        let number = self.ir.code.add_parameter(start, None);
        self.ir.begin(start);
        let [pc, stack_pointer, budget] = [(PC_HOME, 2), (STACK_POINTER_HOME, 1), (BUDGET_HOME, 8)]
            .map(|(home, size)| self.load(self.in_block(home), size));
        let mut state = State::new(stack_pointer, budget, 0, Modes::NONE);
        for cell in Cell::RESIDENT {
            self.cell(&mut state, cell);
        }
        let never = self.ir.code.constant(0);
        self.pass(state, &[pc, never, number], dispatch);

        let ([address, is_return], state) = self.open_gate(self.gates.look_up);
        let pc = self.ir.code.binary(Operator::Add, address, is_return);
        let pc = self.ir.masked(pc, 0xFFFF);
        let number = self.entry_number(pc, state.budget);
        self.pass(state, &[pc, is_return, number], dispatch);

        let ([pc, is_return, number], entering) = self.open_gate(dispatch);
        let entries: Vec<_> = self
            .plan
            .graph
            .entries
            .iter()
            .map(|_| self.ir.code.new_block())
            .collect();
        self.ir.code.end(Ending::Table(
            number,
            [&[none], &entries[..]].concat().into(),
        ));
        self.ir.begin(none);
        self.finish_return(entering.clone(), pc, is_return);

        let ([pc], mut state) = self.open_gate(self.gates.finish);
        self.flush(&mut state, |_| true);
        let stack_pointer = self.stack_pointer(&state.stack);
        self.store(self.in_block(STACK_POINTER_HOME), 1, stack_pointer);
        self.store(self.in_block(PC_HOME), 2, pc);
        self.store(self.in_block(BUDGET_HOME), 8, state.budget);
        self.ir.code.end(Ending::Return);
        (entering, entries)
    }

    /// A return ends by reading the byte before its destination. Where there is no entry, that may be a soft switch.
    fn finish_return(&mut self, state: State, pc: Value, is_return: Value) {
        let read = self.ir.plus(pc, -1);
        let read = self
            .ir
            .code
            .add(Operation::Select([is_return, read, is_return]));
        let offset = self.ir.plus(read, -i64::from(IO_START));
        let (at_switches, path) = (
            self.ir.compare(offset, Relation::Below, 0x100),
            self.ir.child_block(),
        );
        self.divert(at_switches, path);
        self.pass(state.clone(), &[pc], self.gates.finish);
        self.ir.code.blocks[path].is_cold = true;
        self.ir.begin(path);
        let (left, callee) = (
            self.ir.plus(state.budget, 1),
            self.callee(self.linkage.calls.read.anywhere),
        );
        self.ir
            .code
            .call(callee, [Function::MEMORY, read, left, read, read]);
        self.pass(state, &[pc], self.gates.finish);
    }

    pub(super) fn open_gate<const N: usize>(&mut self, gate: Block) -> ([Value; N], State) {
        self.ir.begin(gate);
        let mut spare_lanes = (0..LANES).rev();
        let leading = [(); N].map(|()| self.ir.code.add_parameter(gate, spare_lanes.next()));
        (leading, self.arrival(gate, RESIDENT_WORDS, |_| true))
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
        let code = &mut self.ir.code;
        let modes = code.with_constant(Operator::ShiftLeft, modes, i64::from(REFUSED_SHIFT));
        let kept = code.with_constant(
            Operator::Or,
            modes,
            i64::from(Modes::INSIDE.0) << REFUSED_SHIFT | 0xFFFF,
        );
        let overdrawn = code.with_constant(Operator::ShiftRightSigned, budget, 63);
        let entry = code.binary(Operator::And, entry, kept);
        code.binary(Operator::Or, entry, overdrawn)
    }

    pub(super) fn look_up(&mut self, state: State, pc: Value) {
        let is_return = self.ir.code.constant(0);
        self.pass(state, &[pc, is_return], self.gates.look_up);
    }

    /// Goes from a gate into the translation.
    pub(super) fn enter(&mut self, mut state: State, node: NodeId) {
        state.modes = self.plan.graph.accepted_modes(node);
        self.jump_to_join(state, node);
    }

    pub(super) fn pass(&mut self, state: State, leading: &[Value], gate: Block) {
        self.pass_with_hint(state, leading, gate, Hint::None);
    }

    /// Ends a path at a gate. A resident cell that the state lacks is dead.
    pub(super) fn pass_with_hint(
        &mut self,
        mut state: State,
        leading: &[Value],
        gate: Block,
        hint: Hint,
    ) {
        self.flush(&mut state, |cell| !Cell::RESIDENT.contains(&cell));
        self.rebase_budget(&mut state, 0);
        let mut arguments = SmallVec::<[_; LANES]>::from_slice(leading);
        arguments.extend([self.stack_pointer(&state.stack), state.budget]);
        for cell in Cell::RESIDENT {
            let value = state
                .cells
                .get(&cell)
                .map_or(bits::byte(0), |held| held.value);
            arguments.push(self.ir.number(&value[..cell.width()]));
        }
        self.ir.code.jump(gate, &arguments, hint);
    }
}
