//! The joint normal distribution of a few means.

use std::array::from_fn;
use std::f64::consts::SQRT_2;

use statrs::function::erf::{erfc, erfc_inv};

/// The points at which a probability is averaged.
const POINTS: u32 = 1000;

pub(super) type Matrix<const N: usize> = [[f64; N]; N];

/// A normal distribution about zero, as the lower Cholesky factor of its covariance.
pub(super) struct Normal<const N: usize>(Matrix<N>);

impl<const N: usize> Normal<N> {
    pub fn new(covariance: Matrix<N>) -> Self {
        let mut factor = [[0.0; N]; N];
        for i in 0..N {
            for j in 0..=i {
                let rest = covariance[i][j] - dot(&factor[i][..j], &factor[j]);
                factor[i][j] = if i == j {
                    rest.sqrt()
                } else {
                    rest / factor[j][j]
                };
            }
        }
        Normal(factor)
    }

    /// The point that these independent standard normals stand for.
    pub fn point(&self, normals: [f64; N]) -> [f64; N] {
        self.0.map(|row| dot(&row, &normals))
    }

    /// The square of a point's Mahalanobis distance from zero.
    pub fn distance(&self, point: [f64; N]) -> f64 {
        let mut normals = [0.0; N];
        for (i, row) in self.0.iter().enumerate() {
            normals[i] = (point[i] - dot(&row[..i], &normals)) / row[i];
        }
        dot(&normals, &normals)
    }

    /// The probability of lying within every range, by Genz's method (Journal of Computational and
    /// Graphical Statistics 1, 141): each coordinate in turn is drawn within its range, given those
    /// before it. The draws are a fixed lattice, so the result changes smoothly with the covariance.
    pub fn probability(&self, ranges: [[f64; 2]; N]) -> f64 {
        const PRIMES: [f64; 4] = [2.0, 3.0, 5.0, 7.0];
        let steps: [f64; N] = from_fn(|i| PRIMES[i].sqrt());
        let weight = |index: u32| {
            let (mut normals, mut weight) = ([0.0; N], 1.0);
            for (i, row) in self.0.iter().enumerate() {
                let [low, high] = ranges[i].map(|end| (end - dot(&row[..i], &normals)) / row[i]);
                let (chance, normal) = within(low, high, (f64::from(index) * steps[i]).fract());
                if chance <= 0.0 {
                    return 0.0;
                }
                (normals[i], weight) = (normal, weight * chance);
            }
            weight
        };
        (1..=POINTS).map(weight).sum::<f64>() / f64::from(POINTS)
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The chance that a standard normal lies in a range, and the value that has `share` of that chance below it.
fn within(low: f64, high: f64, share: f64) -> (f64, f64) {
    // Only the lower tail keeps its digits.
    if low > 0.0 {
        let (chance, value) = within(-high, -low, 1.0 - share);
        return (chance, -value);
    }
    let [below, up_to] = [low, high].map(|end| erfc(-end / SQRT_2) / 2.0);
    let chance = up_to - below;
    let value = -SQRT_2 * erfc_inv(2.0 * (below + share * chance));
    (chance, value.clamp(low, high))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quadrant_has_the_probability_that_sheppard_gives() {
        for correlation in [-0.9f64, 0.0, 0.6] {
            let normal = Normal::new([[4.0, 2.0 * correlation], [2.0 * correlation, 1.0]]);
            let exact = 0.25 + correlation.asin() / std::f64::consts::TAU;
            assert!((normal.probability([[0.0, 99.0]; 2]) - exact).abs() < 1e-3);
        }
    }

    #[test]
    fn either_far_tail_keeps_its_digits() {
        for range in [[10.0, 99.0], [-99.0, -10.0]] {
            let probability = Normal::new([[1.0]]).probability([range]);
            assert!((probability / 7.619_853e-24 - 1.0).abs() < 1e-6);
        }
    }
}
