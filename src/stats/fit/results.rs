//! What a fit to a researcher's data reports.

use serde::Serialize;

use super::{Options, Shape};
use crate::stats::{Criteria, Line, Model, Threshold};

/// The results for a whole table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Analysis {
    /// How it was run.
    pub options: Options,
    /// Each subject who has two angles or more.
    pub subjects: Vec<SubjectFit>,
    /// The fit to the mean of those subjects' means. With one subject, it is that subject's.
    pub overall: SubjectFit,
    /// The subjects who have only one angle. They are not in the overall fit either.
    pub subjects_left_out: Vec<LeftOut>,
    /// The subjects who are fitted, but whose angles span too little for them to be in the overall fit.
    pub subjects_not_in_overall: Vec<String>,
    /// The random halvings that cross-validation averages over, or `None` if the trials came in two sets.
    pub halvings: Option<usize>,
    /// What a reader should know about the data and their treatment.
    pub notes: Vec<String>,
    /// Those of the notes that say how the data were changed.
    #[serde(skip)]
    pub treatments: Vec<String>,
}

/// A subject with only one angle.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LeftOut {
    /// The subject's label.
    pub subject: String,
    /// Different angles, after folding.
    pub angles: usize,
    /// Trials.
    pub trials: usize,
}

/// Both models, fitted to one subject's mean time at each angle.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SubjectFit {
    /// The subject's label.
    pub subject: String,
    /// The verdict.
    pub shape: Shape,
    /// The line.
    pub linear: FittedLine,
    /// The paper's threshold model. With two or three angles it only passes through the means.
    pub threshold: Fitted<Threshold>,
    /// The flat piece covers only the lowest angle, which is no evidence of a threshold.
    pub level_on_one_angle: bool,
    /// The angles that cross-validation used: those with trials in both halves. 0 if it can't be done.
    pub cross_validated_angles: usize,
    /// The standard error of a half's mean time. Without cross-validation, that of the whole mean.
    pub noise: f64,
    /// The model that each method prefers.
    pub winners: Winners,
    /// How well this design tells the two fitted curves apart. `None` if the means are all equal, or fewer than four.
    pub identification: Option<Identification>,
    /// The verdict in plain words.
    pub conclusion: String,
    /// What was fitted, by ascending angle.
    pub means: Vec<Mean>,
}

/// A model's parameters and scores. A score is 1 − SSE/SST, or 0 where there is no variance to explain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Fitted<M> {
    /// The parameters.
    #[serde(flatten)]
    pub model: M,
    /// The conventional fit, on the means that gave the parameters.
    pub fit: f64,
    /// The fit of one half's model to the other half, averaged over both directions and all halvings.
    pub cv_fit: Option<f64>,
}

/// The line's parameters and scores, which are as in [`Fitted`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FittedLine {
    /// The parameters.
    #[serde(flatten)]
    pub model: Line,
    /// The slope's 95% interval; for a group, across people. `None` if nothing measures the noise.
    pub slope_interval: Option<[f64; 2]>,
    /// The conventional fit.
    pub fit: f64,
    /// The cross-validation fit.
    pub cv_fit: Option<f64>,
}

/// The time at one angle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mean {
    /// In degrees: from 0 to 180, if they were folded.
    pub angle: f64,
    /// The mean time.
    pub time: f64,
    /// Its standard error, if anything measures the noise. A group's leaves out each person's own level and slope.
    pub standard_error: Option<f64>,
    /// The trials behind it.
    pub trials: usize,
}

/// The model that each method prefers. A tie goes to the line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Winners {
    /// By conventional fit, which the line can't win outright.
    pub conventional: Model,
    /// By cross-validation, if it can be done.
    pub cross_validation: Option<Model>,
    /// By each criterion that has enough angles.
    #[serde(flatten)]
    pub criteria: Criteria<Model>,
}

/// The paper's experiment, run on a subject's two fitted curves as if they were the only possibilities.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Identification {
    /// At the subject's noise level, after the share of the curves' difference that noise explains is removed.
    #[serde(flatten)]
    pub corrected: Chance,
    /// The chance with the curves just as they were fitted. It is too high, since fitted noise passes for signal.
    pub uncorrected: f64,
    /// How often means drawn from the line favour the threshold model as much as these do.
    /// `None` with four angles, which the threshold model's four parameters leave nothing to test.
    pub p_value: Option<f64>,
    /// Data sets simulated from each curve.
    pub simulations: u64,
    /// The corrected chance from an eighth of the noise to eight times it. It is empty without noise, and
    /// for single subjects in a table of more than 100 subjects or 20,000 means.
    pub against_noise: Vec<Chance>,
}

/// How well the cross-validation, done as it was on the data, identifies the source at one noise level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Chance {
    /// The standard deviation of the noise.
    pub noise: f64,
    /// The chance that the winner is the source, if each curve is as likely. A guess scores 0.5.
    pub chance: f64,
    /// The same, given that the line won.
    pub if_linear_wins: Option<f64>,
    /// The same, given that the threshold model won.
    pub if_threshold_wins: Option<f64>,
}
