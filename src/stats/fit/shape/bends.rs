//! Tests whether the means bend, and which way.
//!
//! A contrast here is a weighted sum of the means that is 0 for any line. Its signs run +, −, + along
//! the angles, which makes it 0 or less for every curve that only bends down. So a large one is evidence
//! against all those curves at once, and the line, at which it is largest, is the only one to calibrate on.

use std::f64::consts::TAU;

use itertools::{Itertools, izip};
use statrs::distribution::ContinuousCDF;

use super::threshold::Splits;
use super::{Curve, Moments, student};

/// No more places than this are tried for a bend.
const PLACES: usize = 32;
/// The shares of the false alarms that are allowed to a corner, a jump and a bend downwards.
const SHARES: [f64; 3] = [0.5, 0.3, 0.2];
/// A contrast of about this many standard errors is just enough to tell.
const BORDERLINE: f64 = 2.3;
const MAX_HANDICAP: f64 = 1.0;

/// The p values of a bend each way. A line gives either a value below α with a chance of about α at most.
pub(super) struct Bends {
    pub up: f64,
    pub down: f64,
    /// The inflation of the largest upward contrast.
    pub inflation: f64,
}

struct Contrast {
    /// For the first so many means, scaled to a variance of 1.
    terms: Vec<f64>,
    /// Its value over its standard error.
    t: f64,
    inflation: f64,
    /// The `t` that its shape would have if that shape made the whole slope of the means.
    expected: f64,
}

/// A contrast's part in a test.
struct Entry<'a> {
    contrast: &'a Contrast,
    handicap: f64,
    score: f64,
}

impl Bends {
    /// Of a curve with four angles or more.
    pub fn test(curve: &Curve, splits: &Splits) -> Self {
        let count = curve.len();
        let places = (0..PLACES)
            .map(|place| 1 + place * (count - 3) / (PLACES - 1))
            .dedup()
            .collect_vec();
        let corner =
            |&last: &usize| Contrast::new(curve, splits, last, curve.angles[last], f64::INFINITY);
        let jump = |&last: &usize| {
            // As when the time leaves the level for a line that starts a little above it.
            let start = 2.0 * curve.angles[0] - curve.angles[last + 1];
            Contrast::new(curve, splits, last, start, splits.step_misfit(last))
        };
        let corners = places.iter().map(corner).collect_vec();
        // One slow trial can lift the last mean, so a rise must show at two angles if there are enough.
        let rising = &corners[..corners.len() - usize::from(count > 4)];
        let jumps = places[..rising.len()]
            .iter()
            .filter(|_| count > 4)
            .map(jump)
            .collect_vec();

        let up = rising
            .iter()
            .map(|corner| corner.entered(1.0, handicap(corner.expected)));
        let leaps = izip!(&jumps, rising)
            .map(|(jump, corner)| jump.entered(1.0, handicap(corner.expected.max(BORDERLINE))));
        let down = corners.iter().map(|corner| corner.entered(-1.0, 0.0));
        let [up, leaps, down] = [up.collect_vec(), leaps.collect(), down.collect()]
            .map(|chain| p_of_best(curve, &chain));
        let largest = rising
            .iter()
            .chain(&jumps)
            .max_by(|one, other| one.t.total_cmp(&other.t));
        Bends {
            up: at_least_once((up / SHARES[0]).min(leaps / SHARES[1])),
            down: at_least_once(down / SHARES[2]),
            inflation: largest.map_or(1.0, |contrast| contrast.inflation),
        }
    }
}

/// The chance of a rare event, from the number of times that it is expected.
fn at_least_once(expected: f64) -> f64 {
    -(-expected).exp_m1()
}

/// The overall slope says how large a true corner at each place would be. One that would be too small
/// to see, or too large to miss, deserves few of the false alarms: as in a likelihood ratio, it must score this much more.
fn handicap(expected: f64) -> f64 {
    ((expected - BORDERLINE).powi(2) / (2.0 * expected.max(0.0))).min(MAX_HANDICAP)
}

impl Contrast {
    /// The best contrast for a shape that is 0 up to the angle at `last`, and then the angle less `start`.
    /// The noise comes from what it leaves of the line's misfit, or from a rival's misfit if that is less.
    fn new(curve: &Curve, splits: &Splits, last: usize, start: f64, rival_misfit: f64) -> Self {
        let shape = |index: usize| {
            if index > last {
                curve.angles[index] - start
            } else {
                0.0
            }
        };
        let point = |index: usize| [curve.angles[index], shape(index), curve.weights[index]];
        // What a line leaves of the shape has the right signs until that line overtakes it.
        let (mut moments, mut end) = (Moments::of((0..=last + 1).map(point)), last + 2);
        while end < curve.len() {
            let longer = moments.with(point(end));
            if longer.line().at(curve.angles[end]) > shape(end) {
                break;
            }
            (moments, end) = (longer, end + 1);
        }
        let line = moments.line();
        let mut terms = (0..end)
            .map(point)
            .map(|[x, y, weight]| weight * (y - line.at(x)))
            .collect_vec();
        let size = curve.variance_of(&terms).sqrt().max(f64::MIN_POSITIVE);
        terms.iter_mut().for_each(|term| *term /= size);

        let value: f64 = izip!(&terms, &curve.means)
            .map(|(term, mean)| term * (mean - curve.means[0]))
            .sum();
        let misfit = (splits.all().misfit() - value * value).min(rival_misfit);
        let inflation = curve.inflation(&terms);
        let share = if value > 0.0 {
            curve.share_with_noise()
        } else {
            1.0
        };
        let error = (curve.noise(misfit, 3).max(splits.rounding) * inflation / share).sqrt();
        // The line's misfit is the same whichever contrast is large by luck, so it can't favour that one.
        let line_error =
            (curve.noise(splits.all().misfit(), 2).max(splits.rounding) * inflation).sqrt();
        Contrast {
            t: value / error,
            expected: size * splits.all().slope() / line.slope / line_error,
            terms,
            inflation,
        }
    }

    fn entered(&self, sign: f64, handicap: f64) -> Entry<'_> {
        Entry {
            contrast: self,
            handicap,
            score: sign * self.t - handicap,
        }
    }
}

/// The chance that a line gives any of a chain of contrasts as high a score as the best has: at most that
/// of the first, plus that of each scoring so when the one before does not (Hunter, J. Applied Probability 13, 597).
fn p_of_best(curve: &Curve, chain: &[Entry]) -> f64 {
    let best = chain
        .iter()
        .max_by(|one, other| one.score.total_cmp(&other.score));
    let Some(best) = best.filter(|best| best.score > 0.0) else {
        return 1.0;
    };
    let share = if best.contrast.t > 0.0 {
        curve.share_with_noise()
    } else {
        1.0
    };
    let freedom = curve
        .freedom_of(&best.contrast.terms, share * curve.freedom_beside(3))
        .max(0.5);
    let bar = |entry: &Entry| best.score + entry.handicap;
    let crossing = |(one, next): (&Entry, &Entry)| {
        let products = izip!(&one.contrast.terms, &next.contrast.terms, &curve.weights);
        let cosine = products
            .map(|(a, b, weight)| a * b / weight)
            .sum::<f64>()
            .clamp(-1.0, 1.0);
        let (a, b, sine) = (bar(one), bar(next), (1.0 - cosine * cosine).sqrt());
        wedge(a, (b - cosine * a).atan2(a * sine), freedom)
            + wedge(b, (a - cosine * b).atan2(b * sine), freedom)
    };
    let ends = [&chain[0], &chain[chain.len() - 1]].map(|end| student(freedom).sf(bar(end)));
    (ends[0].midpoint(ends[1]) + chain.iter().tuple_windows().map(crossing).sum::<f64>())
        .max(ends[0])
        .max(ends[1])
}

/// Owen's T function for Student's t: the chance of lying beyond a line at this distance, within an
/// angle of its normal. By Gauss's rule of four points.
fn wedge(distance: f64, angle: f64, freedom: f64) -> f64 {
    const RULE: [[f64; 2]; 4] = [
        [0.069_431_84, 0.173_927_42],
        [0.330_009_48, 0.326_072_58],
        [0.669_990_52, 0.326_072_58],
        [0.930_568_16, 0.173_927_42],
    ];
    let beyond = |[share, weight]: [f64; 2]| {
        weight * (1.0 + (distance / (share * angle).cos()).powi(2) / freedom).powf(-freedom / 2.0)
    };
    angle / TAU * RULE.map(beyond).iter().sum::<f64>()
}
