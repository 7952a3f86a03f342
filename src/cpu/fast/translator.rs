//! When to translate. One translator serves a machine and all its clones, on any thread.
//!
//! Translating everything again is worth it once about as much time has gone on interpreting code
//! that the translation lacks. It happens on another thread while the machine runs on.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use super::code::Code;
use super::log::Log;
use super::plan::Plan;
use super::profile::Profile;
use crate::cpu::address_set::AddressSet;

/// Instructions that one machine interprets in a row before a translation, to learn what is hot now.
const SURVEY_LENGTH: usize = 600_000;
/// Clones that run side by side repeat each other, so it takes this many to end a survey between them.
const SHARED_SURVEY_LENGTH: usize = 8 * SURVEY_LENGTH;
/// Surveying and translating an instruction take about as long as interpreting this many.
const TRANSLATION_COST: usize = 2500;
/// Meeting something that the translation lacks costs about this many interpreted instructions.
const DETOUR_LENGTH: usize = 12;
/// After this many interpreted instructions with nothing new among them, none is expected.
const QUIET_LENGTH: usize = 50_000;

static FAILURE: OnceLock<String> = OnceLock::new();

/// Why this host can't run generated code, once the fast core has found that it can't.
/// Machines then run on the reference core.
pub fn translation_failure() -> Option<&'static str> {
    FAILURE.get().map(String::as_str)
}

enum Phase {
    /// Machines interpret at most this many more instructions, to refresh the profile.
    Surveying(usize),
    Translating,
    /// Machines use the translation, and have wasted this many instructions for want of a better.
    Running(usize),
}

struct Shared {
    profile: Profile,
    phase: Phase,
    code: Option<Arc<Code>>,
    /// Instructions logged since anything new.
    quiet_for: usize,
}

/// The answer to a machine's log.
pub(super) struct Advice {
    /// The translation to use from now on.
    pub code: Option<Arc<Code>>,
    /// More logs are of little use for now: they bring nothing new, or a translation is under way.
    pub is_settled: bool,
}

pub(super) struct Translator {
    rom: Option<Box<[u8; 0x10000]>>,
    shared: Mutex<Shared>,
}

impl Translator {
    pub fn new(rom: Option<&[u8; 0x10000]>) -> Self {
        let shared = Shared {
            profile: Profile::default(),
            phase: Phase::Surveying(SHARED_SURVEY_LENGTH),
            code: None,
            quiet_for: 0,
        };
        Self {
            rom: rom.map(|memory| Box::new(*memory)),
            shared: Mutex::new(shared),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `surveyed` is the machine's own count of instructions in the current survey.
    pub fn review(self: &Arc<Self>, log: &Log, surveyed: &mut usize, traps: &AddressSet) -> Advice {
        let mut shared = self.lock();
        let usable = shared
            .code
            .clone()
            .filter(|code| !code.covered().intersects(traps));
        let news = shared.profile.record(log, traps);
        shared.quiet_for = if news > 0 {
            0
        } else {
            shared.quiet_for + log.length
        };
        match shared.phase {
            Phase::Surveying(left) if left > log.length && *surveyed < SURVEY_LENGTH => {
                *surveyed += log.length;
                shared.phase = Phase::Surveying(left - log.length);
                return Advice {
                    code: None,
                    is_settled: false,
                };
            }
            Phase::Surveying(_) => {
                shared.phase = Phase::Translating;
                let profile = shared.snapshot(traps);
                drop(shared);
                self.translate_in_background(profile, traps.clone());
                shared = self.lock();
            }
            Phase::Translating => {}
            Phase::Running(wasted) => {
                let detours = if usable.is_some() {
                    log.length.min(news * DETOUR_LENGTH)
                } else {
                    log.length
                };
                shared.phase = Phase::Running(wasted + detours);
                if wasted > SURVEY_LENGTH.max(shared.profile.size() * TRANSLATION_COST) {
                    shared.profile.age(SURVEY_LENGTH as u64 / 4);
                    shared.phase = Phase::Surveying(SHARED_SURVEY_LENGTH);
                }
            }
        }
        *surveyed = 0;
        let is_translating = matches!(shared.phase, Phase::Translating);
        Advice {
            is_settled: is_translating || shared.quiet_for > QUIET_LENGTH && usable.is_some(),
            code: usable,
        }
    }

    pub fn translate_now(&self, log: &Log, traps: &AddressSet) -> Option<Arc<Code>> {
        let mut shared = self.lock();
        shared.profile.record(log, traps);
        let profile = shared.snapshot(traps);
        drop(shared);
        self.translate(&profile, traps)
    }

    fn translate_in_background(self: &Arc<Self>, profile: Profile, traps: AddressSet) {
        if cfg!(target_arch = "wasm32") {
            // There are no threads, so the machine waits.
            self.translate(&profile, &traps);
            return;
        }
        let translator = self.clone();
        let spawned = thread::Builder::new()
            .name("translator".into())
            .spawn(move || translator.translate(&profile, &traps));
        if let Err(error) = spawned {
            FAILURE.get_or_init(|| error.to_string());
        }
    }

    /// After a failure the phase stays as it is, so that nothing is tried again.
    fn translate(&self, profile: &Profile, traps: &AddressSet) -> Option<Arc<Code>> {
        let plan = Plan::new(profile, traps, self.rom.is_some());
        let code = Code::new(&plan, self.rom.as_deref())
            .map_err(|error| FAILURE.get_or_init(|| error.to_string()));
        let code = Arc::new(code.ok()?);
        let mut shared = self.lock();
        (shared.code, shared.phase) = (Some(code.clone()), Phase::Running(0));
        Some(code)
    }
}

impl Shared {
    fn snapshot(&mut self, traps: &AddressSet) -> Profile {
        self.profile.mark_translated(traps);
        self.profile.clone()
    }
}
