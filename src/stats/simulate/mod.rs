//! The 1986 study in `f64`, on any design and with any number of subjects.
//!
//! ```
//! use xval::stats::Design;
//! use xval::stats::simulate::Options;
//!
//! let design = Design { noise: vec![200.0, 850.0], ..Design::default() };
//! let simulation = Options { design, subjects: 2000, ..Options::default() }.run(|_subjects| ())?;
//!
//! // How likely is a threshold, given that the threshold model won?
//! let [quiet, noisy] = [0, 1].map(|level| simulation.posteriors[level].threshold.unwrap().value);
//! assert!(quiet > 0.75 && noisy < 0.65);
//! # Ok::<(), xval::stats::simulate::Error>(())
//! ```

mod limits;
pub(super) mod sampler;
mod target;

use fearless_simd::Level;
use itertools::{Itertools, iproduct};
use serde::Serialize;

use super::parallel::{for_each_chunk, reduce_chunks};
use super::random::Stream;
use super::{
    Cell, Criteria, Criterion, Design, Estimate, Fits, Fitter, Model, Posterior, Specimen,
    VersusPaper,
};
use crate::{Cancel, Cancelled};
pub use limits::Error;
use sampler::{Sampler, Totals};
pub use target::{NoiseRange, Scan};

/// What to simulate. The default is the paper's design, with 100,000 subjects in each cell.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Options {
    /// The angles, source models and noise levels.
    pub design: Design,
    /// The sources to draw from.
    pub sources: Vec<Model>,
    /// Subjects in each cell.
    pub subjects: u64,
    /// A cell's subjects depend on this, its source and its noise, and not on threads, CPU or other cells.
    pub seed: u64,
    /// Also finds the noise at which a winner is the true model with at least this probability.
    pub target: Option<f64>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            design: Design::default(),
            sources: Model::BOTH.into(),
            subjects: 100_000,
            seed: 1,
            target: None,
        }
    }
}

/// The result of a simulation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Simulation {
    /// What was run.
    pub options: Options,
    /// Each source at each noise level.
    pub cells: Vec<SimulatedCell>,
    /// The paper's Figure 2, if both sources were run.
    pub posteriors: Vec<Posterior>,
    /// The search for a target probability, if one was asked for.
    pub scan: Option<Scan>,
    /// The first subject of one cell, to show.
    pub example: Specimen,
    /// The printed tables against the long run, if the caller has added them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub versus_paper: Option<VersusPaper>,
}

/// One source at one noise level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SimulatedCell {
    /// What the paper measures.
    #[serde(flatten)]
    pub cell: Cell,
    /// How often each criterion, given the estimator set alone, names this cell's source.
    pub criteria: Criteria<Estimate>,
}

/// Consecutive subjects of one cell.
#[derive(Clone, Debug)]
pub struct Batch {
    /// The model that made the data.
    pub source: Model,
    /// The standard deviation of the noise.
    pub noise: f64,
    /// How many of the cell's subjects come before these.
    pub start: u64,
    /// Each subject's fits.
    pub subjects: Vec<Fits>,
}

impl Simulation {
    /// The cells without their criteria, as a replay has them.
    pub fn paper_cells(&self) -> Vec<Cell> {
        self.cells.iter().map(|simulated| simulated.cell).collect()
    }
}

impl Options {
    /// Simulates on rayon's current threads, in constant memory. `progress` hears of subjects as they are finished.
    pub fn run(&self, progress: impl Fn(u64) + Sync) -> Result<Simulation, Error> {
        self.run_cancellable(&Cancel::default(), progress)
    }

    /// The same, unless it is cancelled first.
    pub fn run_cancellable(
        &self,
        cancel: &Cancel,
        progress: impl Fn(u64) + Sync,
    ) -> Result<Simulation, Error> {
        let study = Study::new(self)?;
        let cells = self.cells().map(|(source, noise)| {
            study.cell(
                source,
                self.sampler(&study, source, noise),
                self.subjects,
                cancel,
                &progress,
            )
        });
        let scan = |target| target::scan(&study, self, target, cancel, &progress);
        let mut simulation = Simulation {
            options: self.clone(),
            cells: cells.try_collect()?,
            posteriors: Vec::new(),
            versus_paper: None,
            example: self.example(&study),
            scan: self.target.map(scan).transpose()?,
        };
        simulation.posteriors = Posterior::of(&simulation.paper_cells());
        Ok(simulation)
    }

    /// Checks the options, and counts the subjects that [`run`](Self::run) draws in all.
    pub fn total_subjects(&self) -> Result<u64, Error> {
        let study = Study::new(self)?;
        let scanned = self
            .target
            .map_or(0, |_| target::total_subjects(&study, self));
        Ok(self.cells().count() as u64 * self.subjects + scanned)
    }

    /// Draws the very subjects that [`run`](Self::run) summarises, in constant memory.
    /// `prepare` sees batches on any thread, and `take` sees what it makes of them in order.
    pub fn for_each_batch<T: Send, E: From<Error>>(
        &self,
        prepare: impl Fn(Batch) -> T + Sync,
        mut take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let study = Study::new(self)?;
        self.cells().try_for_each(|(source, noise)| {
            let sampler = self.sampler(&study, source, noise);
            let size = sampler.chunk_size();
            let work = |chunk, count| {
                prepare(Batch {
                    source,
                    noise,
                    start: chunk * size,
                    subjects: sampler.subjects(Level::new(), chunk, count),
                })
            };
            for_each_chunk(self.subjects, size, work, &mut take)
        })
    }

    fn example(&self, study: &Study) -> Specimen {
        let (source, noise) = self
            .cells()
            .min_by_key(|&(source, noise)| Specimen::remoteness(source, noise))
            .expect("checked options have a cell");
        let [estimator, criterion] = self.sampler(study, source, noise).first_sets();
        let fits = study.fitter.fit(&estimator, &criterion);
        Specimen {
            source,
            noise,
            angles: self.design.angles.clone(),
            estimator,
            criterion,
            fits,
        }
    }

    fn cells(&self) -> impl Iterator<Item = (Model, f64)> {
        iproduct!(
            self.sources.iter().copied().unique(),
            self.design
                .noise
                .iter()
                .copied()
                .unique_by(|noise| noise.to_bits())
        )
    }

    fn sampler<'a>(&self, study: &'a Study, source: Model, noise: f64) -> Sampler<'a> {
        study.sampler(
            source,
            noise,
            Stream::new(self.seed).branch(noise.to_bits()),
        )
    }
}

/// A design that has passed its checks.
struct Study {
    fitter: Fitter,
    /// The noise-free times of each source.
    means: [Vec<f64>; 2],
}

impl Study {
    fn new(options: &Options) -> Result<Self, Error> {
        limits::check_options(options)?;
        let study = Study {
            fitter: options.design.fitter()?,
            means: Model::BOTH.map(|source| options.design.means(source)),
        };
        limits::check_noise(&study, &options.design.noise)?;
        Ok(study)
    }

    fn sampler(&self, source: Model, noise: f64, stream: Stream) -> Sampler<'_> {
        Sampler {
            fitter: &self.fitter,
            means: &self.means[source as usize],
            noise,
            stream: stream.branch(source as u64),
        }
    }

    /// The range of the noise-free times, over both sources.
    fn span(&self) -> (f64, f64) {
        self.means
            .iter()
            .flatten()
            .copied()
            .minmax()
            .into_option()
            .unwrap_or_default()
    }

    fn cell(
        &self,
        source: Model,
        sampler: Sampler,
        subjects: u64,
        cancel: &Cancel,
        progress: &(impl Fn(u64) + Sync),
    ) -> Result<SimulatedCell, Cancelled> {
        let work = |chunk, count| {
            let totals = sampler.totals(Level::new(), chunk, count);
            progress(count);
            totals
        };
        let totals = reduce_chunks(
            subjects,
            sampler.chunk_size(),
            cancel,
            &work,
            &Totals::merge,
        )?;
        let right = |criterion: Criterion| {
            criterion.threshold_break_even(sampler.means.len())?;
            let (wins, subjects) = (totals.threshold_wins[criterion as usize], subjects as f64);
            Some(Estimate::share(
                if source == Model::Threshold {
                    wins
                } else {
                    subjects - wins
                },
                subjects,
            ))
        };
        Ok(SimulatedCell {
            cell: totals.tally.summarise(source, sampler.noise),
            criteria: Criteria::from_fn(right),
        })
    }
}
