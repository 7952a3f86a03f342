//! The fast core: hot 6502 code translated to host code.
//!
//! The reference core runs whatever has no translation, and a `sampler` traces some of that. From the
//! traces a `translator` keeps a `profile`, and its `policy` decides when to translate a `selection` of it. `plan`
//! turns the profile into a graph, `emit` turns the graph into the `code` of one function, a `backend` compiles that,
//! and the result is a `unit`. Nothing here knows any particular ROM or program.

#[allow(unsafe_code)]
mod backend;
#[allow(unsafe_code)]
mod calls;
mod cell;
#[cfg(feature = "jit")]
#[cfg_attr(
    any(test, not(all(target_arch = "x86_64", unix))),
    allow(dead_code, reason = "only x86-64 takes hints")
)]
mod code;
mod dispatch;
#[cfg(feature = "jit")]
mod emit;
mod instruction;
mod plan;
mod policy;
mod profile;
mod sampler;
mod selection;
mod statistics;
mod translator;
#[allow(unsafe_code)]
mod unit;

use std::sync::Arc;

use super::address_space::Devices;
use super::interpreter::Interpreter;
use super::memory::HIGH_SIZE;
use super::processor::Pause;
use super::stops::Stops;
use dispatch::Dispatcher;
use sampler::Sampler;
pub use statistics::TranslationStatistics;
use translator::Translator;
pub use translator::translation_failure;

/// After a cycle limit, the way back into translated code is no sign of anything missing if it is this short.
const RESUMING_CYCLES: u64 = 200;

/// One processor's use of a translator.
#[derive(Clone)]
pub(super) struct FastCore<D> {
    translator: Arc<Translator<D>>,
    dispatcher: Dispatcher<D>,
    sampler: Sampler,
    translated_cycles: u64,
    met_limit: bool,
}

impl<D: Devices> FastCore<D> {
    pub fn new(rom: Arc<[u8; HIGH_SIZE]>) -> Self {
        Self {
            translator: Arc::new(Translator::new(rom)),
            dispatcher: Dispatcher::default(),
            sampler: Sampler::default(),
            translated_cycles: 0,
            met_limit: false,
        }
    }

    /// Executes at least one instruction, and stops by cycle `until` or at a trap.
    #[inline]
    pub fn advance(&mut self, cpu: &mut Interpreter<D>, until: u64) -> Option<Pause> {
        let start = cpu.chip.cycles;
        let budget = (until - start).saturating_sub(plan::OVERRUN.cast_unsigned());
        if budget == 0 {
            self.met_limit = true;
            return cpu.run(until, None);
        }
        let mut left_translation = false;
        if self.dispatcher.has_entry(cpu.chip.pc) && !self.sampler.traces_everything() {
            let crossings = self
                .dispatcher
                .run(cpu, budget.min(self.sampler.cycles_to_report()));
            let spent = cpu.chip.cycles - start;
            self.translated_cycles += spent;
            self.sampler.note_translated(spent, crossings);
            if cpu.space.take_pause() {
                return Some(Pause::Device);
            }
            self.report_if_due(&cpu.stops);
            if spent > 0 && (spent > budget || cpu.stops.traps.contains(cpu.chip.pc)) {
                self.met_limit = false;
                return None;
            }
            left_translation = spent > 0;
        }
        let marks = self.dispatcher.marks();
        if std::mem::take(&mut self.met_limit) && !left_translation {
            return cpu.run(until.min(start + RESUMING_CYCLES), Some(marks));
        }
        let pause = self.sampler.interpret(cpu, until, marks, left_translation);
        self.report_if_due(&cpu.stops);
        pause
    }

    #[inline]
    fn report_if_due(&mut self, stops: &Stops) {
        if self.sampler.has_report() {
            self.report(stops);
        }
    }

    #[cold]
    fn report(&mut self, stops: &Stops) {
        let advice = self.translator.review(self.sampler.report(), stops);
        self.sampler
            .restart(advice.as_ref().map(|advice| advice.sampling));
        if let Some(advice) = advice {
            self.dispatcher.adopt(advice.units, stops);
        }
    }

    pub fn expect_cold(&mut self, cycles: u64) {
        self.sampler.rest(cycles);
    }

    /// Translates everything that has been seen to run.
    pub fn translate_now(&mut self, stops: &Stops) {
        self.report(stops);
        self.dispatcher
            .adopt(self.translator.translate_now(stops), stops);
    }

    pub fn trap_changed(&mut self, address: u16, on: bool) {
        self.dispatcher.trap_changed(address, on);
    }

    pub fn stops_changed(&mut self, stops: &Stops) {
        self.dispatcher.check_stops(stops);
    }

    pub fn statistics(&self) -> TranslationStatistics {
        TranslationStatistics {
            translated_cycles: self.translated_cycles,
            ..self.translator.statistics()
        }
    }
}
