//! Ways to choose between two least-squares models from one data set.

use std::fmt;

use serde::Serialize;

/// A measure of fit that charges for parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Criterion {
    /// Adjusted R².
    AdjR2,
    /// Akaike's information criterion (IEEE Trans. Automatic Control 19, 716).
    Aic,
    /// AIC corrected for small samples (Hurvich and Tsai, Biometrika 76, 297).
    Aicc,
    /// The Bayesian information criterion (Schwarz, Annals of Statistics 6, 461).
    Bic,
}

impl Criterion {
    /// All four, in the order of the tables.
    pub const ALL: [Criterion; 4] = [Self::AdjR2, Self::Aic, Self::Aicc, Self::Bic];

    /// The share of the simple model's squared error that the complex model must get below to win.
    ///
    /// Each criterion comes down to this one number, so a simulation needs no logarithms. The counts
    /// of parameters leave out the error variance, which the information criteria add as R does.
    /// It is `None` where there are too few points for the criterion to be defined.
    ///
    /// ```
    /// use xval::stats::Criterion;
    ///
    /// assert_eq!(Criterion::AdjR2.break_even(6, 2, 4), Some(0.5));
    /// assert_eq!(Criterion::Aicc.break_even(6, 2, 4), None);
    /// ```
    pub fn break_even(self, points: usize, simple: usize, complex: usize) -> Option<f64> {
        let n = points as f64;
        // Lower is better: the squared error times this factor orders models as the criterion does.
        let factor = |parameters: usize| {
            let (p, k) = (parameters as f64, parameters as f64 + 1.0);
            let penalised = |penalty: f64| (penalty / n).exp();
            match self {
                _ if points <= parameters => None,
                Self::AdjR2 => Some((n - 1.0) / (n - p)),
                Self::Aic => Some(penalised(2.0 * k)),
                Self::Aicc => (n > k + 1.0).then(|| penalised(2.0 * k * n / (n - k - 1.0))),
                Self::Bic => Some(penalised(k * n.ln())),
            }
        };
        Some(factor(simple)? / factor(complex)?)
    }

    /// [`break_even`](Self::break_even) for the line's 2 parameters and the threshold model's 4.
    pub(crate) fn threshold_break_even(self, angles: usize) -> Option<f64> {
        self.break_even(angles, 2, 4)
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::AdjR2 => "adj. R²",
            Self::Aic => "AIC",
            Self::Aicc => "AICc",
            Self::Bic => "BIC",
        })
    }
}

/// One result for each [`Criterion`]; `None` where it is not defined.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Criteria<T> {
    /// By adjusted R².
    pub adj_r2: Option<T>,
    /// By AIC.
    pub aic: Option<T>,
    /// By AICc.
    pub aicc: Option<T>,
    /// By BIC.
    pub bic: Option<T>,
}

impl<T> Criteria<T> {
    /// The fields' names, in the order of [`Criterion::ALL`].
    pub const NAMES: [&str; 4] = ["adj_r2", "aic", "aicc", "bic"];

    pub(crate) fn from_fn(result: impl FnMut(Criterion) -> Option<T>) -> Self {
        let [adj_r2, aic, aicc, bic] = Criterion::ALL.map(result);
        Criteria {
            adj_r2,
            aic,
            aicc,
            bic,
        }
    }

    /// The results, in the order of [`Criterion::ALL`].
    pub fn to_array(self) -> [Option<T>; 4] {
        [self.adj_r2, self.aic, self.aicc, self.bic]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The textbook formula, turned so that lower is better.
    fn score(criterion: Criterion, n: f64, parameters: f64, error: f64) -> f64 {
        let (k, deviance) = (parameters + 1.0, n * (error / n).ln());
        match criterion {
            Criterion::AdjR2 => error / (n - parameters),
            Criterion::Aic => deviance + 2.0 * k,
            Criterion::Aicc => deviance + 2.0 * k + 2.0 * k * (k + 1.0) / (n - k - 1.0),
            Criterion::Bic => deviance + k * n.ln(),
        }
    }

    #[test]
    fn the_models_tie_at_the_break_even_share() {
        for criterion in Criterion::ALL {
            for points in [7, 16, 1000] {
                let share = criterion.threshold_break_even(points).unwrap();
                let [simple, complex] = [(2.0, 50.0), (4.0, 50.0 * share)]
                    .map(|(p, error)| score(criterion, points as f64, p, error));
                assert!((simple - complex).abs() < 1e-9, "{criterion} at {points}");
            }
        }
    }

    #[test]
    fn too_few_points_leave_a_criterion_undefined() {
        let defined = |points| {
            Criterion::ALL.map(|criterion| criterion.threshold_break_even(points).is_some())
        };
        assert_eq!(defined(4), [false; 4]);
        assert_eq!(defined(6), [true, true, false, true]);
        assert_eq!(defined(7), [true; 4]);
    }
}
