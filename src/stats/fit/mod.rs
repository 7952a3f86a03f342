//! Says whether a researcher's own trials show a threshold, and fits the paper's two models to them.
//!
//! ```
//! use xval::stats::Model;
//! use xval::stats::fit::{Options, ShapeVerdict, Subject, Trial};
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
//! assert_eq!(ann.shape.verdict, ShapeVerdict::Threshold);
//! assert_eq!(ann.threshold.model.threshold, 40.0);
//! assert_eq!(ann.winners.cross_validation, Some(Model::Threshold));
//! println!("{}", ann.conclusion);
//! # Ok::<(), xval::stats::fit::Error>(())
//! ```

mod conclusion;
mod halves;
mod identification;
mod notes;
mod plan;
mod points;
mod results;
mod sample;
mod series;
mod shape;
mod sittings;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::parallel::reduce_chunks;
use super::random::Stream;
use super::{MAX_ANGLES, MAX_VALUE};
use crate::{Cancel, Cancelled};
pub(crate) use conclusion::{degrees, p_statement};
use identification::Effort;
pub use plan::{Forecast, Needed, PlanOptions, TrueShape, VerdictRates};
use points::Average;
pub use results::*;
pub(crate) use sample::{Sample, fold};
use series::Method;
use shape::Summary;
pub(crate) use shape::{ANGLES_FOR_A_THRESHOLD, Moments, student};
pub use shape::{Judgement, Shape, ShapeVerdict};

/// The paper's threshold model has this many parameters, and needs as many angles.
pub(crate) const PAPERS_PARAMETERS: usize = 4;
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
    /// In degrees. Unless [`Options::fold`] is off, one outside 0° to 180° is folded: 270° and −90° are both 90°.
    pub angle: f64,
    /// In any unit.
    pub time: f64,
    /// Its half for cross-validation. Give it for every trial, or for none to halve them at random.
    pub set: Option<Set>,
}

/// One of two independent sets of trials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// Takes each angle the shorter way round, as by default. Turn it off for a variable that is no angle.
    pub fold: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            seed: 1,
            simulations: None,
            fold: true,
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
    /// Nobody has two angles; the most that anyone has is given.
    #[error("a slope needs 2 different angles, and no subject has more than {0}")]
    TooFewAngles(usize),
    /// There are too many different angles.
    #[error("there are {0} different angles, and the limit is {MAX_ANGLES}: round them")]
    TooManyAngles(usize),
    /// The number of simulations is out of range.
    #[error("simulations must be from 1 to {MAX_SIMULATIONS}, not {0}")]
    Simulations(u64),
    /// The threshold to plan for is not among the pilot's angles.
    #[error("a threshold of {threshold} can't be planned for, since the angles run from {} to {}", range[0], range[1])]
    ThresholdOutOfRange {
        /// What was asked for.
        threshold: f64,
        /// The lowest and the highest angle.
        range: [f64; 2],
    },
    /// The pilot has no noise to plan from.
    #[error(
        "a plan needs the pilot's noise, which takes repeated trials that differ, or four angles or more that scatter"
    )]
    NoNoise,
    /// The work was stopped.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Checked trials, ready for any analysis.
pub(crate) struct Cohort {
    options: Options,
    by_set: bool,
    /// Those with two angles or more.
    samples: Vec<Sample>,
    left_out: Vec<LeftOut>,
    /// A subject whose angles span less is left out of the overall fit, where their line would be stretched too far.
    least_span: f64,
    /// Of the subjects in the overall fit.
    angles: Vec<f64>,
    treatments: Vec<String>,
    warnings: Vec<String>,
}

impl Options {
    /// Fits each subject and their average, on rayon's current threads.
    pub fn run(&self, subjects: &[Subject]) -> Result<Analysis, Error> {
        self.run_cancellable(subjects, &Cancel::default())
    }

    /// The same, until it is cancelled.
    pub fn run_cancellable(
        &self,
        subjects: &[Subject],
        cancel: &Cancel,
    ) -> Result<Analysis, Error> {
        self.cohort_of(subjects)?.analyse(cancel)
    }

    /// The overall verdict and slope alone. It takes microseconds, which suits a simulation of your own.
    pub fn judge(&self, subjects: &[Subject]) -> Result<Judgement, Error> {
        Ok(self.cohort_of(subjects)?.judge())
    }

    /// Takes these subjects for a pilot, and says what a study like it would find.
    pub fn plan(
        &self,
        pilot: &[Subject],
        options: &PlanOptions,
        cancel: &Cancel,
    ) -> Result<Forecast, Error> {
        self.cohort_of(pilot)?.plan(options, cancel)
    }

    fn cohort_of(&self, subjects: &[Subject]) -> Result<Cohort, Error> {
        let trials = || subjects.iter().flat_map(|subject| &subject.trials);
        let mut values = trials().flat_map(|trial| [trial.angle, trial.time]);
        if let Some(value) = values.find(|value| value.is_nan() || value.abs() > MAX_VALUE) {
            return Err(Error::OutOfRange(value));
        }
        if !trials().map(|trial| trial.set.is_some()).all_equal() {
            return Err(Error::MixedSets);
        }
        let sample = |subject: &Subject| {
            Sample::new(
                subject.name.clone(),
                subject.trials.iter().collect(),
                |trial| *trial,
                self.fold,
            )
        };
        self.cohort(subjects.par_iter().map(sample).collect())
    }

    pub(crate) fn cohort(&self, samples: Vec<Sample>) -> Result<Cohort, Error> {
        if let Some(count) = self
            .simulations
            .filter(|count| !(1..=MAX_SIMULATIONS).contains(count))
        {
            return Err(Error::Simulations(count));
        }
        let (mut treatments, warnings) = (
            Vec::from_iter(notes::of_folding(&samples)),
            notes::of_trials(&samples, self.fold),
        );
        let (mut samples, too_few): (Vec<_>, Vec<_>) = samples
            .into_iter()
            .partition(|sample| sample.angles().len() > 1);
        if samples.is_empty() {
            return Err(Error::TooFewAngles(
                too_few
                    .iter()
                    .map(|sample| sample.angles().len())
                    .max()
                    .unwrap_or(0),
            ));
        }
        let different = |least_span| {
            let spanning = samples.iter().filter(|sample| sample.span() >= least_span);
            let angles = spanning
                .flat_map(Sample::angles)
                .unique_by(|angle| angle.to_bits());
            angles.sorted_by(f64::total_cmp).collect_vec()
        };
        let count = different(0.0).len();
        if count > MAX_ANGLES {
            return Err(Error::TooManyAngles(count));
        }
        let least_span = samples
            .iter()
            .map(Sample::span)
            .sorted_by(f64::total_cmp)
            .collect_vec()[samples.len() / 2]
            / 2.0;
        let angles = different(least_span);
        let by_set = samples[0].has_sets;
        if by_set {
            treatments.extend(sittings::align(&mut samples));
        }
        let left_out = too_few.into_iter().map(|sample| LeftOut {
            angles: sample.angles().len(),
            trials: sample.times().len(),
            subject: sample.name.clone(),
        });
        Ok(Cohort {
            options: *self,
            by_set,
            samples,
            left_out: left_out.collect(),
            least_span,
            angles,
            treatments,
            warnings,
        })
    }
}

impl Cohort {
    fn is_in_overall(&self, sample: &Sample) -> bool {
        sample.span() >= self.least_span
    }

    fn in_overall(&self) -> impl Iterator<Item = &Sample> {
        self.samples
            .iter()
            .filter(|sample| self.is_in_overall(sample))
    }

    fn judge(&self) -> Judgement {
        judge_all(&self.in_overall().map(Sample::summaries).collect_vec())
    }

    pub(crate) fn analyse(&self, cancel: &Cancel) -> Result<Analysis, Error> {
        let Cohort {
            options,
            by_set,
            ref samples,
            ..
        } = *self;
        let stream = Stream::new(options.seed);
        let method = |series, angles| Method {
            effort: Effort::new(options.simulations, series, angles),
            by_set,
            in_degrees: options.fold,
            cancel,
        };
        let each = method(
            samples.len(),
            samples.iter().map(|sample| sample.angles().len()).sum(),
        );
        let fit_one = |index: u64, _| {
            let sample = &samples[index as usize];
            // A stream of the subject's own keeps the halvings of different subjects independent.
            let (stream, summaries) = (stream.branch(sample.fingerprint()), sample.summaries());
            let points = sample.points(&summaries, stream.branch(0));
            let fit = series::fit(
                &sample.name,
                &points,
                &Judgement::of(&[&summaries]),
                each,
                stream.branch(1),
            )?;
            Ok((
                vec![fit],
                if self.is_in_overall(sample) {
                    Average::of(points)
                } else {
                    Average::default()
                },
            ))
        };
        type Part = Result<(Vec<SubjectFit>, Average), Cancelled>;
        let merge = |one: Part, other: Part| {
            let ((mut fits, average), (more, other)) = (one?, other?);
            fits.extend(more);
            Ok((fits, average.merge(other)))
        };
        let (fits, average) = reduce_chunks(samples.len() as u64, 1, cancel, &fit_one, &merge)??;
        let mut treatments = self.treatments.clone();
        treatments.extend((!average.is_balanced()).then(|| notes::COMPLETED.into()));
        let overall = match &fits[..] {
            [only] => only.clone(),
            _ => {
                let judgement = self.judge();
                series::fit(
                    "overall",
                    &average.points(&judgement.means),
                    &judgement,
                    method(1, self.angles.len()),
                    stream,
                )?
            }
        };
        let narrow = samples.iter().filter(|sample| !self.is_in_overall(sample));
        Ok(Analysis {
            options,
            halvings: (!by_set).then_some(halves::HALVINGS),
            notes: [
                treatments.clone(),
                self.warnings.clone(),
                notes::of_fits(&fits),
            ]
            .concat(),
            treatments,
            subjects: fits,
            overall,
            subjects_left_out: self.left_out.clone(),
            subjects_not_in_overall: narrow.map(|sample| sample.name.clone()).collect(),
        })
    }
}

fn judge_all(people: &[Vec<Summary>]) -> Judgement {
    Judgement::of(&people.iter().map(Vec::as_slice).collect_vec())
}
