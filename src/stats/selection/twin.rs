//! The replicates that `basic/model-selection.bas` draws and scores, worked out from the seed alone.

use super::Options;
use super::regression::{Errors, Replicate};
use crate::applesoft::{Real, Rnd};
use crate::stats::Scalar;
use crate::stats::twin::Polar;

/// The calls of `RND` for one row: x1, x2, two for the noise and one for its second fold.
pub(crate) const DRAWS_PER_ROW: u64 = 5;

/// Draws and scores the next replicate of `n` rows in Applesoft's arithmetic.
pub(crate) fn next_replicate(options: &Options, n: usize, rnd: &mut Rnd) -> Errors<Real> {
    let (folds, effect) = (options.folds, Real::from_constant(options.effect));
    let mut places_left: Vec<i64> = (0..folds)
        .map(|fold| (n - fold).div_ceil(folds) as i64)
        .collect();
    let mut replicate = Replicate::new(Real::ZERO, folds);
    for row in 0..n {
        let (x1, x2) = (rnd.draw(), rnd.draw());
        let Polar { radius, direction } = Polar::draw(rnd);
        let noise = (radius * direction.cos()).rounded();
        let y = (x1 + effect * x2 + noise).rounded();
        let mut lot = (Real::from_count(n - row) * rnd.draw()).int().to_f64() as i64;
        let drawn = places_left[..folds - 1].iter().position(|places| {
            lot -= places;
            lot < 0
        });
        let second = drawn.unwrap_or(folds - 1);
        places_left[second] -= 1;
        replicate.add_row(
            [x1, x2, y],
            [row % folds, second],
            row >= options.training_rows(n),
        );
    }
    replicate.finish()
}
