//! Splits each angle's trials in two, and scores each half's models on the other half.

use fearless_simd::{Level, Simd, dispatch};

use super::shape::Summary;
use crate::stats::lanes::{LANES, Lanes};
use crate::stats::random::{DRAWS_AT_ONCE, Draw, Stream, Variates};
use crate::stats::{Fitter, Number};

pub(super) const HALVINGS: usize = 200;
/// Each lane holds a halving.
const GROUPS: usize = HALVINGS / LANES;

/// One angle's trials, split in two in one or many ways.
pub(super) struct Halves {
    /// The mean time of all the trials.
    pub centre: f64,
    /// For each group of halvings, how far each half's mean is from the centre. Given sets fill every lane of one group.
    offsets: Vec<[[f64; LANES]; 2]>,
    /// The squared standard error of a half's mean.
    pub variance: f64,
}

impl Halves {
    /// Of trials whose first `in_first` are one set, and the rest the other.
    pub fn by_set(times: &[f64], in_first: usize, all: &Summary) -> Option<Self> {
        let sets: [&[f64]; 2] = times.split_at(in_first).into();
        sets.iter().all(|set| !set.is_empty()).then(|| Halves {
            centre: all.mean,
            variance: half_variance(all, in_first),
            offsets: vec![sets.map(|set| [Summary::of(all.angle, set).mean - all.mean; LANES])],
        })
    }

    /// The sum of two subjects' halves.
    pub fn add(mut self, other: Self) -> Self {
        for (mine, theirs) in self
            .values()
            .zip(other.offsets.as_flattened().as_flattened())
        {
            *mine += theirs;
        }
        Halves {
            centre: self.centre + other.centre,
            variance: self.variance + other.variance,
            ..self
        }
    }

    /// Turns a sum over subjects into their mean.
    pub fn divided(mut self, subjects: f64) -> Self {
        self.values().for_each(|offset| *offset /= subjects);
        Halves {
            centre: self.centre / subjects,
            variance: self.variance / (subjects * subjects),
            ..self
        }
    }

    fn values(&mut self) -> impl Iterator<Item = &mut f64> {
        self.offsets
            .as_flattened_mut()
            .as_flattened_mut()
            .iter_mut()
    }
}

/// The variance of a half's mean, averaged over the two halves.
fn half_variance(all: &Summary, in_first: usize) -> f64 {
    let first = in_first as f64;
    all.squares / all.freedom * (1.0 / first + 1.0 / (all.count - first)) / 2.0
}

/// Halves trials at random.
pub(super) struct Halver {
    variates: Variates,
    uniforms: Vec<Draw>,
    used: usize,
}

impl Halver {
    pub fn new(stream: Stream) -> Self {
        let uniforms = Variates::buffer(GROUPS * DRAWS_AT_ONCE);
        Halver {
            variates: Variates::new(Level::new(), stream),
            used: uniforms.len(),
            uniforms,
        }
    }

    /// Selection sampling (Knuth, TAOCP vol. 2, 3.4.2): each trial joins the first half with the
    /// probability that fills that half exactly. An odd trial goes to the second.
    pub fn halve(&mut self, trials: &[f64], all: &Summary) -> Option<Halves> {
        let (centre, in_first) = (all.mean, trials.len() / 2);
        if in_first == 0 {
            return None;
        }
        let mut offsets = Vec::with_capacity(GROUPS);
        dispatch!(Level::new(), simd => {
            let zero = Lanes::all(simd, 0.0);
            let mut halvings = [(zero, zero.whole(in_first)); GROUPS];
            for (index, time) in trials.iter().enumerate() {
                let (offset, left) = (zero.splat(time - centre), zero.whole(trials.len() - index));
                for ((sum, wanted), uniform) in halvings.iter_mut().zip(self.next_uniforms()) {
                    let passed_over = (Lanes::widen(simd, uniform) * left).at_least(*wanted);
                    *sum = *sum + Lanes::select(passed_over, zero, offset);
                    *wanted = *wanted - Lanes::select(passed_over, zero, zero.whole(1));
                }
            }
            let weights = [zero.splat(1.0 / in_first as f64), zero.splat(-1.0 / (trials.len() - in_first) as f64)];
            for (sum, _) in halvings {
                offsets.push([(sum * weights[0]).to_array(), (sum * weights[1]).to_array()]);
            }
        });
        Some(Halves {
            centre,
            offsets,
            variance: half_variance(all, in_first),
        })
    }

    fn next_uniforms(&mut self) -> &[Draw] {
        if self.used == self.uniforms.len() {
            self.variates.fill_uniform(&mut self.uniforms);
            self.used = 0;
        }
        self.used += GROUPS;
        &self.uniforms[self.used - GROUPS..self.used]
    }
}

/// The sum of each half's fit to the other, for the line and for the threshold model. A half whose
/// sum of squares is no more than `negligible` has no variance to explain, and scores 0.
#[inline(always)]
pub(super) fn both_ways<S: Simd>(
    fitter: &Fitter,
    sets: &[Vec<Lanes<S>>; 2],
    negligible: f64,
) -> [Lanes<S>; 2] {
    let zero = sets[0][0].whole(0);
    let (forward, backward) = (
        fitter.fit(&sets[0], &sets[1]),
        fitter.fit(&sets[1], &sets[0]),
    );
    let mut sums = [zero; 2];
    for (scores, criterion_squares) in [
        (forward.scores, backward.total_squares),
        (backward.scores, forward.total_squares),
    ] {
        let flat = zero.splat(negligible).at_least(criterion_squares);
        sums[0] = sums[0] + Lanes::select(flat, zero, scores.cv_linear);
        sums[1] = sums[1] + Lanes::select(flat, zero, scores.cv_threshold);
    }
    sums
}

/// The mean cross-validation fit of the line and of the threshold model.
pub(super) fn cross_validate(fitter: &Fitter, halves: &[&Halves], negligible: f64) -> [f64; 2] {
    let groups = halves[0].offsets.len();
    let totals = dispatch!(Level::new(), simd => {
        let zero = Lanes::all(simd, 0.0);
        let (mut sets, mut totals) = ([vec![zero; halves.len()], vec![zero; halves.len()]], [zero; 2]);
        for group in 0..groups {
            for (half, set) in sets.iter_mut().enumerate() {
                for (time, angle) in set.iter_mut().zip(halves) {
                    *time = zero.splat(angle.centre - halves[0].centre) + Lanes::load(simd, angle.offsets[group][half]);
                }
            }
            let [linear, threshold] = both_ways(fitter, &sets, negligible);
            totals = [totals[0] + linear, totals[1] + threshold];
        }
        totals.map(Lanes::to_array)
    });
    totals.map(|lanes| lanes.iter().sum::<f64>() / (2 * groups * LANES) as f64)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_half_is_equally_likely() {
        // The sum of any two of these times tells which two they are.
        let trials = [1.0, 2.0, 4.0, 8.0, 16.0];
        let (mut halver, all) = (Halver::new(Stream::new(1)), Summary::of(0.0, &trials));
        let halvings = (0..50).flat_map(|_| halver.halve(&trials, &all).unwrap().offsets);
        let counts = halvings
            .flat_map(|[first, _]| first)
            .map(|offset| (2.0 * (all.mean + offset)).round() as u32)
            .counts();
        assert_eq!(counts.len(), 10);
        assert!(
            counts
                .iter()
                .all(|(sum, count)| sum.count_ones() == 2 && (880..1120).contains(count)),
            "{counts:?}"
        );
    }
}
