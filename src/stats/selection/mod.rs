//! The 2011 comparison of model-selection methods: how often does each pick y ~ x1 over y ~ x1 + x2?
//!
//! x1 and x2 are uniform on (0, 1), and y = x1 + `effect` × x2 + e with e standard normal.
//!
//! ```
//! use xval::stats::selection::{Method, Options};
//!
//! let options = Options { n: vec![100], replicates: 2000, ..Options::default() };
//! let selection = options.run(|_rows| ())?;
//! let rate = |method| selection.rates.iter().find(|rate| rate.method == method).unwrap().rate;
//! assert!(rate(Method::CvShared) > rate(Method::Cv));
//! # Ok::<(), xval::stats::selection::Error>(())
//! ```

mod native;
mod published;
mod r_2011;
pub(crate) mod regression;
pub(crate) mod twin;
pub(crate) mod votes;

use fearless_simd::Level;
use itertools::Itertools;
use serde::Serialize;

use crate::{Cancel, Cancelled};
pub use votes::Method;
use votes::Votes;

/// AICc needs this many rows.
const MIN_ROWS: usize = 6;
const MAX_ROWS: usize = 10_000_000;
const MAX_FOLDS: usize = 10_000;
const MAX_REPLICATES: u64 = 1_000_000_000_000;
/// A larger coefficient would cost the sums of squares their precision.
const MAX_EFFECT: f64 = 1000.0;
/// The larger model's parameters.
const MIN_TRAINING_ROWS: usize = 3;

/// What to run. The default is the post's design.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Options {
    /// The numbers of rows in a replicate.
    pub n: Vec<usize>,
    /// Data sets drawn at each n.
    pub replicates: u64,
    /// Folds of cross-validation.
    pub folds: usize,
    /// The share of the rows that validation fits to.
    pub train_share: f64,
    /// The true coefficient of x2. At 0, the smaller model is the true one.
    pub effect: f64,
    /// The same seed gives the same rates on any number of threads.
    pub seed: u64,
    /// Draws R's random numbers of 2011, on one thread. The post used seed 1.
    pub as_published: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            n: published::SIZES.into(),
            replicates: 2000,
            folds: 5,
            train_share: 0.7,
            effect: 0.0,
            seed: 1,
            as_published: false,
        }
    }
}

/// The result of a run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Selection {
    /// What was run.
    pub options: Options,
    /// For each method, its rate at each n in ascending order.
    pub rates: Vec<Rate>,
}

/// How often one method picked y ~ x1, at one number of rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    /// The method.
    pub method: Method,
    /// Rows in a replicate.
    pub n: usize,
    /// Replicates drawn.
    pub replicates: u64,
    /// The share of them in which it picked y ~ x1.
    pub rate: f64,
    /// The binomial standard error of that share.
    pub standard_error: f64,
    /// The rate in the post, if it has one for this design.
    pub post: Option<f64>,
    /// The rate in the comment on the post, if it has one for this design.
    pub comment: Option<f64>,
}

/// Why a comparison can't be run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// A number is outside its limits, which the text gives.
    #[error("{0}")]
    OutOfRange(String),
    /// It was stopped from outside.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Options {
    /// Runs the comparison on rayon's current threads. `progress` hears of rows as they are finished.
    pub fn run(&self, progress: impl Fn(u64) + Sync) -> Result<Selection, Error> {
        self.run_cancellable(&Cancel::default(), progress)
    }

    /// The same, unless it is cancelled first.
    pub fn run_cancellable(
        &self,
        cancel: &Cancel,
        progress: impl Fn(u64) + Sync,
    ) -> Result<Selection, Error> {
        self.check()?;
        let votes: Vec<Votes> = if self.as_published {
            let seed = self
                .seed
                .try_into()
                .map_err(|_| Error::OutOfRange(format!("R's seeds end at {}", u32::MAX)))?;
            let mut generator = r_2011::Generator::new(seed);
            self.sizes()
                .map(|n| generator.votes(n, self, cancel, &progress))
                .try_collect()?
        } else {
            self.sizes()
                .map(|n| native::votes(Level::new(), n, self, cancel, &progress))
                .try_collect()?
        };
        Ok(self.summarise(&votes))
    }

    /// The rows that a run draws in all.
    pub fn total_rows(&self) -> u64 {
        self.sizes()
            .map(|n| self.replicates.saturating_mul(n as u64))
            .fold(0, u64::saturating_add)
    }

    /// Each n once, in ascending order.
    pub(crate) fn sizes(&self) -> impl Iterator<Item = usize> {
        self.n.iter().copied().sorted().dedup()
    }

    /// Halves go to the even number, as in R's `round`.
    pub(crate) fn training_rows(&self, n: usize) -> usize {
        (self.train_share * n as f64).round_ties_even() as usize
    }

    pub(crate) fn summarise(&self, votes: &[Votes]) -> Selection {
        let post = Options::default();
        let comparable = (self.folds, self.train_share, self.effect)
            == (post.folds, post.train_share, post.effect);
        let rates = (0..Method::ALL.len()).flat_map(|method| {
            votes
                .iter()
                .map(move |votes| votes.rate(method, comparable))
        });
        Selection {
            options: Options {
                n: self.sizes().collect(),
                ..self.clone()
            },
            rates: rates.collect(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let require = |holds: bool, problem: String| {
            if holds {
                Ok(())
            } else {
                Err(Error::OutOfRange(problem))
            }
        };
        let Options {
            replicates,
            folds,
            train_share,
            effect,
            ..
        } = *self;
        require(!self.n.is_empty(), "there must be at least one n".into())?;
        require(
            (1..=MAX_REPLICATES).contains(&replicates),
            format!("replicates must be from 1 to {MAX_REPLICATES}, not {replicates}"),
        )?;
        require(
            (2..=MAX_FOLDS).contains(&folds),
            format!("folds must be from 2 to {MAX_FOLDS}, not {folds}"),
        )?;
        require(
            train_share > 0.0 && train_share < 1.0,
            format!("the train share must be between 0 and 1, as 0.7 is, not {train_share}"),
        )?;
        require(
            effect.abs() <= MAX_EFFECT,
            format!("the effect must be from -{MAX_EFFECT} to {MAX_EFFECT}, not {effect}"),
        )?;
        self.sizes().try_for_each(|n| {
            require((MIN_ROWS..=MAX_ROWS).contains(&n), format!("n must be from {MIN_ROWS}, which AICc needs, to {MAX_ROWS}, not {n}"))?;
            require(folds <= n, format!("{n} rows can't fill {folds} folds"))?;
            let rows = self.training_rows(n);
            require(
                (MIN_TRAINING_ROWS..n).contains(&rows),
                format!("a train share of {train_share} fits {rows} of {n} rows, but validation needs {MIN_TRAINING_ROWS} to fit and 1 to score"),
            )
        })
    }
}
