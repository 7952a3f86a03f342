//! How many subjects a cell would make the printed tables scatter as they do.
//!
//! A cell's four mean fits are taken as normal about their long-run values, with one subject's
//! covariance divided by the number of subjects. The likelihood of that number is then the
//! probability that all 40 means round to what was printed.

mod normal;

use std::array::from_fn;

use fearless_simd::Level;
use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use serde::Serialize;

use super::random::{Stream, Variates};
use super::simulate::{Batch, Error, Options};
use super::{Columns, Design, Model, Printed};
use crate::Cancel;
use normal::{Matrix, Normal};

/// The numbers of subjects that are considered.
const RANGE: [u64; 2] = [10, Printed::SUBJECTS];
const CURVE_STEPS: u32 = 20;
/// Those that get a row of their own: the paper's ten blocks, its one block, and some between and below.
const SIZES: [u64; 5] = [Printed::SUBJECTS, 500, 200, VersusPaper::BLOCK, 50];

/// The printed tables, held against the long-run values.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct VersusPaper {
    /// The likeliest number of subjects in a cell.
    pub subjects: u64,
    /// The lower end of its 95% profile interval.
    pub low: u64,
    /// The upper end.
    pub high: u64,
    /// The log-likelihood of the likeliest.
    pub log_likelihood: f64,
    /// The subjects of each cell that were simulated for its long-run values.
    pub simulated: u64,
    /// Some numbers of subjects, from the paper's 1,000 down.
    pub sizes: Vec<Size>,
    /// Numbers of subjects from 10 to 1,000, each with its log-likelihood.
    pub curve: Vec<(u64, f64)>,
    /// The 40 printed values.
    pub values: Vec<PrintedValue>,
}

/// How well one number of subjects explains the print.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Size {
    /// Subjects in a cell.
    pub subjects: u64,
    /// The logarithm of the probability that the 40 means round to the printed ones.
    pub log_likelihood: f64,
    /// The printed values that are over three standard errors from the long run, even allowing for rounding.
    pub outlying: usize,
    /// The share of [`VersusPaper::STUDIES`] such studies that lie at least as far out, by Mahalanobis distance.
    pub further_out: f64,
}

/// One of the paper's mean fits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PrintedValue {
    /// The source model of its cell.
    pub source: Model,
    /// The noise of its cell.
    pub noise: f64,
    /// Which fit it is, as [`Columns`] names it.
    pub column: &'static str,
    /// What was printed.
    pub printed: Printed,
    /// The long-run mean.
    pub long_run: f64,
    /// The standard deviation among subjects.
    pub deviation: f64,
}

impl PrintedValue {
    /// How far above the long run it is, beyond rounding, in standard errors of a mean of so many subjects.
    pub fn excess(&self, subjects: u64) -> f64 {
        let miss = self.printed.miss(self.long_run);
        miss.copysign(self.printed.value - self.long_run) * (subjects as f64).sqrt()
            / self.deviation
    }
}

impl VersusPaper {
    /// The subjects in one of the paper's ten blocks.
    pub const BLOCK: u64 = 100;
    /// Enough subjects a cell that our own sampling error hardly shows in any figure.
    pub const AMPLE: u64 = 1_000_000;
    /// The studies that are drawn at each size.
    pub const STUDIES: u64 = 20_000;
    /// The log-likelihood falls by this at the ends of a 95% interval: half of χ²'s critical value.
    const DROP: f64 = 1.920_729_4;

    /// Simulates the paper's ten cells afresh, on rayon's current threads, and weighs the print against them.
    ///
    /// `subjects` is held between 100,000, below which our own sampling error would move the answer, and 10,000,000.
    pub fn new(subjects: u64, seed: u64, cancel: &Cancel) -> Result<Self, Error> {
        let simulated = subjects.clamp(100_000, 10_000_000);
        let cells = iproduct!(Model::BOTH, Design::default().noise)
            .map(|(source, noise)| LongRun::simulate(source, noise, simulated, seed, cancel));
        let cells: Vec<LongRun> = cells.try_collect()?;
        let likelihood = |subjects: u64| -> f64 {
            let each = cells.par_iter().map(|cell| cell.log_likelihood(subjects));
            each.collect::<Vec<_>>().iter().sum()
        };
        let [least, most] = RANGE;
        let subjects = first_where(least, most, |n| likelihood(n + 1) <= likelihood(n));
        let log_likelihood = likelihood(subjects);
        let is_plausible = |n| likelihood(n) >= log_likelihood - Self::DROP;
        let values = cells.iter().flat_map(|cell| cell.values).collect_vec();
        let size = |&subjects: &u64| Size {
            subjects,
            log_likelihood: likelihood(subjects),
            outlying: (values.iter())
                .filter(|value| value.excess(subjects).abs() > Printed::NOTABLE_GAP)
                .count(),
            further_out: further_out(&cells, subjects, Stream::new(seed).branch(subjects)),
        };
        let ratio = (most / least) as f64;
        let curve = (0..=CURVE_STEPS).map(|step| {
            (least as f64 * ratio.powf(f64::from(step) / f64::from(CURVE_STEPS))).round() as u64
        });
        Ok(VersusPaper {
            subjects,
            low: first_where(least, subjects, is_plausible),
            high: first_where(subjects, most, |n| !is_plausible(n + 1)),
            log_likelihood,
            simulated,
            sizes: SIZES.par_iter().map(size).collect(),
            curve: curve.map(|n| (n, likelihood(n))).collect(),
            values,
        })
    }
}

/// The first of `low..high` from which on `holds` is true, or else `high`.
fn first_where(low: u64, high: u64, holds: impl Fn(u64) -> bool) -> u64 {
    low + Vec::from_iter(low..high).partition_point(|&n| !holds(n)) as u64
}

/// One cell's printed values, and how a subject's four fits vary together.
struct LongRun {
    values: [PrintedValue; 4],
    covariance: Matrix<4>,
}

impl LongRun {
    fn simulate(
        source: Model,
        noise: f64,
        subjects: u64,
        seed: u64,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let printed = Printed::of(source, noise).expect("the paper has its own cells");
        let options = Options {
            design: Design {
                noise: vec![noise],
                ..Design::default()
            },
            sources: vec![source],
            subjects,
            seed,
            target: None,
        };
        // Sums of products of the fits, measured from the print. A fifth value of 1 gives their plain sums.
        let products = |batch: Batch| {
            let mut sums = [[0.0; 5]; 4];
            for fits in &batch.subjects {
                let scores = fits.scores;
                let fits = [
                    scores.conv_linear,
                    scores.conv_threshold,
                    scores.cv_linear,
                    scores.cv_threshold,
                ];
                let offsets: [f64; 5] =
                    from_fn(|i| fits.get(i).map_or(1.0, |fit| fit - printed[i].value));
                sums = from_fn(|i| from_fn(|j| sums[i][j] + offsets[i] * offsets[j]));
            }
            sums
        };
        let mut means = [[0.0; 5]; 4];
        options.for_each_batch(products, |sums| {
            means = from_fn(|i| from_fn(|j| means[i][j] + sums[i][j] / subjects as f64));
            cancel.check().map_err(Error::from)
        })?;
        let covariance: Matrix<4> =
            from_fn(|i| from_fn(|j| means[i][j] - means[i][4] * means[j][4]));
        let values = from_fn(|i| PrintedValue {
            source,
            noise,
            column: Columns::NAMES[i],
            printed: printed[i],
            long_run: printed[i].value + means[i][4],
            deviation: covariance[i][i].sqrt(),
        });
        Ok(LongRun { values, covariance })
    }

    /// Of the four means of so many subjects.
    fn covariance(&self, subjects: u64) -> Matrix<4> {
        self.covariance
            .map(|row| row.map(|entry| entry / subjects as f64))
    }

    fn log_likelihood(&self, subjects: u64) -> f64 {
        let ranges = self.values.map(|value| {
            [-0.5, 0.5]
                .map(|side| value.printed.value + side * value.printed.step() - value.long_run)
        });
        Normal::new(self.covariance(subjects))
            .probability(ranges)
            .ln()
    }
}

/// Draws whole studies, rounds them as the paper's was, and counts those at least as far from the long run.
fn further_out(cells: &[LongRun], subjects: u64, stream: Stream) -> f64 {
    let studies = VersusPaper::STUDIES as usize;
    let mut variates = Variates::new(Level::new(), stream);
    let mut draws = Variates::buffer(4 * studies / super::lanes::LANES);
    let (mut papers, mut distances) = (0.0, vec![0.0; studies]);
    for cell in cells {
        let mut covariance = cell.covariance(subjects);
        let sampling = Normal::new(covariance);
        for (i, value) in cell.values.iter().enumerate() {
            covariance[i][i] += value.printed.step().powi(2) / 12.0;
        }
        let with_rounding = Normal::new(covariance);
        papers += with_rounding.distance(
            cell.values
                .map(|value| value.printed.value - value.long_run),
        );
        variates.fill_normal(&mut draws);
        let steps = cell.values.map(|value| value.printed.step());
        for (distance, normals) in distances.iter_mut().zip(draws.as_flattened().as_chunks().0) {
            let errors = sampling.point(normals.map(f64::from));
            *distance += with_rounding.distance(from_fn(|i| {
                let long_run = cell.values[i].long_run;
                ((long_run + errors[i]) / steps[i]).round() * steps[i] - long_run
            }));
        }
    }
    distances
        .iter()
        .filter(|&&distance| distance >= papers)
        .count() as f64
        / studies as f64
}
