//! Tells a program that is waiting for a key by polling from one that only glances at the keyboard as it works.

use crate::applesoft::address::RAM_END;
use crate::cpu::Registers;
use crate::machine::Machine;

/// One return to the same state could be chance, if the program also reads the floating bus.
const RETURNS: u32 = 16;
/// A program that counts as it waits never repeats itself, so it is given this many silent polls...
const PATIENCE_POLLS: u64 = 1_000_000;
/// ...and this many cycles, a quarter of an hour.
const PATIENCE_CYCLES: u64 = 920_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Working,
    /// It has polled in silence for a very long time.
    Stalling,
    /// It is in a loop that only a key can end.
    Stuck,
}

/// The polls that have found no key since the last key or output.
#[derive(Default)]
pub(super) struct Polling {
    polls: u64,
    first_cycle: u64,
    /// The machine at the latest poll whose number is a power of two, as in Brent's search for cycles.
    registers: Registers,
    ram: Vec<u8>,
    returns: u32,
}

impl Polling {
    #[inline]
    pub fn reset(&mut self) {
        self.polls = 0;
    }

    pub fn note(&mut self, machine: &Machine) -> Verdict {
        let ram = &machine.memory()[..RAM_END.into()];
        self.polls += 1;
        if self.polls == 1 {
            (self.first_cycle, self.returns) = (machine.cycles(), 0);
            self.ram.clear();
        } else if self.registers == machine.registers() && self.ram == ram {
            self.returns = self.returns.saturating_add(1);
        } else if self.polls.is_power_of_two() {
            (self.registers, self.returns) = (machine.registers(), 0);
            ram.clone_into(&mut self.ram);
        }
        if self.returns >= RETURNS {
            Verdict::Stuck
        } else if self.polls >= PATIENCE_POLLS
            && machine.cycles() - self.first_cycle >= PATIENCE_CYCLES
        {
            Verdict::Stalling
        } else {
            Verdict::Working
        }
    }
}
