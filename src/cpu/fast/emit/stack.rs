//! The stack: a pointer known relative to one host value, and the bytes recently pushed.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Emitter;
use super::address::{Address, Bounded};
use super::bits::{Bit, Byte};
use super::state::State;
use super::values::Source;
use crate::cpu::fast::code::{Relation, Value};
use crate::cpu::fast::plan::NodeId;

const PAGE: i32 = 0x100;
/// One test for room on the stack covers this many further bytes.
const SLACK: i32 = 10;

#[derive(Clone)]
pub(super) struct Stack {
    /// Always from 0 to 255. The stack pointer is `base + offset`, modulo 256.
    base: Value,
    offset: i32,
    /// Offsets known not to wrap round.
    in_page: RangeInclusive<i32>,
    /// Bytes known to be in memory, by their offset modulo 256.
    slots: BTreeMap<u8, Byte>,
}

impl Stack {
    pub fn at(pointer: Value) -> Self {
        Self {
            base: pointer,
            offset: 0,
            in_page: 0..=0,
            slots: BTreeMap::new(),
        }
    }

    /// Something may have stored into the stack page.
    pub fn forget(&mut self) {
        self.slots.clear();
    }

    pub fn discard(&mut self, bytes: i32) {
        self.offset += bytes;
    }
}

impl Emitter<'_> {
    pub(super) fn stack_pointer(&mut self, stack: &Stack) -> Value {
        self.wrapped(stack, stack.offset)
    }

    fn wrapped(&mut self, stack: &Stack, offset: i32) -> Value {
        let pointer = self.ir.plus(stack.base, offset.into());
        if stack.in_page.contains(&offset) {
            pointer
        } else {
            self.ir.masked(pointer, 0xFF)
        }
    }

    fn slot_address(&mut self, stack: &Stack, offset: i32) -> Address {
        if stack.in_page.contains(&offset) {
            let (least, most) = (
                stack.in_page.start().unsigned_abs(),
                0xFF_u32.saturating_sub(stack.in_page.end().unsigned_abs()),
            );
            // Tests that leave no room at all are never passed.
            self.in_memory(
                Bounded {
                    value: stack.base,
                    least,
                    most: most.max(least),
                },
                PAGE + offset,
            )
        } else {
            let value = self.wrapped(stack, offset);
            self.in_memory(
                Bounded {
                    value,
                    least: 0,
                    most: 0xFF,
                },
                PAGE,
            )
        }
    }

    /// Notes that a push may have changed code.
    fn pushed(&self, state: &mut State) {
        if self.plan.assumed.meets(0x0100..=0x01FF) {
            state.verified.clear();
        }
    }

    /// Leaves `node` to the reference core if any of these offsets would wrap round.
    fn require_in_page(
        &mut self,
        state: &mut State,
        node: NodeId,
        offsets: RangeInclusive<i32>,
        slack: i32,
    ) {
        let (mut lowest, mut highest) = state.stack.in_page.clone().into_inner();
        if *offsets.start() < lowest {
            lowest = offsets.start() - slack;
            let too_low = self
                .ir
                .compare(state.stack.base, Relation::Less, (-lowest).into());
            self.exit_if(too_low, state, node);
        }
        if *offsets.end() > highest {
            highest = *offsets.end();
            let too_high =
                self.ir
                    .compare(state.stack.base, Relation::Greater, (0xFF - highest).into());
            self.exit_if(too_high, state, node);
        }
        state.stack.in_page = lowest..=highest;
    }

    pub(super) fn push(&mut self, state: &mut State, value: Byte) {
        let slot = self.slot_address(&state.stack, state.stack.offset);
        self.store_bits(slot, &value);
        self.pushed(state);
        state.stack.slots.insert(state.stack.offset as u8, value);
        state.stack.offset -= 1;
    }

    /// The byte that a pull would give.
    pub(super) fn top_byte(&mut self, state: &State) -> Byte {
        let top = state.stack.offset + 1;
        state
            .stack
            .slots
            .get(&(top as u8))
            .copied()
            .unwrap_or_else(|| {
                let slot = self.slot_address(&state.stack, top);
                self.load_byte(slot)
            })
    }

    pub(super) fn push_address(&mut self, state: &mut State, node: NodeId, [low, high]: [Byte; 2]) {
        let top = state.stack.offset;
        self.require_in_page(state, node, top - 2..=top, SLACK);
        let slot = self.slot_address(&state.stack, top - 1);
        self.store_bits(slot, &[low, high].concat());
        self.pushed(state);
        state
            .stack
            .slots
            .extend([(top as u8, high), ((top - 1) as u8, low)]);
        state.stack.offset -= 2;
    }

    /// The 16 bits that a return would pull.
    pub(super) fn top_address(&mut self, state: &mut State, node: NodeId) -> Vec<Bit> {
        let top = state.stack.offset + 1;
        if let [Some(low), Some(high)] =
            [top, top + 1].map(|offset| state.stack.slots.get(&(offset as u8)))
        {
            return [*low, *high].concat();
        }
        self.require_in_page(state, node, top..=top + 1, 0);
        let slot = self.slot_address(&state.stack, top);
        let address = self.load(slot, 2);
        let source = self.ir.values.add_source(Source::Host(address, 16));
        (0..16).map(|index| Bit::of(source, index)).collect()
    }
}
