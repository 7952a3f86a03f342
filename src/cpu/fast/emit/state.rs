//! What is known of the 6502 at one point in the emitted code, and moving it to and from memory.

use std::collections::BTreeMap;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};

use super::Emitter;
use super::bits::{self, Bit, Byte};
use super::stack::Stack;
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::plan::NodeId;
use crate::cpu::flag;

/// Accesses can't fault, since every address is inside the memory block.
pub(super) const IN_BLOCK: MemFlagsData = MemFlagsData::new().with_notrap();

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Held {
    pub value: Byte,
    /// Its home doesn't have this value yet.
    pub dirty: bool,
}

#[derive(Clone)]
pub(super) struct State {
    /// A cell that is absent has its value at home, or is dead.
    pub cells: BTreeMap<Cell, Held>,
    pub stack: Stack,
    /// The cycles left are `budget - spent`: known costs pile up in `spent` without any code.
    pub budget: Value,
    pub spent: i64,
    /// Nodes in RAM whose bytes have been checked since anything could have changed them.
    pub verified: Vec<NodeId>,
    /// Nodes since the last merge.
    pub run_length: usize,
}

impl State {
    pub fn new(stack_pointer: Value, budget: Value, spent: i64) -> Self {
        Self {
            cells: BTreeMap::new(),
            stack: Stack::at(stack_pointer),
            budget,
            spent,
            verified: Vec::new(),
            run_length: 0,
        }
    }

    pub fn set(&mut self, cell: Cell, value: Byte) {
        self.cells.insert(cell, Held { value, dirty: true });
    }

    pub fn set_flag(&mut self, cell: Cell, value: Bit) {
        self.set(cell, value.as_byte());
    }

    /// Sets N and Z from a result.
    pub fn set_result(&mut self, value: Byte) {
        self.set(Cell::SIGN, value);
        self.set(Cell::RESULT, value);
    }

    /// Takes note of what a branch has found out about a flag.
    pub fn learn(&mut self, tested: u8, is_set: bool) {
        let value = match tested {
            flag::ZERO => u8::from(!is_set),
            flag::NEGATIVE => u8::from(is_set) << 7,
            _ => u8::from(is_set),
        };
        if let Some(held) = self.cells.get_mut(&Cell::of_flag(tested)) {
            held.value = bits::byte(value);
        }
    }
}

impl Emitter<'_> {
    /// The host address of an offset in the memory block.
    pub(super) fn in_block(&mut self, offset: Value) -> Value {
        self.host.builder.ins().iadd(self.memory, offset)
    }

    pub(super) fn load_byte(&mut self, base: Value, offset: i32) -> Byte {
        let value = self.host.builder.ins().uload8(I64, IN_BLOCK, base, offset);
        self.host.values.host_byte(value)
    }

    pub(super) fn store_byte(&mut self, value: &[Bit], base: Value, offset: i32) {
        let value = self.host.low_part(value);
        self.host
            .builder
            .ins()
            .istore8(IN_BLOCK, value, base, offset);
    }

    pub(super) fn cell(&mut self, state: &mut State, cell: Cell) -> Byte {
        let from_home = || {
            let byte = self.load_byte(self.memory, cell.home() as i32);
            Held {
                value: if cell.width() == 1 {
                    byte[0].as_byte()
                } else {
                    byte
                },
                dirty: false,
            }
        };
        state.cells.entry(cell).or_insert_with(from_home).value
    }

    /// A flag of the status register.
    pub(super) fn flag(&mut self, state: &mut State, tested: u8) -> Bit {
        let value = self.cell(state, Cell::of_flag(tested));
        match tested {
            flag::ZERO => self.host.values.is_zero(value),
            flag::NEGATIVE => value[7],
            _ => value[0],
        }
    }

    /// Stores the chosen cells that are dirty.
    pub(super) fn flush(&mut self, state: &mut State, chosen: impl Fn(Cell) -> bool) {
        for (&cell, held) in &mut state.cells {
            if held.dirty && chosen(cell) {
                self.store_byte(&held.value[..cell.width()], self.memory, cell.home() as i32);
                held.dirty = false;
            }
        }
    }

    /// Before paths part at `node`, stores once what each of them would have to.
    pub(super) fn flush_shared(&mut self, state: &mut State, node: NodeId) {
        let (live, packed) = (self.plan.live[node], self.packing_loop(node));
        let stays_held = |cell| {
            Cell::RESIDENT.contains(&cell)
                || packed.is_some_and(|packed| packed.written.contains(&cell))
        };
        self.flush(state, |cell| live.contains(cell) && !stays_held(cell));
    }

    /// Makes `budget` the cycles left, plus `spent`.
    pub(super) fn rebase_budget(&mut self, state: &mut State, spent: i64) {
        state.budget = self.host.plus(state.budget, spent - state.spent);
        state.spent = spent;
    }
}
