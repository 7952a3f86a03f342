//! One translator serves a machine and all its clones, on any thread.
//!
//! The machine whose report makes a translation due makes it, since interpreting meanwhile would take
//! as much of the host again for little progress. The other machines run on.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::backend::Failure;
use super::dispatch::Units;
use super::plan::Plan;
use super::policy::Policy;
use super::profile::Profile;
use super::sampler::{Report, Sampling};
use super::selection::Selection;
use super::statistics::TranslationStatistics;
use super::unit::Unit;
use crate::cpu::address_space::Devices;
use crate::cpu::memory::HIGH_SIZE;
use crate::cpu::stops::Stops;

const NO_SAMPLING: Sampling = Sampling {
    stride: 1 << 40,
    is_survey: false,
    is_exploring: false,
};

static FAILURE: OnceLock<String> = OnceLock::new();

/// Why code could not be translated, once that has happened: usually, that this host can't run generated
/// code. The machine's code that has no translation then stays with the reference core.
pub fn translation_failure() -> Option<&'static str> {
    FAILURE.get().map(String::as_str)
}

/// The answer to a machine's report.
pub(super) struct Advice<D> {
    pub units: Option<Arc<Units<D>>>,
    pub sampling: Sampling,
}

/// What has been translated.
struct Output<D> {
    units: Option<Arc<Units<D>>>,
    statistics: TranslationStatistics,
    has_failed: bool,
}

struct Shared<D> {
    profile: Profile,
    policy: Policy,
    output: Output<D>,
}

pub(super) struct Translator<D> {
    rom: Arc<[u8; HIGH_SIZE]>,
    shared: Mutex<Shared<D>>,
}

impl<D: Devices> Translator<D> {
    pub fn new(rom: Arc<[u8; HIGH_SIZE]>) -> Self {
        let output = Output {
            units: None,
            statistics: TranslationStatistics::default(),
            has_failed: false,
        };
        let shared = Shared {
            profile: Profile::default(),
            policy: Policy::default(),
            output,
        };
        Self {
            rom,
            shared: Mutex::new(shared),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Shared<D>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn statistics(&self) -> TranslationStatistics {
        self.lock().output.statistics
    }

    /// `None` if it is busy with another machine.
    pub fn review(
        &self,
        (report, sampling): (&Report, Sampling),
        stops: &Stops,
    ) -> Option<Advice<D>> {
        let Shared {
            profile,
            policy,
            output,
        } = &mut *self.shared.try_lock().ok()?;
        if !output.has_failed
            && policy.note(report, sampling, profile)
            && let Some(selection) = policy.select(profile)
        {
            let (sites, before) = (selection.size(), output.statistics.instructions);
            self.translate(selection, profile, stops, output);
            policy.translated(
                sites,
                (output.statistics.instructions - before) as usize,
                profile,
            );
        }
        let sampling = if output.has_failed {
            NO_SAMPLING
        } else {
            policy.sampling()
        };
        Some(Advice {
            units: output.units.clone(),
            sampling,
        })
    }

    pub fn translate_now(&self, stops: &Stops) -> Option<Arc<Units<D>>> {
        let Shared {
            profile,
            policy,
            output,
        } = &mut *self.lock();
        self.translate(policy.select_all(profile), profile, stops, output);
        output.units.clone()
    }

    fn translate(
        &self,
        selection: Selection,
        profile: &Profile,
        stops: &Stops,
        output: &mut Output<D>,
    ) {
        for sites in &selection.parts {
            let made = attempt(|| {
                let plan = Plan::new(profile, sites, selection.future, stops);
                let unit = Unit::new(&plan, &self.rom)?;
                plan.count_in(&mut output.statistics);
                Ok(unit)
            });
            match made {
                Ok(unit) => {
                    output.units = Some(Arc::new(Units::with(output.units.as_deref(), unit)))
                }
                Err(reason) => {
                    FAILURE.get_or_init(|| reason);
                    output.has_failed = true;
                    return;
                }
            }
        }
    }
}

/// Turns a failure or a panic into its message. Translation changes no machine, so they can all go on.
fn attempt<T>(translate: impl FnOnce() -> Result<T, Failure>) -> Result<T, String> {
    let outcome = catch_unwind(AssertUnwindSafe(translate)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied());
        format!(
            "the translator has a fault: {}",
            message.unwrap_or("it panicked")
        )
    })?;
    outcome.map_err(|failure| failure.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_reason() {
        let node = std::hint::black_box(7);
        let reason = attempt::<()>(|| panic!("node {node} has no block")).unwrap_err();
        assert_eq!(reason, "the translator has a fault: node 7 has no block");
    }
}
