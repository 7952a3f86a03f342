//! The rates printed in "Comparing model selection methods" (blog post, 2 December 2011).

use super::Method;
use crate::stats::Criterion;

type Table = &'static [(Method, &'static [f64])];

/// The numbers of rows that the tables' columns stand for.
pub(super) const SIZES: [usize; 4] = [10, 100, 1000, 10_000];

/// From 2,000 replicates.
pub(super) const POST: Table = &[
    (Method::Cv, &[0.7260, 0.6430, 0.6585, 0.6405]),
    (Method::Validation, &[0.6195, 0.6275, 0.6220, 0.6240]),
];

/// From 200 replicates, in a comment by A.-N. Spiess.
pub(super) const COMMENT: Table = &[
    (Method::Cv, &[0.730, 0.620, 0.600]),
    (Method::Validation, &[0.635, 0.600, 0.595]),
    (Method::By(Criterion::Bic), &[0.770, 0.950, 0.985]),
];

pub(super) fn rate(table: Table, method: Method, n: usize) -> Option<f64> {
    let (_, rates) = table.iter().find(|(row, _)| *row == method)?;
    rates
        .get(SIZES.iter().position(|&size| size == n)?)
        .copied()
}
