//! Fits both models to a researcher's own trials, and says what those trials can decide.
//!
//! ```
//! use xval::stats::Model;
//! use xval::stats::fit::{Options, Subject, Trial};
//!
//! // Flat up to 40°, with two trials at each angle.
//! let mut trials = Vec::new();
//! for angle in [0.0, 20.0, 40.0, 60.0, 90.0, 120.0, 150.0, 180.0] {
//!     let mean = if angle <= 40.0 { 900.0 } else { 700.0 + 12.0 * angle };
//!     trials.extend([-25.0, 25.0].map(|error| Trial { angle, time: mean + error, set: None }));
//! }
//! let analysis = Options::default().run(&[Subject { name: "ann".into(), trials }])?;
//!
//! let ann = &analysis.subjects[0];
//! assert_eq!(ann.threshold.model.threshold, 40.0);
//! assert_eq!(ann.winners.cross_validation, Some(Model::Threshold));
//! println!("{}", ann.conclusion);
//! # Ok::<(), xval::stats::fit::Error>(())
//! ```

mod conclusion;
mod halves;
mod identification;
mod points;
mod results;
mod series;

use rayon::prelude::*;
use serde::Serialize;

use super::parallel::reduce_chunks;
use super::random::Stream;
use super::{MAX_ANGLES, MAX_VALUE};
use identification::Effort;
use points::{Average, Grouped};
pub use results::*;

/// A subject needs as many angles as the threshold model has parameters.
const MIN_ANGLES: usize = 4;
const MAX_SIMULATIONS: u64 = 10_000_000;

/// One person's data.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// Any label.
    pub name: String,
    /// Single trials or means, in any order.
    pub trials: Vec<Trial>,
}

/// One response time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    /// In degrees. One outside 0° to 180° is folded: 270° and −90° are both 90°.
    pub angle: f64,
    /// In any unit.
    pub time: f64,
    /// Its half for cross-validation. Give it for every trial, or for none to halve them at random.
    pub set: Option<Set>,
}

/// One of two independent sets of trials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Set {
    /// The first set.
    First,
    /// The second set.
    Second,
}

/// How to analyse the trials.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Options {
    /// Seeds the halvings and the simulations. The order of the trials and the number of threads don't matter.
    pub seed: u64,
    /// Data sets simulated from each fitted curve. The default is 4,000, or fewer for a very large table.
    pub simulations: Option<u64>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            seed: 1,
            simulations: None,
        }
    }
}

/// Why trials can't be fitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// An angle or a time is not a number, or is absurdly large.
    #[error("angles and times must be from -{MAX_VALUE:e} to {MAX_VALUE:e}, not {0:?}")]
    OutOfRange(f64),
    /// Only some of the trials have a set.
    #[error("either every trial has a set, or none has")]
    MixedSets,
    /// Nobody has enough angles; the most that anyone has is given.
    #[error(
        "a fit needs {MIN_ANGLES} different angles from 0° to 180°, and no subject has more than {0}"
    )]
    TooFewAngles(usize),
    /// There are too many different angles.
    #[error("there are {0} different angles, and the limit is {MAX_ANGLES}: round them")]
    TooManyAngles(usize),
    /// The number of simulations is out of range.
    #[error("simulations must be from 1 to {MAX_SIMULATIONS}, not {0}")]
    Simulations(u64),
}

impl Options {
    /// Fits each subject and their average, on rayon's current threads.
    pub fn run(&self, subjects: &[Subject]) -> Result<Analysis, Error> {
        let by_set = self.check(subjects)?;
        let grouped: Vec<_> = subjects.par_iter().map(Grouped::new).collect();
        let (enough, too_few): (Vec<_>, Vec<_>) = grouped
            .iter()
            .partition(|subject| subject.angles() >= MIN_ANGLES);
        if enough.is_empty() {
            return Err(Error::TooFewAngles(
                too_few
                    .iter()
                    .map(|subject| subject.angles())
                    .max()
                    .unwrap_or(0),
            ));
        }
        let angles = points::different_angles(&enough);
        if angles > MAX_ANGLES {
            return Err(Error::TooManyAngles(angles));
        }

        let stream = Stream::new(self.seed);
        let effort = Effort::new(
            self.simulations,
            enough.len(),
            enough.iter().map(|subject| subject.angles()).sum(),
        );
        let fit_one = |index: u64, _| {
            let subject = enough[index as usize];
            // A stream of the subject's own keeps the halvings of different subjects independent.
            let stream = stream.branch(subject.fingerprint());
            let points = subject.points(by_set, stream.branch(0));
            (
                vec![series::fit(subject.name, &points, effort, stream.branch(1))],
                Average::of(points),
            )
        };
        let merge = |(mut fits, average): (Vec<_>, Average), (more, other)| {
            fits.extend::<Vec<_>>(more);
            (fits, average.merge(other))
        };
        let (fits, average) = reduce_chunks(
            enough.len() as u64,
            1,
            &Default::default(),
            &fit_one,
            &merge,
        )
        .expect("nobody can cancel it");
        let balanced = average.is_balanced();
        let overall = match &fits[..] {
            [only] => only.clone(),
            _ => series::fit(
                "overall",
                &average.points(),
                Effort::new(self.simulations, 1, angles),
                stream,
            ),
        };

        let left_out = too_few.iter().map(|subject| LeftOut {
            subject: subject.name.into(),
            angles: subject.angles(),
            trials: subject.trials(),
        });
        Ok(Analysis {
            options: *self,
            halvings: (!by_set).then_some(halves::HALVINGS),
            notes: conclusion::notes(subjects, &fits, balanced),
            subjects: fits,
            overall,
            subjects_left_out: left_out.collect(),
        })
    }

    /// Whether the trials come in sets.
    fn check(&self, subjects: &[Subject]) -> Result<bool, Error> {
        if let Some(count) = self
            .simulations
            .filter(|count| !(1..=MAX_SIMULATIONS).contains(count))
        {
            return Err(Error::Simulations(count));
        }
        let trials = || subjects.iter().flat_map(|subject| &subject.trials);
        if let Some(value) = trials()
            .flat_map(|trial| [trial.angle, trial.time])
            .find(|value| value.is_nan() || value.abs() > MAX_VALUE)
        {
            return Err(Error::OutOfRange(value));
        }
        let by_set = trials().any(|trial| trial.set.is_some());
        if trials().all(|trial| trial.set.is_some() == by_set) {
            Ok(by_set)
        } else {
            Err(Error::MixedSets)
        }
    }
}
