//! Tables 1 and 2 as Collyer printed them.

use std::fmt;

use serde::Serialize;

use super::{Cell, Model};

/// The paper's noise levels, each with the line's and the threshold model's conventional fit and
/// then their cross-validation fits. These are the digits after the point, as many as were printed.
const LINEAR_SOURCE: [(f64, [u16; 4]); 5] = [
    (42.5, [997, 998, 997, 996]),
    (200.0, [94, 96, 94, 92]),
    (425.0, [80, 85, 74, 69]),
    (650.0, [63, 71, 53, 45]),
    (850.0, [48, 60, 37, 23]),
];
const THRESHOLD_SOURCE: [(f64, [u16; 4]); 5] = [
    (42.5, [94, 998, 93, 997]),
    (200.0, [89, 95, 88, 92]),
    (425.0, [74, 83, 67, 67]),
    (650.0, [59, 70, 48, 43]),
    (850.0, [49, 63, 28, 17]),
];

/// A mean fit in the paper's tables. It displays as it was printed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Printed {
    /// The value.
    pub value: f64,
    /// How many decimal places it has.
    pub decimals: u8,
}

impl Printed {
    /// The subjects behind each printed value.
    pub const SUBJECTS: u64 = 1000;
    /// A gap of more standard errors than this is taken to be more than sampling error.
    pub const NOTABLE_GAP: f64 = 3.0;

    /// The first four of a cell's [`Columns`](super::Columns), if the paper has that cell.
    pub fn of(source: Model, noise: f64) -> Option<[Printed; 4]> {
        let table = match source {
            Model::Linear => LINEAR_SOURCE,
            Model::Threshold => THRESHOLD_SOURCE,
        };
        let (_, digits) = table.into_iter().find(|&(level, _)| level == noise)?;
        Some(digits.map(|digits| {
            let decimals = digits.ilog10() + 1;
            Printed {
                value: f64::from(digits) / f64::from(10u16.pow(decimals)),
                decimals: decimals as u8,
            }
        }))
    }

    /// The unit of its last decimal place.
    pub fn step(self) -> f64 {
        1.0 / 10f64.powi(self.decimals.into())
    }

    /// How far `value` lies outside the range that would have been printed as this.
    pub fn miss(self, value: f64) -> f64 {
        ((value - self.value).abs() - self.step() / 2.0).max(0.0)
    }

    /// Whether `column` of `cell` misses this by more than the sampling error of both studies allows.
    pub fn is_at_odds_with(self, cell: &Cell, column: usize) -> bool {
        let ours = cell.standard_errors.to_array()[column];
        let both = ours * (1.0 + cell.subjects as f64 / Self::SUBJECTS as f64).sqrt();
        // A handful of subjects gives too rough a standard error to accuse the paper with.
        cell.subjects >= 100 && self.miss(cell.values.to_array()[column]) > Self::NOTABLE_GAP * both
    }
}

impl fmt::Display for Printed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(format!("{:.*}", self.decimals.into(), self.value).trim_start_matches('0'))
    }
}
