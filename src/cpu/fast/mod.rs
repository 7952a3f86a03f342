//! The fast core: hot 6502 code translated to host code with Cranelift.
//!
//! The reference core runs whatever has no translation and logs it. From the logs, a `translator`
//! keeps a `profile` and decides when to translate; `plan` turns the profile into a graph, `emit`
//! turns the graph into one host function, and `code` calls it. Nothing here knows any particular
//! ROM or program.

mod cell;
mod code;
mod emit;
mod instruction;
mod plan;
mod profile;
mod translator;

use std::sync::Arc;

use super::address_set::AddressSet;
use code::Code;
pub(super) use profile::Event;
use translator::Translator;
pub use translator::translation_failure;

/// Instructions interpreted between reports to the translator.
const LOG_LENGTH: usize = 2048;

/// One processor's use of a translator, for one state of high memory: ROM, or RAM.
pub(super) struct FastCore {
    translator: Arc<Translator>,
    code: Option<Arc<Code>>,
    log: Vec<Event>,
}

impl FastCore {
    /// `rom` is all 64K of memory if high memory is ROM, whose bytes the translation may rely on.
    pub fn new(rom: Option<&[u8; 0x10000]>) -> Self {
        Self {
            translator: Arc::new(Translator::new(rom)),
            code: None,
            log: Vec::new(),
        }
    }

    /// The translation, if there is one that can be entered at `pc`.
    #[inline(always)]
    pub fn code_at(&self, pc: u16) -> Option<&Code> {
        self.code.as_deref().filter(|code| code.has_entry(pc))
    }

    /// Notes an instruction that the reference core has executed.
    #[inline(always)]
    pub fn record(&mut self, event: Event, traps: &AddressSet) {
        self.log.push(event);
        if self.log.len() >= LOG_LENGTH {
            self.report(traps);
        }
    }

    /// Hands the log to the translator, and takes its current translation.
    #[cold]
    fn report(&mut self, traps: &AddressSet) {
        self.code = self.translator.review(&self.log, traps);
        self.log.clear();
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
            log: Vec::new(),
        }
    }
}
