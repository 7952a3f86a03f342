//! What a simulation refuses, before it starts.

use super::{Options, Study};
use crate::stats::{DesignError, MAX_ANGLES, MAX_VALUE};

const MAX_SUBJECTS: u64 = 1_000_000_000_000;
const MAX_NOISE_LEVELS: usize = 10_000;

/// Why a simulation can't be run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The models can't be fitted to the design.
    #[error(transparent)]
    Design(#[from] DesignError),
    /// A number is outside its limits, which the text gives.
    #[error("{0}")]
    OutOfRange(String),
    /// It was stopped from outside.
    #[error(transparent)]
    Cancelled(#[from] crate::Cancelled),
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Result<(), Error> {
    if holds {
        Ok(())
    } else {
        Err(Error::OutOfRange(problem()))
    }
}

pub(super) fn check_options(options: &Options) -> Result<(), Error> {
    let Options {
        design,
        subjects,
        target,
        ..
    } = options;
    require((1..=MAX_SUBJECTS).contains(subjects), || {
        format!("subjects must be from 1 to {MAX_SUBJECTS}, not {subjects}")
    })?;
    if let Some(target) = *target {
        require(target > 0.0 && target < 1.0, || {
            format!("the target must be a probability between 0 and 1, as 0.75 is, not {target}")
        })?;
    }
    let (angles, levels) = (design.angles.len(), design.noise.len());
    require(angles <= MAX_ANGLES, || {
        format!("a design may have {MAX_ANGLES} angles, and this has {angles}")
    })?;
    require((1..=MAX_NOISE_LEVELS).contains(&levels), || {
        format!("a design needs 1 to {MAX_NOISE_LEVELS} noise levels, and this has {levels}")
    })?;
    let (line, threshold) = (design.linear, design.threshold);
    let parameters = [
        ("linear.slope", line.slope),
        ("linear.intercept", line.intercept),
        ("threshold.level", threshold.level),
        ("threshold.threshold", threshold.threshold),
        ("threshold.slope", threshold.slope),
        ("threshold.intercept", threshold.intercept),
    ];
    for (name, value) in parameters
        .into_iter()
        .chain(design.angles.iter().map(|&angle| ("an angle", angle)))
    {
        require(value.abs() <= MAX_VALUE, || {
            format!("{name} must be from -{MAX_VALUE:e} to {MAX_VALUE:e}, not {value:?}")
        })?;
    }
    design.angles.windows(2).try_for_each(|pair| {
        let (gap, least) = (pair[1] - pair[0], 1e-9 * pair[0].abs().max(1.0));
        require(gap != 0.0, || {
            format!(
                "the angle {} is listed twice: a set has one mean time at each angle",
                pair[0]
            )
        })?;
        require(gap.abs() >= least, || {
            format!(
                "the angles {:?} and {:?} are too close to tell apart",
                pair[0], pair[1]
            )
        })
    })
}

/// Below this, rounding rather than noise would pick the winners.
pub(super) fn least_noise(study: &Study) -> f64 {
    let (low, high) = study.span();
    ((high - low) * 1e-6)
        .max(high.abs().max(low.abs()) * 1e-10)
        .max(1.0 / MAX_VALUE)
}

pub(super) fn check_noise(study: &Study, levels: &[f64]) -> Result<(), Error> {
    let least = least_noise(study);
    levels.iter().try_for_each(|&noise| {
        require(noise > 0.0 && noise <= MAX_VALUE, || format!("the noise is a standard deviation, above 0 and up to {MAX_VALUE:e}, not {noise:?}"))?;
        require(noise >= least, || format!("a noise of {noise:e} is lost in the rounding of these times: the least is {least:.1e}"))
    })
}
