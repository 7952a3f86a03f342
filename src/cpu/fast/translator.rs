//! When to translate. One translator serves a machine and all its clones, on any thread.
//!
//! Translating everything again is worth it once about as much time has gone on interpreting code
//! that the translation lacks. It happens on another thread while the machine runs on.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use super::code::Code;
use super::plan::Plan;
use super::profile::{Event, Profile};
use crate::cpu::address_set::AddressSet;

/// Instructions interpreted in a row before a translation, to learn what is hot now.
const SURVEY_LENGTH: usize = 600_000;
/// Translating an instruction takes about as long as interpreting this many.
const TRANSLATION_COST: usize = 1000;
/// Meeting something that the translation lacks costs about this many interpreted instructions.
const DETOUR_LENGTH: usize = 12;
/// While logs bring nothing new, only one in this many is read.
const QUIET_SAMPLING: usize = 16;

static FAILURE: OnceLock<String> = OnceLock::new();

/// Why this host can't run generated code, once the fast core has found that it can't.
/// Machines then run on the reference core.
pub fn translation_failure() -> Option<&'static str> {
    FAILURE.get().map(String::as_str)
}

enum Phase {
    /// Machines interpret this many more instructions, to refresh the profile.
    Surveying(usize),
    Translating,
    /// Machines use the translation, and have wasted this many instructions for want of a better.
    Running(usize),
}

struct Shared {
    profile: Profile,
    phase: Phase,
    code: Option<Arc<Code>>,
    /// Logs since the last that brought something new.
    quiet_logs: usize,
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
            phase: Phase::Surveying(SURVEY_LENGTH),
            code: None,
            quiet_logs: 0,
        };
        Self {
            rom: rom.map(|memory| Box::new(*memory)),
            shared: Mutex::new(shared),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn review(self: &Arc<Self>, log: &[Event], traps: &AddressSet) -> Advice {
        let mut shared = self.lock();
        let usable = shared
            .code
            .clone()
            .filter(|code| !code.covered().intersects(traps));
        let news = shared.read(log, traps);
        match shared.phase {
            Phase::Surveying(left) if left > log.len() => {
                shared.phase = Phase::Surveying(left - log.len());
                return Advice {
                    code: None,
                    is_settled: false,
                };
            }
            Phase::Surveying(_) => {
                shared.phase = Phase::Translating;
                self.translate_in_background(shared.snapshot(traps), traps.clone());
            }
            Phase::Translating => {}
            Phase::Running(wasted) => {
                let detours = if usable.is_some() {
                    log.len().min(news * DETOUR_LENGTH)
                } else {
                    log.len()
                };
                shared.phase = Phase::Running(wasted + detours);
                if wasted > SURVEY_LENGTH.max(shared.profile.size() * TRANSLATION_COST) {
                    shared.profile.age(SURVEY_LENGTH as u64 / 4);
                    shared.phase = Phase::Surveying(SURVEY_LENGTH);
                }
            }
        }
        let is_translating = matches!(shared.phase, Phase::Translating);
        Advice {
            is_settled: is_translating || shared.is_quiet() && usable.is_some(),
            code: usable,
        }
    }

    pub fn translate_now(&self, log: &[Event], traps: &AddressSet) -> Option<Arc<Code>> {
        let mut shared = self.lock();
        shared.profile.record(log, traps);
        let profile = shared.snapshot(traps);
        drop(shared);
        self.translate(&profile, traps)
    }

    fn translate_in_background(self: &Arc<Self>, profile: Profile, traps: AddressSet) {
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
            .map_err(|error| FAILURE.get_or_init(|| format!("{error:#}")));
        let code = Arc::new(code.ok()?);
        let mut shared = self.lock();
        (shared.code, shared.phase) = (Some(code.clone()), Phase::Running(0));
        Some(code)
    }
}

impl Shared {
    fn is_quiet(&self) -> bool {
        self.quiet_logs > QUIET_SAMPLING && !matches!(self.phase, Phase::Surveying(_))
    }

    /// Adds a log to the profile, and counts its events that a new translation could do more for.
    fn read(&mut self, log: &[Event], traps: &AddressSet) -> usize {
        self.quiet_logs += 1;
        if self.is_quiet() && !self.quiet_logs.is_multiple_of(QUIET_SAMPLING) {
            return 0;
        }
        let news = self.profile.record(log, traps);
        if news > 0 {
            self.quiet_logs = 0;
        }
        news
    }

    fn snapshot(&mut self, traps: &AddressSet) -> Profile {
        self.profile.mark_translated(traps);
        self.profile.clone()
    }
}
