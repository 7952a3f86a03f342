//! Traces of the running program, taken in short bursts so that they cost little.

use crate::cpu::address_set::AddressSet;
use crate::cpu::address_space::Devices;
use crate::cpu::interpreter::Interpreter;
use crate::cpu::memory::{HIGH_START, Memory};
use crate::cpu::modes::Modes;
use crate::cpu::opcodes::{self, Mode};
use crate::cpu::processor::Pause;
use crate::cpu::registers::{Registers, flag};

/// Instructions in a burst, and about how many cycles they take.
pub(super) const BURST: usize = 256;
pub(super) const BURST_CYCLES: u64 = 850;
/// A processor reports after this many translated cycles, even if it has traced nothing.
const REPORT_CYCLES: u64 = 4_000_000;

/// One interpreted instruction.
#[derive(Clone, Copy)]
pub(super) struct Event {
    pub pc: u16,
    pub bytes: [u8; 3],
    pub in_rom: bool,
    /// Where its operand was, if that may vary beyond page zero. An address that wraps round counts as the last.
    pub operand: u16,
    /// The address of the instruction that ran next.
    pub next: u16,
    /// The modes before it, and decimal mode after it.
    pub modes: Modes,
    /// It reached a device or switched memory.
    pub detoured: bool,
    /// Translated code ran just before it.
    pub left_translation: bool,
}

/// What to trace.
#[derive(Clone, Copy)]
pub(super) struct Sampling {
    /// One burst is traced in this many.
    pub stride: u64,
    /// Of the whole program, not only of what has no translation.
    pub is_survey: bool,
    /// The next burst comes at once, since the last found new code.
    pub is_exploring: bool,
}

/// What has happened since the last report.
#[derive(Clone, Default)]
pub(super) struct Report {
    pub events: Vec<Event>,
    pub interpreted_cycles: u64,
    pub translated_cycles: u64,
    /// How often a unit stopped for want of code.
    pub crossings: u64,
}

#[derive(Clone)]
pub(super) struct Sampler {
    sampling: Sampling,
    report: Report,
    /// Cycles until the next burst.
    gap: u64,
    /// Varies the gaps, so that they don't keep step with a loop.
    jitter: u32,
}

impl Default for Sampler {
    fn default() -> Self {
        Self {
            sampling: Sampling {
                stride: 1,
                is_survey: false,
                is_exploring: false,
            },
            report: Report::default(),
            gap: 0,
            jitter: 0,
        }
    }
}

impl Sampler {
    /// Whether translated code must wait for a burst to end.
    #[inline]
    pub fn traces_everything(&self) -> bool {
        self.sampling.is_survey && self.gap == 0
    }

    /// Puts off the next burst.
    pub fn rest(&mut self, cycles: u64) {
        self.gap = cycles;
    }

    /// How long translated code may run.
    #[inline]
    pub fn cycles_to_report(&self) -> u64 {
        if self.sampling.is_survey {
            self.gap
        } else {
            REPORT_CYCLES
        }
    }

    #[inline]
    pub fn note_translated(&mut self, cycles: u64, crossings: u64) {
        self.report.translated_cycles += cycles;
        self.report.crossings += crossings;
        if self.sampling.is_survey {
            self.gap = self.gap.saturating_sub(cycles);
        }
    }

    /// Interprets one instruction or more, no further than `until` or one of the `marks`.
    #[inline]
    pub fn interpret<D: Devices>(
        &mut self,
        cpu: &mut Interpreter<D>,
        until: u64,
        marks: &AddressSet,
        left_translation: bool,
    ) -> Option<Pause> {
        let start = cpu.chip.cycles;
        let pause = if self.gap > 0 {
            cpu.run(until.min(start.saturating_add(self.gap)), Some(marks))
        } else {
            self.trace(
                cpu,
                until,
                marks,
                left_translation && !self.sampling.is_survey,
            )
        };
        self.report.interpreted_cycles += cpu.chip.cycles - start;
        self.gap = self.gap.saturating_sub(cpu.chip.cycles - start);
        pause
    }

    #[inline(never)]
    fn trace<D: Devices>(
        &mut self,
        cpu: &mut Interpreter<D>,
        until: u64,
        marks: &AddressSet,
        mut left_translation: bool,
    ) -> Option<Pause> {
        let decimal = |cpu: &Interpreter<D>| {
            if cpu.chip.flag(flag::DECIMAL) {
                Modes::DECIMAL
            } else {
                Modes::NONE
            }
        };
        loop {
            let (pc, memory) = (cpu.chip.pc, &cpu.space.memory);
            let bytes = [0, 1, 2].map(|offset| memory.peek(pc.wrapping_add(offset)));
            let in_rom = pc >= HIGH_START && memory.shows_rom();
            let modes = memory.block.modes & Modes::HIGH | decimal(cpu);
            let operand = operand_address(bytes, cpu.chip.registers(), memory);
            cpu.space.detoured = false;
            let pause = cpu.run(0, None);
            self.report.events.push(Event {
                pc,
                bytes,
                in_rom,
                operand,
                next: cpu.chip.pc,
                modes: modes | decimal(cpu),
                detoured: cpu.space.detoured,
                left_translation: std::mem::take(&mut left_translation),
            });
            if pause.is_some()
                || cpu.chip.cycles >= until
                || marks.contains(cpu.chip.pc)
                || self.has_report()
            {
                return pause;
            }
        }
    }

    #[inline]
    pub fn has_report(&self) -> bool {
        self.report.events.len() >= BURST || self.report.translated_cycles >= REPORT_CYCLES
    }

    /// The report, and how it was sampled.
    pub fn report(&self) -> (&Report, Sampling) {
        (&self.report, self.sampling)
    }

    /// Begins the next report, sampling as before unless told otherwise.
    pub fn restart(&mut self, sampling: Option<Sampling>) {
        let mut events = std::mem::take(&mut self.report.events);
        let ended_burst = events.len() >= BURST;
        events.clear();
        self.report = Report {
            events,
            ..Report::default()
        };
        self.sampling = sampling.unwrap_or(self.sampling);
        self.jitter = self.jitter.wrapping_add(0x9E37_79B9);
        let mean = (self.sampling.stride - 1) * BURST_CYCLES;
        let gap = mean / 2 + mean / 256 * u64::from(self.jitter >> 24);
        let gap = if self.sampling.is_exploring { 0 } else { gap };
        self.gap = if ended_burst { gap } else { self.gap.min(gap) };
    }
}

#[inline(always)]
fn operand_address(
    [opcode, low, high]: [u8; 3],
    Registers { x, y, .. }: Registers,
    memory: &Memory,
) -> u16 {
    let pointer = |at: u8| [at, at.wrapping_add(1)].map(|at| memory.bytes()[usize::from(at)]);
    let (base, index) = match opcodes::decode(opcode).1 {
        Mode::IndirectIndexedY => (pointer(low), y),
        Mode::IndexedIndirectX => (pointer(low.wrapping_add(x)), 0),
        Mode::AbsoluteX => ([low, high], x),
        Mode::AbsoluteY => ([low, high], y),
        _ => ([low, high], 0),
    };
    u16::from_le_bytes(base).saturating_add(index.into())
}
