//! The stack: a pointer known relative to one host value, and the bytes recently pushed.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Endianness, InstBuilder, Value};

use super::Emitter;
use super::bits::{Bit, Byte};
use super::state::{IN_BLOCK, State};
use super::values::Source;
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
        let pointer = self.host.plus(stack.base, offset.into());
        if stack.in_page.contains(&offset) {
            pointer
        } else {
            self.host.masked(pointer, 0xFF)
        }
    }

    fn slot_address(&mut self, stack: &Stack, offset: i32) -> (Value, i32) {
        let (pointer, offset) = if stack.in_page.contains(&offset) {
            (stack.base, offset)
        } else {
            (self.wrapped(stack, offset), 0)
        };
        (self.in_block(pointer), PAGE + offset)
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
            let too_low =
                self.host
                    .compare(state.stack.base, IntCC::SignedLessThan, (-lowest).into());
            self.exit_if(too_low, state, node);
        }
        if *offsets.end() > highest {
            highest = *offsets.end();
            let too_high = self.host.compare(
                state.stack.base,
                IntCC::SignedGreaterThan,
                (0xFF - highest).into(),
            );
            self.exit_if(too_high, state, node);
        }
        state.stack.in_page = lowest..=highest;
    }

    pub(super) fn push(&mut self, state: &mut State, value: Byte) {
        let (base, offset) = self.slot_address(&state.stack, state.stack.offset);
        self.store_byte(&value, base, offset);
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
                let (base, offset) = self.slot_address(&state.stack, top);
                self.load_byte(base, offset)
            })
    }

    pub(super) fn push_address(&mut self, state: &mut State, node: NodeId, [low, high]: [Byte; 2]) {
        let top = state.stack.offset;
        self.require_in_page(state, node, top - 2..=top, SLACK);
        let (base, offset) = self.slot_address(&state.stack, top - 1);
        let address = self.host.low_part(&[low, high].concat());
        self.host.builder.ins().istore16(
            IN_BLOCK.with_endianness(Endianness::Little),
            address,
            base,
            offset,
        );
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
        let (base, offset) = self.slot_address(&state.stack, top);
        let address = self.host.builder.ins().uload16(
            I64,
            IN_BLOCK.with_endianness(Endianness::Little),
            base,
            offset,
        );
        let source = self.host.values.add_source(Source::Host(address, 16));
        (0..16).map(|index| Bit::of(source, index)).collect()
    }
}
