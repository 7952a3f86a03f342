//! What a study measures, and the true curves that its subjects are drawn from.

use serde::{Deserialize, Serialize};

use super::{Fitter, Line, Model, Scalar, Threshold};

/// The angles, source models and noise levels of a study. The default is Collyer's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Design {
    /// The angles at which times are measured, in ascending order.
    pub angles: Vec<f64>,
    /// The standard deviations of the noise, one for each cell of a source.
    pub noise: Vec<f64>,
    /// The thresholds to try; `None` means each angle that leaves at least two above it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<f64>>,
    /// The linear source.
    #[serde(deserialize_with = "LineKeys::deserialize")]
    pub linear: Line,
    /// The threshold source.
    #[serde(deserialize_with = "ThresholdKeys::deserialize")]
    pub threshold: Threshold,
}

fn papers_line() -> Line {
    Design::default().linear
}

fn papers_threshold() -> Threshold {
    Design::default().threshold
}

/// A source as a file gives it, where a key left out keeps the paper's value.
#[derive(Deserialize)]
#[serde(remote = "Line", default = "papers_line", deny_unknown_fields)]
struct LineKeys {
    slope: f64,
    intercept: f64,
}

#[derive(Deserialize)]
#[serde(
    remote = "Threshold",
    default = "papers_threshold",
    deny_unknown_fields
)]
struct ThresholdKeys {
    level: f64,
    threshold: f64,
    slope: f64,
    intercept: f64,
}

impl Default for Design {
    fn default() -> Self {
        Design {
            angles: (0..30)
                .step_by(3)
                .chain((30..=180).step_by(30))
                .map(f64::from)
                .collect(),
            noise: vec![42.5, 200.0, 425.0, 650.0, 850.0],
            candidates: None,
            linear: Line {
                slope: 14.4,
                intercept: 1034.0,
            },
            threshold: Threshold {
                level: 1114.0,
                threshold: 21.0,
                slope: 11.0,
                intercept: 1499.0,
            },
        }
    }
}

impl Design {
    /// The default design as a TOML file, with comments.
    pub const TEMPLATE: &str = include_str!("design.toml");

    /// Reads a file like [`TEMPLATE`](Self::TEMPLATE). Its angles may come in any order.
    pub fn from_toml(text: &str) -> Result<Self, toml::de::Error> {
        let mut design: Design = toml::from_str(text)?;
        design.angles.sort_by(f64::total_cmp);
        Ok(design)
    }

    /// Whether this is the paper's design, at whatever noise levels.
    pub(crate) fn is_papers(&self) -> bool {
        *self
            == Design {
                noise: self.noise.clone(),
                ..Design::default()
            }
    }

    /// The noise-free time at each angle when `source` is the truth.
    pub fn means<S: Scalar>(&self, source: Model) -> Vec<S> {
        let constant = S::from_constant;
        let line = Line {
            slope: constant(self.linear.slope),
            intercept: constant(self.linear.intercept),
        };
        let threshold = Threshold {
            level: constant(self.threshold.level),
            threshold: constant(self.threshold.threshold),
            slope: constant(self.threshold.slope),
            intercept: constant(self.threshold.intercept),
        };
        let mean = |angle| match source {
            Model::Linear => line.at(angle),
            Model::Threshold => threshold.at(angle),
        };
        self.angles
            .iter()
            .map(|&angle| mean(constant(angle)).stored())
            .collect()
    }

    /// The fitter for these angles and candidate thresholds.
    pub fn fitter<S: Scalar>(&self) -> Result<Fitter<S>, DesignError> {
        Fitter::new(&self.angles, self.candidates.as_deref())
    }
}

/// Why the models cannot be fitted to a design.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DesignError {
    /// There are too few angles for a level and a line.
    #[error("the threshold model needs at least 3 angles, and there are {0}")]
    TooFewAngles(usize),
    /// An angle is repeated, out of order or not a number.
    #[error("the angles must be finite, different and in ascending order, and {0} is not")]
    MisplacedAngle(f64),
    /// A candidate threshold leaves one of the two pieces without enough angles.
    #[error("the candidate threshold {0} needs an angle at or below it and two angles above it")]
    UnusableCandidate(f64),
    /// The list of candidate thresholds is empty.
    #[error("the list of candidate thresholds is empty")]
    NoCandidates,
}
