//! What is known of the 6502 at one point in the emitted code, and moving it to and from memory.

use std::collections::BTreeMap;

use super::Emitter;
use super::bits::{self, Bit, Byte};
use super::joins::stays_held;
use super::stack::Stack;
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::code::{Block, Value};
use crate::cpu::fast::plan::NodeId;
use crate::cpu::flag;
use crate::cpu::modes::Modes;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Held {
    pub value: Byte,
    /// Its home doesn't have this value yet.
    pub dirty: bool,
}

/// An exit that later tests can share, for as long as nothing is stored: the reference core then does
/// the instructions between again. Exits are most of the code, and so of the time that translation takes.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub block: Block,
    /// The emitter's count of effects, and the state's `run_length`, when it was made.
    pub effects: usize,
    pub run_length: usize,
}

#[derive(Clone)]
pub(super) struct State {
    /// A cell that is absent has its value at home, or is dead.
    pub cells: BTreeMap<Cell, Held>,
    pub stack: Stack,
    /// The cycles left are `budget - spent`: known costs pile up in `spent` without any code.
    pub budget: Value,
    pub spent: i64,
    /// The modes that may hold.
    pub modes: Modes,
    /// Nodes in RAM whose bytes have been checked since anything could have changed them.
    pub verified: Vec<NodeId>,
    /// Nodes since the last join block.
    pub run_length: usize,
    pub last_exit: Option<Exit>,
}

impl State {
    pub fn new(stack_pointer: Value, budget: Value, spent: i64, modes: Modes) -> Self {
        Self {
            cells: BTreeMap::new(),
            stack: Stack::at(stack_pointer),
            budget,
            spent,
            modes,
            verified: Vec::new(),
            run_length: 0,
            last_exit: None,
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
    pub(super) fn cell(&mut self, state: &mut State, cell: Cell) -> Byte {
        let from_home = || {
            let byte = self.load_byte(self.in_block(cell.home()));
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
            flag::ZERO => self.ir.values.is_zero(value),
            flag::NEGATIVE => value[7],
            _ => value[0],
        }
    }

    /// Stores the chosen cells that are dirty.
    pub(super) fn flush(&mut self, state: &mut State, chosen: impl Fn(Cell) -> bool) {
        for (&cell, held) in &mut state.cells {
            if held.dirty && chosen(cell) {
                self.store_bits(self.in_block(cell.home()), &held.value[..cell.width()]);
                held.dirty = false;
            }
        }
    }

    /// Before paths part at `node`, stores once what each of them would have to.
    pub(super) fn flush_shared(&mut self, state: &mut State, node: NodeId) {
        let (live, packed) = (self.plan.live[node], self.packing_loop(node));
        self.flush(state, |cell| {
            live.contains(cell) && !stays_held(packed, cell)
        });
    }

    /// Makes `budget` the cycles left, plus `spent`.
    pub(super) fn rebase_budget(&mut self, state: &mut State, spent: i64) {
        state.budget = self.ir.plus(state.budget, spent - state.spent);
        state.spent = spent;
    }
}
