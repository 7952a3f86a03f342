//! The two rival accounts of response time against angle.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Number;

/// One of the two models, as the source of the data or as the winner of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// A straight line in the angle
    Linear,
    /// Flat up to a threshold, then a straight line
    Threshold,
}

impl Model {
    /// Both, in the order of the paper's tables.
    pub const BOTH: [Model; 2] = [Model::Linear, Model::Threshold];
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Model::Linear => "linear",
            Model::Threshold => "threshold",
        })
    }
}

/// The linear model's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line<T = f64> {
    /// Time per degree.
    pub slope: T,
    /// Time at 0°.
    pub intercept: T,
}

impl<T: Number> Line<T> {
    /// The time predicted at `angle`.
    #[inline(always)]
    pub fn at(&self, angle: T) -> T {
        self.slope * angle + self.intercept
    }
}

/// The threshold model's parameters. Its two pieces need not meet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold<T = f64> {
    /// Time up to and including the threshold.
    pub level: T,
    /// The last angle of the flat piece.
    pub threshold: T,
    /// Time per degree above the threshold.
    pub slope: T,
    /// Where the sloping piece would cross 0°.
    pub intercept: T,
}

impl<T: Number> Threshold<T> {
    /// The time predicted at `angle`.
    #[inline(always)]
    pub fn at(&self, angle: T) -> T {
        let above = Line {
            slope: self.slope,
            intercept: self.intercept,
        };
        T::select(self.threshold.at_least(angle), self.level, above.at(angle))
    }
}
