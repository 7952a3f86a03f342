//! One simulated subject, kept whole so that it can be shown.

use serde::Serialize;

use super::{Fits, Model};

/// A subject's two sets of times, and both models' fits to them.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Specimen {
    /// The model that made the data.
    pub source: Model,
    /// The standard deviation of the noise.
    pub noise: f64,
    /// The angles.
    pub angles: Vec<f64>,
    /// The times that the models were fitted to.
    pub estimator: Vec<f64>,
    /// The times that they were cross-validated on.
    pub criterion: Vec<f64>,
    /// Both fitted curves and their scores.
    pub fits: Fits,
}

impl Specimen {
    /// The cell with the least of this is the one to show: the threshold source if it was run, at the
    /// noise nearest 200, where the paper's two curves can still be told apart.
    pub(crate) fn remoteness(source: Model, noise: f64) -> (bool, u64) {
        (source == Model::Linear, (noise - 200.0).abs() as u64)
    }
}
