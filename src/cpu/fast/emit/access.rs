//! Operands in memory: their addresses, the tests that keep devices out, and reading and writing them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::Emitter;
use super::bits::{self, Bit, Byte};
use super::state::State;
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::instruction::{Instruction, Mode};
use crate::cpu::fast::plan::NodeId;
use crate::cpu::{HIGH_START, IO_START};

const STACK_PAGE: u16 = 0x0100;
const STACK_END: u16 = 0x01FF;

/// Where an operand is. Never at a device.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Fixed(u16),
    /// At a host address, which stands for a 6502 address from `lowest` to `highest`.
    Varying {
        address: Value,
        lowest: u16,
        highest: u16,
    },
}

impl Emitter<'_> {
    /// The instruction's byte 1 or 2.
    pub(super) fn operand_byte(
        &mut self,
        state: &mut State,
        instruction: &Instruction,
        index: u16,
    ) -> Byte {
        if instruction.rewritten >> index & 1 == 0 {
            bits::byte(instruction.bytes[usize::from(index)])
        } else {
            self.read(state, Place::Fixed(instruction.pc + index))
        }
    }

    /// Where a node's memory operand is. If that may be a device, the code leaves for the reference core
    /// when it is; `None` if it certainly is.
    pub(super) fn place(&mut self, state: &mut State, node: NodeId) -> Option<Place> {
        let instruction = &self.plan.graph[node].instruction;
        let first = self.operand_byte(state, instruction, 1);
        let index = match instruction.mode {
            Mode::ZeroPageX | Mode::AbsoluteX | Mode::IndexedIndirectX => self.cell(state, Cell::X),
            Mode::ZeroPageY | Mode::AbsoluteY | Mode::IndirectIndexedY => self.cell(state, Cell::Y),
            _ => bits::byte(0),
        };
        let (base, index) = match instruction.mode {
            Mode::ZeroPage | Mode::ZeroPageX | Mode::ZeroPageY => {
                return Some(self.in_zero_page(first, index));
            }
            Mode::IndexedIndirectX => {
                let pointer = self.host.values.offset(first, index);
                (self.pointer(state, pointer), bits::byte(0))
            }
            Mode::IndirectIndexedY => (self.pointer(state, first), index),
            _ => ([first, self.operand_byte(state, instruction, 2)], index),
        };
        self.indexed(state, node, base, index)
    }

    fn in_zero_page(&mut self, base: Byte, index: Byte) -> Place {
        let address = self.host.values.offset(base, index);
        if let Some(address) = bits::constant(&address) {
            return Place::Fixed(address as u16);
        }
        let address = self.host.number(&address);
        Place::Varying {
            address: self.in_block(address),
            lowest: 0,
            highest: 0xFF,
        }
    }

    fn pointer(&mut self, state: &mut State, at: Byte) -> [Byte; 2] {
        [0, 1].map(|offset| {
            let place = self.in_zero_page(at, bits::byte(offset));
            self.read(state, place)
        })
    }

    fn indexed(
        &mut self,
        state: &mut State,
        node: NodeId,
        base: [Byte; 2],
        index: Byte,
    ) -> Option<Place> {
        let instruction = &self.plan.graph[node].instruction;
        let stores = instruction.writes_memory();
        let [(least_base, most_base), (least_index, most_index)] =
            [base.as_flattened(), &index].map(bounds);
        let (lowest, highest) = (least_base + least_index, most_base + most_index);
        let place = if lowest == highest {
            Some(lowest as u16)
                .filter(|&address| !instruction.reaches_device(address))
                .map(Place::Fixed)?
        } else {
            let mut address = self.host.number(base.as_flattened());
            if most_index > 0 {
                let index = self.host.number(&index);
                address = self.host.builder.ins().iadd(address, index);
            }
            let wraps = highest > 0xFFFF && !stores;
            if wraps {
                address = self.host.masked(address, 0xFFFF);
            }
            if highest >= IO_START.into() && (stores || lowest < HIGH_START.into()) {
                self.exit_if_device(state, node, address, stores);
            }
            let (lowest, highest) = (
                if wraps { 0 } else { lowest.min(0xFFFF) },
                highest.min(0xFFFF),
            );
            Place::Varying {
                address: self.in_block(address),
                lowest: lowest as u16,
                highest: highest as u16,
            }
        };
        if !stores && bounds(&base[0]).1 + most_index > 0xFF {
            let crosses_page = self.host.values.add(base[0], index, Bit::ZERO).carry;
            self.spend_if(state, crosses_page);
        }
        Some(place)
    }

    fn exit_if_device(&mut self, state: &mut State, node: NodeId, address: Value, stores: bool) {
        let at_device = if stores {
            self.host
                .compare(address, IntCC::UnsignedGreaterThanOrEqual, IO_START.into())
        } else {
            let into_window = self.host.plus(address, -i64::from(IO_START));
            self.host.compare(
                into_window,
                IntCC::UnsignedLessThan,
                (HIGH_START - IO_START).into(),
            )
        };
        self.exit_if(at_device, state, node);
    }

    fn spend_if(&mut self, state: &mut State, condition: Bit) {
        if let Some(known) = condition.constant() {
            state.spent += i64::from(known);
        } else {
            let cycle = self.host.number(&[condition]);
            state.budget = self.host.builder.ins().isub(state.budget, cycle);
        }
    }

    pub(super) fn read(&mut self, state: &mut State, place: Place) -> Byte {
        match (place, self.rom) {
            (Place::Fixed(address @ ..STACK_PAGE), _) => {
                self.cell(state, Cell::zero_page(address as u8))
            }
            (Place::Fixed(address @ HIGH_START..), Some(rom)) => {
                bits::byte(rom[usize::from(address)])
            }
            (Place::Fixed(address), _) => self.load_byte(self.memory, address.into()),
            (
                Place::Varying {
                    address, lowest, ..
                },
                _,
            ) => {
                self.flush(state, |cell| {
                    cell.is_zero_page() && cell.home() >= lowest.into()
                });
                self.load_byte(address, 0)
            }
        }
    }

    pub(super) fn write(&mut self, state: &mut State, place: Place, value: Byte) {
        let (lowest, highest) = match place {
            Place::Fixed(address @ ..STACK_PAGE) => {
                state.set(Cell::zero_page(address as u8), value);
                (address, address)
            }
            Place::Fixed(address) => {
                self.store_byte(&value, self.memory, address.into());
                (address, address)
            }
            Place::Varying {
                address,
                lowest,
                highest,
            } => {
                let may_be_hit = |cell: Cell| cell.is_zero_page() && cell.home() >= lowest.into();
                self.flush(state, may_be_hit);
                state.cells.retain(|&cell, _| !may_be_hit(cell));
                self.store_byte(&value, address, 0);
                (lowest, highest)
            }
        };
        if lowest <= STACK_END && highest >= STACK_PAGE {
            state.stack.forget();
        }
        if lowest != highest || self.plan.assumed.contains(lowest) {
            state.verified.clear();
        }
    }
}

/// The least and the greatest number that the bits could spell.
fn bounds(bits: &[Bit]) -> (u32, u32) {
    let spelt = |unknown| {
        bits.iter().rev().fold(0, |value, bit| {
            value << 1 | u32::from(bit.constant().unwrap_or(unknown))
        })
    };
    (spelt(false), spelt(true))
}
