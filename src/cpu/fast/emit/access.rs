//! Operands in memory: their addresses, the tests that keep devices out, and reading and writing them.

use std::mem::offset_of;

use super::Emitter;
use super::address::Bounded;
use super::bits::{self, Bit, Byte, bounds};
use super::bus::BusOperand;
use super::state::State;
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::code::{Operator, Relation, Value};
use crate::cpu::fast::instruction::{Instruction, Mode};
use crate::cpu::fast::plan::NodeId;
use crate::cpu::memory::Block;
use crate::cpu::modes::Modes;
use crate::cpu::{HIGH_START, IO_START, LATCH};

const STACK_PAGE: u16 = 0x0100;
const STACK_END: u16 = 0x01FF;

/// Where an operand is.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Fixed(u16),
    /// So far above the lowest address that it may have.
    Varying(Bounded, u16),
    Bus(BusOperand),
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

    /// Where a node's memory operand is. Unless it has been seen to be a device, the code leaves for the
    /// reference core when it is one.
    pub(super) fn place(&mut self, state: &mut State, node: NodeId) -> Place {
        let instruction = &self.plan.graph[node].instruction;
        let first = self.operand_byte(state, instruction, 1);
        let index = match instruction.mode {
            Mode::ZeroPageX | Mode::AbsoluteX | Mode::IndexedIndirectX => self.cell(state, Cell::X),
            Mode::ZeroPageY | Mode::AbsoluteY | Mode::IndirectIndexedY => self.cell(state, Cell::Y),
            _ => bits::byte(0),
        };
        let (base, index) = match instruction.mode {
            Mode::ZeroPage | Mode::ZeroPageX | Mode::ZeroPageY => {
                return self.in_zero_page(first, index);
            }
            Mode::IndexedIndirectX => {
                let pointer = self.ir.values.offset(first, index);
                (self.pointer(state, pointer), bits::byte(0))
            }
            Mode::IndirectIndexedY => (self.pointer(state, first), index),
            _ => ([first, self.operand_byte(state, instruction, 2)], index),
        };
        self.indexed(state, node, base, index)
    }

    fn in_zero_page(&mut self, base: Byte, index: Byte) -> Place {
        let address = self.ir.values.offset(base, index);
        if let Some(address) = bits::constant(&address) {
            return Place::Fixed(address as u16);
        }
        Place::Varying(self.bounded(&address), 0)
    }

    fn pointer(&mut self, state: &mut State, at: Byte) -> [Byte; 2] {
        [0, 1].map(|offset| {
            let place = self.in_zero_page(at, bits::byte(offset));
            self.read(state, place)
        })
    }

    fn indexed(&mut self, state: &mut State, node: NodeId, base: [Byte; 2], index: Byte) -> Place {
        let instruction = self.plan.graph[node].instruction;
        let stores = instruction.writes_memory();
        let [(least_base, most_base), (least_index, most_index)] =
            [base.as_flattened(), &index].map(bounds);
        let (least, most) = (least_base + least_index, most_base + most_index);
        let (least_page, most_page) = bounds(&base[1]);
        let has_switches_page = instruction.mode.can_cross_page()
            && (least_page..=most_page).contains(&(IO_START >> 8).into());
        let polling = self.polling_terms(state, node);
        let on_bus = |address: Bounded| {
            let is_device = address.least >= IO_START.into() && address.most < HIGH_START.into();
            Place::Bus(BusOperand {
                address,
                is_device,
                base_page: has_switches_page.then_some(base[1]),
                node,
                instruction,
                polling,
            })
        };
        let place = if least == most {
            let address = least as u16;
            if let Some(reach @ [first, last]) = instruction.reach
                && !(first..=last).contains(&address)
            {
                let value = self.ir.code.constant(address.into());
                self.exit_unless_within(state, node, value, reach)
            } else if instruction.is_plain_at(address, state.modes) {
                Place::Fixed(address)
            } else if LATCH.contains(&address) && !stores {
                let is_quiet = self.load(self.in_block(offset_of!(Block, latch_is_quiet)), 1);
                let is_heard = self.ir.compare(is_quiet, Relation::Equal, 0);
                self.exit_if(is_heard, state, node);
                Place::Fixed(address)
            } else {
                on_bus(self.bounded(&address.to_le_bytes().map(bits::byte).concat()))
            }
        } else {
            let mut address = Bounded {
                value: self.ir.number(base.as_flattened()),
                least,
                most,
            };
            if most_index > 0 {
                let index = self.ir.number(&index);
                address.value = self.ir.code.binary(Operator::Add, address.value, index);
            }
            let is_plain = most < IO_START.into()
                || least >= HIGH_START.into() && !stores && !state.modes.meets(Modes::STALE);
            let uses_bus = !is_plain
                && (instruction.detours
                    || least >= IO_START.into() && (stores || most < HIGH_START.into()));
            let reach = instruction
                .reach
                .filter(|&[first, last]| !uses_bus && (least < first.into() || most > last.into()));
            if most > 0xFFFF && reach.is_none() && (uses_bus || !stores) {
                address = Bounded {
                    value: self.ir.masked(address.value, 0xFFFF),
                    least: 0,
                    most: 0xFFFF,
                };
            }
            if uses_bus {
                on_bus(address)
            } else if let Some(reach) = reach {
                self.exit_unless_within(state, node, address.value, reach)
            } else if is_plain {
                Place::Varying(address, 0)
            } else {
                Place::Varying(self.exit_unless_plain(state, node, address, stores), 0)
            }
        };
        if !stores && bounds(&base[0]).1 + most_index > 0xFF {
            let crosses_page = self.ir.values.add(base[0], index, Bit::ZERO).carry;
            self.spend_if(state, crosses_page);
        }
        place
    }

    fn exit_unless_within(
        &mut self,
        state: &mut State,
        node: NodeId,
        address: Value,
        [first, last]: [u16; 2],
    ) -> Place {
        let (value, most) = (
            self.ir.plus(address, -i64::from(first)),
            u32::from(last - first),
        );
        let is_outside = self.ir.compare(value, Relation::Above, most.into());
        self.exit_if(is_outside, state, node);
        Place::Varying(
            Bounded {
                value,
                least: 0,
                most,
            },
            first,
        )
    }

    /// Returns the address, with what is then known of it.
    fn exit_unless_plain(
        &mut self,
        state: &mut State,
        node: NodeId,
        address: Bounded,
        stores: bool,
    ) -> Bounded {
        let is_far = if stores {
            self.ir
                .compare(address.value, Relation::NotBelow, IO_START.into())
        } else if state.modes.meets(Modes::STALE) {
            self.in_window(address.value, false)
        } else {
            let offset = self.ir.plus(address.value, -i64::from(IO_START));
            self.ir
                .compare(offset, Relation::Below, (HIGH_START - IO_START).into())
        };
        self.exit_if(is_far, state, node);
        Bounded {
            most: if stores {
                u32::from(IO_START) - 1
            } else {
                address.most
            },
            ..address
        }
    }

    fn spend_if(&mut self, state: &mut State, condition: Bit) {
        if let Some(known) = condition.constant() {
            state.spent += i64::from(known);
        } else {
            let cycle = self.ir.number(&[condition]);
            state.budget = self.ir.code.binary(Operator::Subtract, state.budget, cycle);
        }
    }

    pub(super) fn read(&mut self, state: &mut State, place: Place) -> Byte {
        match place {
            Place::Fixed(address @ ..STACK_PAGE) => {
                self.cell(state, Cell::zero_page(address as u8))
            }
            Place::Fixed(address @ HIGH_START..) if !state.modes.meets(Modes::HIGH_RAM) => {
                bits::byte(self.linkage.rom[usize::from(address - HIGH_START)])
            }
            Place::Fixed(address) => self.load_byte(self.in_block(address.into())),
            Place::Varying(offset, base) => {
                self.flush(state, |cell| may_be_at(cell, base + offset.least as u16));
                let address = self.in_memory(offset, base.into());
                self.load_byte(address)
            }
            Place::Bus(operand) => self.read_bus(state, operand),
        }
    }

    /// `old` is what the same instruction has just read there.
    pub(super) fn write(
        &mut self,
        state: &mut State,
        place: Place,
        old: Option<Byte>,
        value: Byte,
    ) {
        let (lowest, highest) = match place {
            Place::Fixed(address @ ..STACK_PAGE) => {
                state.set(Cell::zero_page(address as u8), value);
                (address, address)
            }
            Place::Fixed(address) => {
                self.store_bits(self.in_block(address.into()), &value);
                (address, address)
            }
            Place::Varying(offset, base) => {
                let [lowest, highest] =
                    [offset.least, offset.most].map(|bound| base + bound as u16);
                self.flush(state, |cell| may_be_at(cell, lowest));
                state.cells.retain(|&cell, _| !may_be_at(cell, lowest));
                let in_memory = self.in_memory(offset, base.into());
                self.store_bits(in_memory, &value);
                (lowest, highest)
            }
            Place::Bus(operand) => return self.write_bus(state, operand, old, value),
        };
        if lowest <= STACK_END && highest >= STACK_PAGE {
            state.stack.forget();
        }
        if self.plan.assumed.meets(lowest..=highest) {
            state.verified.clear();
        }
    }
}

fn may_be_at(cell: Cell, lowest: u16) -> bool {
    cell.is_zero_page() && cell.home() >= lowest.into()
}
