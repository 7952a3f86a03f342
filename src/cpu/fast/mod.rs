//! The fast core: hot 6502 code translated to host code with Cranelift.
//!
//! The reference core runs whatever has no translation and logs it. From the logs, a `translator`
//! keeps a `profile` and decides when to translate; `plan` turns the profile into a graph, `emit`
//! turns the graph into one function, a `backend` compiles that, and `code` calls it. Nothing here knows any particular
//! ROM or program.

#[allow(unsafe_code)]
mod backend;
mod cell;
#[allow(unsafe_code)]
mod code;
#[cfg(feature = "jit")]
mod emit;
mod instruction;
mod log;
mod plan;
mod profile;
mod translator;

use std::sync::Arc;

use super::address_set::AddressSet;
use super::{Memory, Registers};
use code::Code;
pub(super) use log::Event;
use log::Log;
pub use translator::translation_failure;
use translator::{Advice, Translator};

/// Getting into and out of translated code takes about as long as interpreting this many cycles.
const ENTRY_COST: i64 = 6;
/// Cycles for which the fast core stands aside when it has been no help.
const REST: u64 = 500_000;

/// One processor's use of a translator, for one state of high memory: ROM, or RAM.
pub(super) struct FastCore {
    translator: Arc<Translator>,
    code: Option<Arc<Code>>,
    log: Log,
    /// Cycles saved from interpretation since the log began.
    gain: i64,
    surveyed: usize,
}

impl FastCore {
    /// `rom` is all 64K of memory if high memory is ROM, whose bytes the translation may rely on.
    pub fn new(rom: Option<&[u8; 0x10000]>) -> Self {
        Self {
            translator: Arc::new(Translator::new(rom)),
            code: None,
            log: Log::new(),
            gain: 0,
            surveyed: 0,
        }
    }

    /// Whether there is a translation that can be entered at `pc`.
    #[inline(always)]
    pub fn has_entry(&self, pc: u16, at_trap: bool) -> bool {
        self.code
            .as_ref()
            .is_some_and(|code| code.has_entry(pc, at_trap))
    }

    /// Runs translated code for less than `cycles`, if it can. Returns the registers then and the cycles used.
    #[inline(always)]
    pub fn run(
        &mut self,
        registers: Registers,
        memory: &mut Memory,
        cycles: u64,
    ) -> Option<(Registers, u64)> {
        let (registers, spent) = self.code.as_ref()?.run(registers, memory, cycles)?;
        self.gain += spent.cast_signed() - ENTRY_COST;
        Some((registers, spent))
    }

    /// Notes an instruction that the reference core has executed. May ask to be left out for some
    /// cycles, so that a program which it can't speed up, such as a decimal loop, isn't slowed either.
    #[inline(always)]
    pub fn record(&mut self, event: Event, traps: &AddressSet) -> Option<u64> {
        if self.log.add(event) {
            self.report(traps)
        } else {
            None
        }
    }

    /// Hands the log to the translator, and takes its current translation.
    #[cold]
    fn report(&mut self, traps: &AddressSet) -> Option<u64> {
        let Advice { code, is_settled } =
            self.translator.review(&self.log, &mut self.surveyed, traps);
        let was_no_help = std::mem::take(&mut self.gain) < self.log.length as i64;
        let is_unchanged = code.as_ref().map(Arc::as_ptr) == self.code.as_ref().map(Arc::as_ptr);
        self.code = code;
        self.log.clear();
        (is_settled && is_unchanged && was_no_help).then_some(REST)
    }

    /// Translates everything that has run so far, and waits for the result.
    pub fn translate_now(&mut self, traps: &AddressSet) {
        self.code = self.translator.translate_now(&self.log, traps);
        self.log.clear();
    }

    /// Gives up a translation that would run past a new trap.
    pub fn trap_added(&mut self, address: u16) {
        self.code.take_if(|code| code.covered().contains(address));
    }
}

impl Clone for FastCore {
    fn clone(&self) -> Self {
        Self {
            translator: self.translator.clone(),
            code: self.code.clone(),
            log: Log::new(),
            gain: 0,
            surveyed: 0,
        }
    }
}
