//! A pilot's people, as sources of simulated trials.

use itertools::{Itertools, izip};
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use crate::stats::Line;
use crate::stats::fit::shape::{VarianceModel, parabola};
use crate::stats::fit::{Moments, Sample, Summary};

pub(super) struct Person {
    /// The time against the height of a shape.
    line: Line,
    cells: Vec<Cell>,
    /// The residuals, each divided by its mean to this power.
    residuals: Vec<f64>,
    power: f64,
    /// A simulated mean is no lower, as far as its noise goes.
    floor: f64,
}

struct Cell {
    angle: f64,
    trials: usize,
    /// How this person bends unlike the others, beyond what trial noise explains.
    own_bend: f64,
}

/// The people whose noise can be measured, each with a level and a rate fitted to the pilot's `shape`.
pub(super) fn people(samples: &[&Sample], shape: impl Fn(f64) -> f64) -> Vec<Person> {
    let summaries = samples
        .iter()
        .map(|sample| sample.summaries())
        .collect_vec();
    let power = Moments::of_values(summaries.iter().map(|own| VarianceModel::new(own).power))
        .y
        .clamp(0.0, 3.0)
        / 2.0;
    let person = |(sample, own, bends): (&&Sample, &Vec<Summary>, Vec<f64>)| {
        let floor = own.iter().map(|at| at.mean.abs()).fold(1e-100, f64::max) / 20.0;
        let scaled = |residual: f64, mean: f64| residual / mean.max(floor).powf(power);
        let residuals = if own.iter().any(|at| at.squares > 0.0) {
            let repeated = izip!(own, sample.times_by_angle()).filter(|(at, _)| at.freedom > 0.0);
            let scales = repeated.map(|(at, times)| {
                (
                    at.mean,
                    scaled((at.count / at.freedom).sqrt(), at.mean),
                    times,
                )
            });
            scales
                .flat_map(|(mean, scale, times)| {
                    times.iter().map(move |time| (time - mean) * scale)
                })
                .collect_vec()
        } else {
            // Without repeats, the noise is what the pilot's shape and a parabola leave.
            let line = Moments::of(own.iter().map(|at| [shape(at.angle), at.mean, 1.0])).line();
            let rest = own
                .iter()
                .map(|at| [at.angle, at.mean - line.at(shape(at.angle)), 1.0]);
            let (smooth, scale) = (
                parabola(rest.clone()).0,
                (own.len() as f64 / (own.len() as f64 - 3.0)).sqrt(),
            );
            let residuals = izip!(own, rest, smooth)
                .map(|(at, [_, rest, _], smooth)| scaled((rest - smooth) * scale, at.mean));
            residuals.filter(|_| own.len() > 3).collect()
        };
        let centre = Moments::of_values(residuals.iter().copied()).y;
        let cell = |(at, own_bend): (&Summary, f64)| Cell {
            angle: at.angle,
            trials: at.count as usize,
            own_bend,
        };
        residuals
            .iter()
            .any(|residual| residual.abs() > scaled(1e-9 * floor, floor))
            .then(|| Person {
                line: Moments::of(own.iter().map(|at| [shape(at.angle), at.mean, 1.0])).line(),
                cells: izip!(own, bends).map(cell).collect(),
                residuals: residuals.iter().map(|residual| residual - centre).collect(),
                power,
                floor,
            })
    };
    izip!(samples, &summaries, own_bends(&summaries))
        .filter_map(person)
        .collect()
}

/// Each person's distances from their line, less the average ones, shrunk to the share that isn't trial noise.
fn own_bends(people: &[Vec<Summary>]) -> Vec<Vec<f64>> {
    let off_line = |own: &Vec<Summary>| {
        let line = Moments::of(own.iter().map(|at| [at.angle, at.mean, 1.0])).line();
        own.iter()
            .map(|at| at.mean - line.at(at.angle))
            .collect_vec()
    };
    let mut bends = people.iter().map(off_line).collect_vec();
    let mut usual = FxHashMap::<u64, Moments>::default();
    for (at, &bend) in izip!(people.iter().flatten(), bends.iter().flatten()) {
        let moments = usual.entry(at.angle.to_bits()).or_default();
        *moments = moments.with([0.0, bend, 1.0]);
    }
    let (mut squares, mut of_noise) = (0.0, 0.0);
    for (own, bends) in izip!(people, &mut bends) {
        for (at, bend) in izip!(own, bends) {
            let usual = usual[&at.angle.to_bits()];
            *bend = (*bend - usual.y) * (usual.weight / (usual.weight - 1.0).max(1.0)).sqrt();
            squares += *bend * *bend;
            of_noise += match at.freedom > 0.0 {
                true => at.squares / at.freedom / at.count * (1.0 - 2.0 / own.len() as f64),
                false => *bend * *bend,
            };
        }
    }
    let share = if squares > of_noise {
        (1.0 - of_noise / squares).sqrt()
    } else {
        0.0
    };
    bends.iter_mut().flatten().for_each(|bend| *bend *= share);
    bends
}

impl Person {
    pub fn angles(&self) -> usize {
        self.cells.len()
    }

    pub fn trials(&self) -> usize {
        self.cells.iter().map(|cell| cell.trials).sum()
    }

    /// Somebody like this whose true curve has this shape, with so many trials an angle or else the pilot's.
    pub fn simulate(
        &self,
        shape: impl Fn(f64) -> f64,
        trials: Option<usize>,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Vec<Summary> {
        let (sign, mut times) = (if rng.random() { 1.0 } else { -1.0 }, Vec::new());
        let summary = |cell: &Cell| {
            let mean = self.line.at(shape(cell.angle)) + sign * cell.own_bend;
            let scale = mean.max(self.floor).powf(self.power);
            let time = |_| mean + scale * self.residuals[rng.random_range(0..self.residuals.len())];
            times.clear();
            times.extend((0..trials.unwrap_or(cell.trials)).map(time));
            Summary::of(cell.angle, &times)
        };
        self.cells.iter().map(summary).collect()
    }
}
