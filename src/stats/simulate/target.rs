//! Finds the noise at which a winner can be believed.

use itertools::Itertools;
use serde::Serialize;

use super::limits::least_noise;
use super::{Options, Study};
use crate::stats::random::Stream;
use crate::stats::{Estimate, Model, Posterior};
use crate::{Cancel, Cancelled};

/// Each decade of the grid has these steps, about 12% apart (the R20 series of preferred numbers).
const STEPS: [u16; 20] = [
    100, 112, 125, 140, 160, 180, 200, 224, 250, 280, 315, 355, 400, 450, 500, 560, 630, 710, 800,
    900,
];

/// The paper's Figure 2 on a grid of noise levels, and where it reaches a target.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scan {
    /// The probability that was asked for.
    pub target: f64,
    /// Subjects drawn from each source at each level.
    pub subjects: u64,
    /// Where a win for the line means the line with at least that probability. There may be no range, or several.
    pub linear: Vec<NoiseRange>,
    /// The same for the threshold model.
    pub threshold: Vec<NoiseRange>,
    /// The probabilities, by ascending noise.
    pub grid: Vec<Posterior>,
}

/// Noise levels that reach the target. Ends are interpolated between the grid's levels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct NoiseRange {
    /// The least, or `None` if the range runs off the bottom of the grid.
    pub from: Option<f64>,
    /// The greatest, or `None` if the range runs off the top.
    pub to: Option<f64>,
}

/// Enough for a smooth curve, however few or many the cells have.
fn subjects(options: &Options) -> u64 {
    options.subjects.clamp(20_000, 200_000)
}

pub(super) fn total_subjects(study: &Study, options: &Options) -> u64 {
    2 * levels(study, options).len() as u64 * subjects(options)
}

pub(super) fn scan(
    study: &Study,
    options: &Options,
    target: f64,
    cancel: &Cancel,
    progress: &(impl Fn(u64) + Sync),
) -> Result<Scan, Cancelled> {
    // Every level scales the same draws, so sampling error shifts the curve but does not make it jagged.
    let (stream, subjects) = (Stream::new(options.seed), subjects(options));
    let cell = |(noise, source)| {
        let sampler = study.sampler(source, noise, stream);
        Ok(study
            .cell(source, sampler, subjects, cancel, progress)?
            .cell)
    };
    let cells = levels(study, options)
        .into_iter()
        .cartesian_product(Model::BOTH);
    let grid = Posterior::of(&cells.map(cell).collect::<Result<Vec<_>, Cancelled>>()?);
    Ok(Scan {
        target,
        subjects,
        linear: ranges(&grid, target, |at| at.linear),
        threshold: ranges(&grid, target, |at| at.threshold),
        grid,
    })
}

/// From far below the threshold source's departure from a straight line, to where noise swamps both sources.
fn levels(study: &Study, options: &Options) -> Vec<f64> {
    let (low, high) = study.span();
    let curve = &study.means[Model::Threshold as usize];
    let line = study.fitter.fit(curve, curve).linear;
    let departure = options
        .design
        .angles
        .iter()
        .zip(curve)
        .map(|(&angle, mean)| (mean - line.at(angle)).abs())
        .fold(0.0, f64::max);
    let least = least_noise(study);
    let span = if high - low > least {
        high - low
    } else {
        options.design.noise[0]
    };
    let bottom = (if departure > least { departure } else { span } / 100.0).max(least);
    let top = span * (curve.len() as f64).sqrt();
    let level = |(decade, step): (i32, u16)| match f64::from(10).powi(decade.abs()) {
        power if decade < 0 => f64::from(step) / power,
        power => f64::from(step) * power,
    };
    let grid = (-15..30).cartesian_product(STEPS).map(level);
    grid.skip_while(|&noise| noise < bottom)
        .take_while_inclusive(|&noise| noise < top)
        .collect()
}

fn ranges(
    grid: &[Posterior],
    target: f64,
    probability: impl Fn(&Posterior) -> Option<Estimate>,
) -> Vec<NoiseRange> {
    let value = |index: usize| probability(&grid[index]).map(|estimate| estimate.value);
    let crossing = |inside: usize, outside: usize| match (value(inside), value(outside)) {
        (Some(high), Some(low)) => {
            grid[inside].noise
                + (grid[outside].noise - grid[inside].noise) * (high - target) / (high - low)
        }
        _ => grid[inside].noise,
    };
    let runs = (0..grid.len()).chunk_by(|&index| value(index).is_some_and(|value| value >= target));
    let ends = runs
        .into_iter()
        .filter(|(reaches, _)| *reaches)
        .filter_map(|(_, run)| run.minmax().into_option());
    ends.map(|(first, last)| NoiseRange {
        from: (first > 0).then(|| crossing(first, first - 1)),
        to: (last + 1 < grid.len()).then(|| crossing(last, last + 1)),
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_that_rises_and_falls_gives_each_range() {
        let point = |(noise, value)| Posterior {
            noise,
            linear: Some(Estimate {
                value,
                standard_error: 0.0,
            }),
            threshold: None,
        };
        let grid = [
            (10.0, 1.0),
            (20.0, 0.5),
            (30.0, 0.75),
            (40.0, 1.0),
            (50.0, 0.5),
        ]
        .map(point);
        let expected = [
            NoiseRange {
                from: None,
                to: Some(15.0),
            },
            NoiseRange {
                from: Some(30.0),
                to: Some(45.0),
            },
        ];
        assert_eq!(ranges(&grid, 0.75, |at| at.linear), expected);
        assert_eq!(ranges(&grid, 0.75, |at| at.threshold), []);
    }
}
