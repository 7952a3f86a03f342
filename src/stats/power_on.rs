//! What Applesoft's `RND` does to the 1986 study when nobody seeds it.
//!
//! The twin runs the whole study from each of the 256 power-on states. Studies of the same size with
//! a sound generator are the controls: they give the long-run values, and what chance alone allows.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use statrs::statistics::Statistics;

use super::twin::Polar;
use super::{Cell, Design, Model, Printed, Tally, Twin, simulate};
use crate::applesoft::{Real, Repeats, Rnd};
use crate::{Cancel, Cancelled};

const CONTROLS: u64 = 1000;
/// A study's cells are independent, so the controls' cells can be recombined into this many studies.
const RECOMBINED: usize = 1_000_000;

/// The study from some power-on states, beside sound studies.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PowerOnStudy {
    /// The result from each state.
    pub states: Vec<PowerOnState>,
    /// How many of them are ruined.
    pub ruined: usize,
    /// The state that comes closest to the printed tables.
    pub closest: PowerOnState,
    /// The probability that the closest of as many sound studies comes at least as close.
    pub chance_of_closest: f64,
    /// The sound studies that were run.
    pub controls: u64,
    /// How many of them would be called ruined.
    pub controls_ruined: usize,
    /// Their median distance from the printed tables.
    pub controls_median_distance: f64,
}

/// The study from one power-on state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PowerOnState {
    /// The last byte of the seed.
    pub byte: u8,
    /// How many of its random numbers were repeats.
    #[serde(flatten)]
    pub repeats: Repeats,
    /// How many standard errors its worst figure lies from the long-run value.
    pub worst_error: f64,
    /// Whether that is over [`PowerOnStudy::RUIN`].
    pub ruined: bool,
    /// The root mean square distance of its 40 mean fits from the printed ones.
    pub distance: f64,
    /// How many of the 40 would have been printed as they are in the paper.
    pub matches: usize,
}

impl PowerOnStudy {
    /// A study is ruined when any figure is more standard errors than this from its long-run value.
    pub const RUIN: f64 = 4.0;

    /// Runs the study from each state, on rayon's current threads, and calls `progress` after each.
    /// It is `None` for no states.
    pub fn run(bytes: &[u8], progress: impl Fn() + Sync) -> Option<PowerOnStudy> {
        Self::run_cancellable(bytes, &Cancel::default(), progress).ok()?
    }

    /// The same, unless it is cancelled first.
    pub fn run_cancellable(
        bytes: &[u8],
        cancel: &Cancel,
        progress: impl Fn() + Sync,
    ) -> Result<Option<PowerOnStudy>, Cancelled> {
        let controls = Controls::run();
        let judge = |&byte: &u8| {
            cancel.check()?;
            let cells = Self::cells(byte);
            let draws = cells
                .iter()
                .map(|cell| cell.subjects * Twin::DRAWS_PER_SUBJECT)
                .sum();
            let worst_error = controls.worst_error(&cells);
            progress();
            Ok(PowerOnState {
                byte,
                repeats: Rnd::power_on(byte).repeats(draws),
                worst_error,
                ruined: worst_error > Self::RUIN,
                distance: distance(cells.iter().map(squared_gap)),
                matches: cells
                    .iter()
                    .flat_map(beside_printed)
                    .filter(|(ours, printed)| printed.miss(*ours) == 0.0)
                    .count(),
            })
        };
        let states: Result<_, _> = bytes.par_iter().with_max_len(1).map(judge).collect();
        states.map(|states| Self::of(states, &controls))
    }

    fn of(states: Vec<PowerOnState>, controls: &Controls) -> Option<PowerOnStudy> {
        let closest = *states
            .iter()
            .min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        let distances = controls.recombined_distances();
        let as_close = distances.partition_point(|&distance| distance <= closest.distance);
        Some(PowerOnStudy {
            ruined: states.iter().filter(|state| state.ruined).count(),
            closest,
            chance_of_closest: 1.0
                - (1.0 - as_close as f64 / RECOMBINED as f64).powi(states.len() as i32),
            controls: CONTROLS,
            controls_ruined: controls
                .studies
                .iter()
                .filter(|cells| controls.worst_error(cells) > Self::RUIN)
                .count(),
            controls_median_distance: distances[RECOMBINED / 2],
            states,
        })
    }

    /// The twin's results for the paper's cells, drawn in turn from one power-on state.
    pub fn cells(byte: u8) -> Vec<Cell> {
        let mut rnd = Rnd::power_on(byte);
        // Most draws are repeats, so each pair's logarithm, root, cosine and sine are worked out once.
        let mut known = HashMap::with_hasher(FxBuildHasher);
        let mut draw = || {
            let factors;
            (factors, rnd) = *known
                .entry(rnd)
                .or_insert_with(|| (Polar::draw(&mut rnd).factors(), rnd));
            factors
        };
        iproduct!(Model::BOTH, Design::default().noise)
            .filter_map(|(source, noise)| {
                let mut twin = Twin::new(source, noise);
                let subjects = (0..Printed::SUBJECTS)
                    .map(|_| twin.subject_from(&mut draw).scores.map(Real::to_f64));
                Some(Tally::of(subjects)?.summarise(source, noise))
            })
            .collect()
    }
}

/// Sound studies of the paper's size.
struct Controls {
    studies: Vec<Vec<Cell>>,
    /// The mean and standard deviation of each of a study's figures.
    long_run: Vec<(f64, f64)>,
}

impl Controls {
    fn run() -> Controls {
        let study = |seed| {
            let options = simulate::Options {
                subjects: Printed::SUBJECTS,
                seed,
                ..Default::default()
            };
            options
                .run(|_| ())
                .expect("the paper's design can be simulated")
                .paper_cells()
        };
        let studies: Vec<_> = (0..CONTROLS).into_par_iter().map(study).collect();
        let rows = studies
            .iter()
            .map(|cells| figures(cells).collect_vec())
            .collect_vec();
        let column = |index: usize| rows.iter().map(move |row| row[index]);
        let long_run = (0..rows[0].len())
            .map(|index| (column(index).mean(), column(index).std_dev()))
            .collect();
        Controls { studies, long_run }
    }

    fn worst_error(&self, cells: &[Cell]) -> f64 {
        // A rate that is all but always 1 has no standard error to measure by.
        let varying = figures(cells)
            .zip(&self.long_run)
            .filter(|(_, (mean, _))| *mean < 0.9999);
        varying
            .map(|(figure, (mean, spread))| (figure - mean).abs() / spread)
            .fold(0.0, f64::max)
    }

    /// In ascending order.
    fn recombined_distances(&self) -> Vec<f64> {
        let gaps_of = |cell: usize| {
            self.studies
                .iter()
                .map(|cells| squared_gap(&cells[cell]))
                .collect_vec()
        };
        let gaps = (0..self.studies[0].len()).map(gaps_of).collect_vec();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1986);
        let recombine = |_| {
            distance(
                gaps.iter()
                    .filter_map(|gaps| gaps.choose(&mut rng))
                    .copied(),
            )
        };
        (0..RECOMBINED)
            .map(recombine)
            .sorted_unstable_by(f64::total_cmp)
            .collect()
    }
}

fn figures(cells: &[Cell]) -> impl Iterator<Item = f64> {
    cells.iter().flat_map(|cell| cell.values.to_array())
}

fn beside_printed(cell: &Cell) -> impl Iterator<Item = (f64, Printed)> {
    cell.values
        .to_array()
        .into_iter()
        .zip(Printed::of(cell.source, cell.noise).into_iter().flatten())
}

/// The mean over one cell's printed values.
fn squared_gap(cell: &Cell) -> f64 {
    beside_printed(cell)
        .map(|(ours, printed)| (ours - printed.value).powi(2))
        .mean()
}

fn distance(squared_gaps: impl Iterator<Item = f64>) -> f64 {
    squared_gaps.mean().sqrt()
}
