//! Tells a program that is waiting for a key by polling from one that only glances at the keyboard as it works.

use super::{Request, exits};
use crate::applesoft::address::RAM_END;
use crate::cpu::Registers;
use crate::machine::Machine;

/// One return to the same state could be chance, if the program also reads the floating bus.
const RETURNS: u32 = 16;
/// A program that counts as it waits never repeats itself, so its loop is examined after this many silent polls...
const LONG_POLLS: u64 = 1_000_000;
/// ...and this many cycles, a quarter of an hour.
const LONG_CYCLES: u64 = 920_000_000;
/// The part of the time so far for which the loop is examined. Each examination waits twice as long as the last.
const EXAMINED: u64 = 200;
/// In cycles. An examination goes an instruction at a time, and can't be interrupted.
const MOST_EXAMINED: u64 = 200_000_000;
/// Polls that are looked at from one cycle limit to the next. The rest go by at full speed.
const SAMPLE: u64 = 256;

/// The polls that have found no key since the last key or output.
#[derive(Clone, Default)]
pub(super) struct Polling {
    /// Those that were looked at.
    polls: u64,
    /// Those since `first_cycle`, with an estimate for the ones that went by.
    estimate: u64,
    first_cycle: u64,
    /// The polls in this sample, and the cycles of its first and its last.
    sample: (u64, u64, u64),
    /// The machine at the latest poll whose number is a power of two, as in Brent's search for cycles.
    registers: Registers,
    ram: Vec<u8>,
    returns: u32,
    examinations: u32,
    is_stalling: bool,
}

impl Polling {
    #[inline]
    pub fn reset(&mut self) {
        (self.polls, self.is_stalling) = (0, false);
    }

    pub fn is_stalling(&self) -> bool {
        self.is_stalling
    }

    /// Begins a new sample.
    #[inline]
    pub fn listen(&mut self, machine: &mut Machine) {
        if let (SAMPLE.., first, last) = std::mem::take(&mut self.sample) {
            self.estimate += SAMPLE * (machine.cycles() - last) / (last - first);
            machine.stop_on_poll(true);
        }
    }

    /// Notes a poll, and says whether the program can go on without a key.
    pub fn note(&mut self, machine: &mut Machine) -> Request {
        let (now, ram) = (machine.cycles(), &machine.memory()[..RAM_END.into()]);
        (self.polls, self.estimate) = (self.polls + 1, self.estimate + 1);
        if self.polls == 1 {
            (self.first_cycle, self.estimate, self.returns) = (now, 0, 0);
            self.examinations = 0;
            self.ram.clear();
        } else if self.registers == machine.registers() && self.ram == ram {
            self.returns += 1;
        } else if self.polls.is_power_of_two() {
            (self.registers, self.returns) = (machine.registers(), 0);
            ram.clone_into(&mut self.ram);
        }
        if self.returns >= RETURNS {
            self.reset();
            return Request::Key;
        }
        let (polls, cycles) = (self.estimate, now - self.first_cycle);
        if polls >> self.examinations >= LONG_POLLS && cycles >> self.examinations >= LONG_CYCLES {
            self.examinations += 1;
            self.is_stalling =
                !exits::may_leave_loop(machine, MOST_EXAMINED.min(cycles / EXAMINED));
        }
        let (count, first, _) = self.sample;
        self.sample = (count + 1, if count == 0 { now } else { first }, now);
        machine.stop_on_poll(count + 1 < SAMPLE);
        Request::Poll
    }
}
