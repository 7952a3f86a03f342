//! Decimal mode and the state of high memory: testing them, changing them, and decimal arithmetic.

use std::mem::offset_of;
use std::sync::LazyLock;

use super::Emitter;
use super::bits::{self, Bit, Byte};
use super::ir::Condition;
use super::state::State;
use super::values::Source;
use crate::cpu::decimal;
use crate::cpu::fast::code::Value;
use crate::cpu::memory::Block;
use crate::cpu::modes::Modes;

const DECIMAL_BIT: usize = Modes::DECIMAL.0.ilog2() as usize;

/// ADC's results and flags, then SBC's, by the carry, the accumulator and the operand.
static DECIMAL_SUMS: LazyLock<Vec<[u8; 2]>> = LazyLock::new(|| {
    let sum = |index: u32| match index.to_le_bytes() {
        [operand, a, carry @ 0..2, _] => decimal::add(a, operand, carry == 1),
        [operand, a, carry, _] => decimal::subtract(a, operand, carry == 3),
    };
    (0..1 << 18).map(sum).collect()
});

impl Emitter<'_> {
    pub(super) fn load_modes(&mut self) -> Value {
        self.load(self.in_block(offset_of!(Block, modes)), 1)
    }

    /// Whether any of these modes holds.
    pub(super) fn in_modes(&mut self, modes: Modes) -> Condition {
        let all = self.load_modes();
        Condition {
            value: self.ir.masked(all, modes.0.into()),
            inverted: false,
        }
    }

    pub(super) fn decimal_flag(&mut self, state: &State) -> Bit {
        if !state.modes.meets(Modes::DECIMAL) {
            return Bit::ZERO;
        }
        let modes = self.load_modes();
        self.ir.values.host_byte(modes)[DECIMAL_BIT]
    }

    pub(super) fn set_decimal_flag(&mut self, state: &mut State, value: Bit) {
        if value != Bit::ZERO || state.modes.meets(Modes::DECIMAL) {
            let home = self.in_block(offset_of!(Block, modes));
            let mut modes = self.load_byte(home);
            modes[DECIMAL_BIT] = value;
            self.store_bits(home, &modes);
        }
        state.modes = state.modes.without(Modes::DECIMAL)
            | if value == Bit::ZERO {
                Modes::NONE
            } else {
                Modes::DECIMAL
            };
    }

    /// The result and the status of a decimal ADC or SBC.
    pub(super) fn decimal_sum(
        &mut self,
        subtracts: bool,
        a: Byte,
        operand: Byte,
        carry: Bit,
    ) -> [Byte; 2] {
        let index =
            self.bounded(&[&operand[..], &a, &[carry, Bit::ZERO.inverted_if(subtracts)]].concat());
        let address = self.in_table(&DECIMAL_SUMS, index);
        let sum = self.load(address, 2);
        let source = self.ir.values.add_source(Source::Host(sum, 16));
        [0, 8].map(|start| bits::slice(source, start, 8))
    }
}
