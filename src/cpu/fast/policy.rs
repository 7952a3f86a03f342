//! What to translate and when: only what is likely to repay the work.
//!
//! Costs are in interpreted instructions. Code that the units lack gets a unit of its own. When passing
//! between units has cost enough, a survey finds what is hot now, and that is translated as a whole.

use super::backend::COSTS;
use super::profile::Profile;
use super::sampler::{BURST, BURST_CYCLES, Report, Sampling};
use super::selection::{self, CROSSING_COST, Selection};

const CYCLES_PER_INSTRUCTION: f64 = BURST_CYCLES as f64 / BURST as f64;
/// A translation is made once this share of its cost has been lost for want of it.
const EAGERNESS: f64 = 0.08;
/// Nothing is translated for a run of fewer cycles than this, which is over in a millisecond or two.
const LEAST_PAST: f64 = 2e6;
/// A program is expected to run for at least this many more cycles, or this many times as long again.
const LEAST_FUTURE: f64 = 5e8;
const FUTURE_PER_PAST: f64 = 4.0;
/// What a translated cycle might gain from a fresh translation.
const STALENESS_COST: f64 = 0.0015;
/// Beyond an allowance, translation may take these shares of the time that it has saved, and of the time
/// that has gone on interpreting. So it slows down little a program that it can't help.
const ALLOWANCE: f64 = 100_000_000.0;
const SHARE_OF_SAVED: f64 = 0.5;
const SHARE_OF_INTERPRETED: f64 = 0.1;
/// The stride grows by one for each so many instructions interpreted since the last translation.
const STRIDE_STEP: f64 = 12_000.0;
const MAX_STRIDE: f64 = 256.0;
/// A burst with this many new sites is followed up, so that long code is seen without gaps.
const FRESH_TO_EXPLORE: usize = 2;
/// A survey traces this many instructions for each that it expects to find, over this share of the past.
const SURVEY_DEPTH: f64 = 60.0;
const SURVEY_SPAN: f64 = 0.05;

#[derive(Default)]
pub(super) struct Policy {
    /// Cycles run by the processor and its clones.
    age: f64,
    /// The age at which the profile's counts begin, and the instructions interpreted since.
    window_start: f64,
    interpreted: f64,
    next_look: f64,
    /// What may still be spent, beyond the allowance.
    credit: f64,
    /// The age at the last survey or the first translation, the crossings since, and the sites translated.
    surveyed_at: f64,
    crossings: f64,
    size: usize,
    /// During a survey, its stride and the instructions still to trace.
    survey: Option<(u64, f64)>,
    is_exploring: bool,
}

impl Policy {
    pub fn sampling(&self) -> Sampling {
        let growing = (self.interpreted / STRIDE_STEP).clamp(1.0, MAX_STRIDE) as u64;
        Sampling {
            stride: self.survey.map_or(growing, |(stride, _)| stride),
            is_survey: self.survey.is_some(),
            is_exploring: self.is_exploring,
        }
    }

    /// Takes a report. Returns whether it is time to see what is worth translating.
    pub fn note(&mut self, report: &Report, sampling: Sampling, profile: &mut Profile) -> bool {
        let [interpreted, translated] =
            [report.interpreted_cycles, report.translated_cycles].map(|cycles| cycles as f64);
        self.age += interpreted + translated;
        self.credit += (SHARE_OF_INTERPRETED * interpreted + SHARE_OF_SAVED * translated)
            / CYCLES_PER_INSTRUCTION;
        self.credit -= SHARE_OF_SAVED
            * (report.crossings as f64 * CROSSING_COST).min(translated / CYCLES_PER_INSTRUCTION);
        self.crossings += report.crossings as f64;
        self.interpreted += interpreted / CYCLES_PER_INSTRUCTION;
        // A clone may not have heard yet that a survey has begun or ended.
        if sampling.is_survey == self.survey.is_some() {
            let fresh = profile.record(&report.events, sampling.stride);
            self.is_exploring = fresh >= FRESH_TO_EXPLORE;
        }
        if let Some((_, left)) = &mut self.survey {
            *left -= report.events.len() as f64;
            return *left <= 0.0;
        }
        if self.wants_survey() {
            let length = self.size as f64 * SURVEY_DEPTH;
            let stride = SURVEY_SPAN * self.age / (length * CYCLES_PER_INSTRUCTION);
            self.survey = Some((stride.max(1.0) as u64, length));
            self.begin_window(profile);
        }
        !self.is_exploring
            && self.age >= LEAST_PAST
            && self.interpreted >= self.next_look.max(COSTS.unit)
    }

    fn can_afford(&self, sites: usize) -> bool {
        cost(sites) <= self.credit + ALLOWANCE
    }

    fn wants_survey(&self) -> bool {
        let is_fragmented =
            self.age >= 2.0 * self.surveyed_at && self.crossings * CROSSING_COST >= cost(self.size);
        let is_old =
            self.age >= 8.0 * self.surveyed_at && self.age * STALENESS_COST >= cost(self.size);
        self.size > 0 && (is_fragmented || is_old) && self.can_afford(self.size)
    }

    /// The sites that will repay translation, if it is time for that.
    pub fn select<'a>(&mut self, profile: &'a Profile) -> Option<Selection<'a>> {
        let future = LEAST_FUTURE.max(FUTURE_PER_PAST * self.age) / (self.age - self.window_start);
        let (mut selection, saving) = Selection::best(&selection::candidates(profile), future);
        let enough = EAGERNESS * cost(selection.size());
        self.next_look = enough.clamp(1.2 * self.interpreted, 4.0 * self.interpreted);
        let is_due = saving >= enough && self.can_afford(selection.size());
        if saving <= 0.0 {
            selection.parts.clear();
        }
        (is_due || self.survey.is_some()).then_some(selection)
    }

    /// Every site that has run lately.
    pub fn select_all<'a>(&self, profile: &'a Profile) -> Selection<'a> {
        let future = LEAST_FUTURE / (self.age - self.window_start).max(1.0);
        Selection::new(&selection::candidates(profile), 1.0, future)
    }

    /// Notes that so many sites have been translated, as so many instructions.
    pub fn translated(&mut self, sites: usize, instructions: usize, profile: &mut Profile) {
        self.credit -= cost(instructions);
        if self.survey.take().is_some() || self.size == 0 {
            (self.surveyed_at, self.crossings, self.size) = (self.age, 0.0, 0);
        }
        self.size += sites;
        self.begin_window(profile);
    }

    fn begin_window(&mut self, profile: &mut Profile) {
        (self.window_start, self.interpreted, self.next_look) = (self.age, 0.0, 0.0);
        profile.forget_activity();
    }
}

fn cost(instructions: usize) -> f64 {
    COSTS.unit + instructions as f64 * COSTS.instruction
}
