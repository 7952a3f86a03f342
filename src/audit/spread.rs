//! The third step: where each printed number lies among reruns on a sound generator.
//!
//! A number is unusual only if it lies further out, in standard deviations, than any number of any
//! rerun: Westfall and Young's max-T test. If the machine's generator were sound, its run would be one
//! among equals, so the chance of a false alarm is at most one in the number of runs, however many
//! numbers are printed.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Printed;
use super::tape::{Generator, Replay, Tape};
use crate::applesoft::Real;
use crate::applesoft::twin::{Code, Observer, Shown, Site};
use crate::{Cancel, Cancelled};

/// The reruns of a short program and of a long one, and the steps that those between take in all.
const MOST_RERUNS: u64 = 199;
pub(super) const FEWEST_RERUNS: u64 = 39;
const STEP_BUDGET: u64 = 200_000_000;
/// The most values that are kept from all reruns.
const MAX_VALUES: usize = 2_000_000;
/// Nothing nearer than this many standard deviations is unusual, however few the reruns.
const LEAST_DEVIATIONS: f64 = 3.0;
const STEPS_BETWEEN_CHECKS: u64 = 1 << 20;

/// Where a printed number lies among those that the reruns printed in its place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    /// Their mean.
    pub mean: f64,
    /// Their standard deviation.
    pub sd: f64,
    /// The percentage of them that are lower, with half of those that are equal.
    pub percentile: f64,
    /// Whether it lies further out than any number of any rerun.
    pub unusual: bool,
}

pub(super) fn default_reruns(tape: &Tape) -> usize {
    (STEP_BUDGET / tape.steps.max(1)).clamp(FEWEST_RERUNS, MOST_RERUNS) as usize
}

/// Keeps the first numbers from each site. One that is never printed stays NaN.
struct Collector {
    /// The places in `values` that each site has yet to fill.
    places: FxHashMap<Site, std::ops::Range<usize>>,
    values: Vec<f64>,
}

impl Observer<Real> for Collector {
    #[inline]
    fn show(&mut self, shown: Shown<Real, &[u8]>) {
        if let Shown::Number(site, value) = shown
            && let Some(place) = self.places.get_mut(&site).and_then(Iterator::next)
        {
            self.values[place] = value.to_f64();
        }
    }
}

fn mean_and_sd(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (count - 1.0).max(1.0)).sqrt())
}

/// Gives each of `printed` its spread, as far as there is room. A rerun takes at most `max_steps`.
pub(super) fn place(
    printed: &mut [Printed],
    (code, tape): (&Code, &Tape),
    reruns: usize,
    max_steps: u64,
    cancel: &Cancel,
) -> Result<(), Cancelled> {
    let sites = printed.iter().filter(|number| number.earlier == 0).count();
    let quota = (MAX_VALUES / reruns / sites).max(1) as u64;
    let mut tested: Vec<&mut Printed> = printed
        .iter_mut()
        .filter(|number| number.earlier < quota)
        .collect();
    tested.sort_by_key(|number| number.site);
    let mut places = FxHashMap::default();
    for (index, number) in tested.iter().enumerate() {
        places.entry(number.site).or_insert(index..index).end += 1;
    }
    let count = tested.len();
    let rerun = |number: usize| {
        let collector = Collector {
            places: places.clone(),
            values: vec![f64::NAN; count],
        };
        let mut replay = Replay::new(
            code,
            tape,
            Generator::sound(number as u64, tape.rnd),
            collector,
        );
        while replay.steps < max_steps && !replay.is_over() {
            cancel.check()?;
            replay.run_to(max_steps.min(replay.steps + STEPS_BETWEEN_CHECKS));
        }
        Ok(replay.twin.observer.values)
    };
    let runs: Vec<Vec<f64>> = (0..reruns)
        .into_par_iter()
        .map(rerun)
        .collect::<Result<_, _>>()?;

    let (mut furthest, mut deviations) = (LEAST_DEVIATIONS, Vec::new());
    for (index, number) in tested.iter_mut().enumerate() {
        let own = number.value.to_f64();
        let mut values: Vec<f64> = runs
            .iter()
            .map(|run| run[index])
            .filter(|value| !value.is_nan())
            .collect();
        if 2 * values.len() < reruns || values.iter().all(|&value| value == own) {
            continue;
        }
        let (mean, sd) = mean_and_sd(&values);
        let halves: usize = values
            .iter()
            .map(|&value| usize::from(value < own) + usize::from(value <= own))
            .sum();
        let percentile = 50.0 * halves as f64 / values.len() as f64;
        number.spread = Some(Spread {
            mean,
            sd,
            percentile,
            unusual: false,
        });
        // The test treats every run alike, the machine's included.
        values.push(own);
        let (centre, scale) = mean_and_sd(&values);
        let deviation = |value: f64| (value - centre).abs() / scale;
        values.pop();
        furthest = values.into_iter().map(deviation).fold(furthest, f64::max);
        deviations.push((index, deviation(own)));
    }
    for (index, deviation) in deviations {
        if let Some(spread) = &mut tested[index].spread {
            spread.unusual = deviation > furthest;
        }
    }
    Ok(())
}
