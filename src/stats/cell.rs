//! The results of one source at one noise level, and what a pair of such cells implies.

use serde::Serialize;

use super::Model;

/// The results of one source model at one noise level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Cell {
    /// The model that made the data.
    pub source: Model,
    /// The standard deviation of the noise.
    pub noise: f64,
    /// How many subjects were drawn.
    pub subjects: u64,
    /// The means, rates and correlation. One that these subjects leave undefined is NaN.
    #[serde(flatten)]
    pub values: Columns,
    /// The standard error of each value, estimated from the same subjects.
    pub standard_errors: Columns,
}

impl Cell {
    /// How often cross-validation names this cell's source.
    pub(crate) fn cv_right(&self) -> Estimate {
        let wins = self.values.cv_wins;
        Estimate {
            value: if self.source == Model::Threshold {
                wins
            } else {
                1.0 - wins
            },
            standard_error: self.standard_errors.cv_wins,
        }
    }
}

/// One figure for each thing that the study measures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Columns<T = f64> {
    /// The line's mean conventional fit (Table 1).
    pub conv_linear: T,
    /// The threshold model's mean conventional fit (Table 1).
    pub conv_threshold: T,
    /// The line's mean cross-validation fit (Table 2).
    pub cv_linear: T,
    /// The threshold model's mean cross-validation fit (Table 2).
    pub cv_threshold: T,
    /// The mean correlation of the estimator and criterion sets.
    pub set_r: T,
    /// How often the threshold model fits at least as well conventionally (Figure 1).
    pub conv_wins: T,
    /// How often it does in cross-validation (Figure 1).
    pub cv_wins: T,
    /// The correlation across subjects of its two margins over the line (Figure 3).
    pub margin_r: T,
}

impl Columns {
    /// The columns' names, in the order of [`to_array`](Self::to_array).
    pub const NAMES: [&str; 8] = [
        "conv_linear",
        "conv_threshold",
        "cv_linear",
        "cv_threshold",
        "set_r",
        "conv_wins",
        "cv_wins",
        "margin_r",
    ];
}

impl<T> Columns<T> {
    /// The figures, in the order of [`NAMES`](Columns::NAMES).
    pub fn to_array(self) -> [T; 8] {
        [
            self.conv_linear,
            self.conv_threshold,
            self.cv_linear,
            self.cv_threshold,
            self.set_r,
            self.conv_wins,
            self.cv_wins,
            self.margin_r,
        ]
    }

    /// Converts each figure.
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Columns<U> {
        Columns {
            conv_linear: convert(self.conv_linear),
            conv_threshold: convert(self.conv_threshold),
            cv_linear: convert(self.cv_linear),
            cv_threshold: convert(self.cv_threshold),
            set_r: convert(self.set_r),
            conv_wins: convert(self.conv_wins),
            cv_wins: convert(self.cv_wins),
            margin_r: convert(self.margin_r),
        }
    }
}

/// A value and its standard error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The value.
    pub value: f64,
    /// Its standard error.
    pub standard_error: f64,
}

impl Estimate {
    /// A count's share of some independent trials, with its binomial standard error.
    pub(crate) fn share(count: f64, trials: f64) -> Self {
        let value = count / trials;
        Estimate {
            value,
            standard_error: (value * (1.0 - value) / trials).sqrt(),
        }
    }
}

/// The paper's Figure 2 at one noise level: with equal priors, the probability that a model was the
/// source, given that it won. It is `None` for a model that never won.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Posterior {
    /// The standard deviation of the noise.
    pub noise: f64,
    /// The probability that the line was the source when it won.
    pub linear: Option<Estimate>,
    /// The probability that the threshold model was the source when it won.
    pub threshold: Option<Estimate>,
}

impl Posterior {
    /// From the threshold model's rates of winning under each source, estimated independently.
    pub fn from_win_rates(noise: f64, under_linear: Estimate, under_threshold: Estimate) -> Self {
        let losses = |wins: Estimate| Estimate {
            value: 1.0 - wins.value,
            ..wins
        };
        Posterior {
            noise,
            linear: share(losses(under_linear), losses(under_threshold)),
            threshold: share(under_threshold, under_linear),
        }
    }

    /// For cross-validation, at each noise level that `cells` hold under both sources.
    pub fn of(cells: &[Cell]) -> Vec<Posterior> {
        let under = |source| cells.iter().filter(move |cell| cell.source == source);
        let wins = |cell: &Cell| Estimate {
            value: cell.values.cv_wins,
            standard_error: cell.standard_errors.cv_wins,
        };
        under(Model::Linear)
            .filter_map(|linear| {
                let threshold = under(Model::Threshold).find(|cell| cell.noise == linear.noise)?;
                Some(Posterior::from_win_rates(
                    linear.noise,
                    wins(linear),
                    wins(threshold),
                ))
            })
            .collect()
    }
}

/// `f64::hypot` differs in its last bit from host to host. This rounds well on all, by one of Newton's steps.
fn hypotenuse(a: f64, b: f64) -> f64 {
    let (long, short) = (a.abs().max(b.abs()), a.abs().min(b.abs()));
    let root = long.mul_add(long, short * short).sqrt();
    let lost = |x: f64| x.mul_add(x, -(x * x));
    let excess = (-short).mul_add(short, root * root - long * long) + lost(root) - lost(long);
    if root > 0.0 {
        root - excess / (2.0 * root)
    } else {
        a + b
    }
}

/// right / (right + wrong), with its standard error by the delta method.
fn share(right: Estimate, wrong: Estimate) -> Option<Estimate> {
    let total = right.value + wrong.value;
    let spread = hypotenuse(
        wrong.value * right.standard_error,
        right.value * wrong.standard_error,
    );
    (total > 0.0).then(|| Estimate {
        value: right.value / total,
        standard_error: spread / (total * total),
    })
}
