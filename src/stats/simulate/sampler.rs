//! Draws and fits one cell's subjects, eight at a time.

use fearless_simd::{Level, Simd, dispatch};

use crate::stats::lanes::{LANES, Lanes};
use crate::stats::random::{Draw, Stream, Variates};
use crate::stats::{Criterion, Fits, Fitter, Number, Scores, Tally};

/// Normal draws are made in batches of about this many, which stay in the fastest cache.
const BATCH_DRAWS: usize = 256;

/// The source of one cell's subjects.
#[derive(Clone, Copy)]
pub(crate) struct Sampler<'a> {
    pub fitter: &'a Fitter,
    /// The noise-free time at each angle.
    pub means: &'a [f64],
    pub noise: f64,
    pub stream: Stream,
}

/// What is kept of the subjects.
pub(crate) trait Sink<T> {
    /// Takes the first `count` lanes of `fits`. Only a chunk's last group can fall short of all of them.
    fn take(&mut self, fits: &Fits<T>, count: usize);
}

impl Sampler<'_> {
    /// Subjects in a chunk: about a millisecond's work.
    pub fn chunk_size(&self) -> u64 {
        ((1 << 18) / self.means.len())
            .max(1)
            .next_multiple_of(LANES) as u64
    }

    /// The sums over a chunk's subjects.
    pub fn totals(&self, level: Level, chunk: u64, subjects: u64) -> Totals {
        let shares = Criterion::ALL.map(|criterion| {
            criterion
                .threshold_break_even(self.means.len())
                .unwrap_or(0.0)
        });
        dispatch!(level, simd => {
            let mut sink = LaneTotals { shares, whole_groups: None, rest: Vec::new() };
            self.draw(simd, chunk, subjects, &mut sink);
            sink.finish()
        })
    }

    /// The very subjects that [`totals`](Self::totals) sums.
    pub fn subjects(&self, level: Level, chunk: u64, subjects: u64) -> Vec<Fits> {
        let mut all = Vec::with_capacity(subjects as usize);
        dispatch!(level, simd => self.draw(simd, chunk, subjects, &mut all));
        all
    }

    /// The estimator and criterion sets of the first of those subjects.
    pub fn first_sets(&self) -> [Vec<f64>; 2] {
        let mut draws = self.batch();
        Variates::new(Level::new(), self.stream.branch(0)).fill_normal(&mut draws);
        let time = |(mean, draw): (&f64, &Draw)| mean + self.noise * f64::from(draw[0]);
        [0, self.means.len()]
            .map(|start| self.means.iter().zip(&draws[start..]).map(time).collect())
    }

    /// Room for the draws of some whole groups of subjects.
    fn batch(&self) -> Vec<Draw> {
        let group = 2 * self.means.len();
        Variates::buffer((BATCH_DRAWS / group).max(1) * group)
    }

    #[inline(always)]
    pub fn draw<S: Simd>(
        &self,
        simd: S,
        chunk: u64,
        subjects: u64,
        sink: &mut impl Sink<Lanes<S>>,
    ) {
        let points = self.means.len();
        let mut variates = Variates::new(simd.level(), self.stream.branch(chunk));
        let mut draws = self.batch();
        let mut times = vec![Lanes::all(simd, 0.0); 2 * points];
        let mut left = subjects as usize;
        while left > 0 {
            variates.fill_normal(&mut draws);
            for group in draws.chunks_exact(2 * points).take(left.div_ceil(LANES)) {
                let (estimator, criterion) = times.split_at_mut(points);
                self.add_noise(simd, &group[..points], estimator);
                self.add_noise(simd, &group[points..], criterion);
                sink.take(&self.fitter.fit(estimator, criterion), left.min(LANES));
                left = left.saturating_sub(LANES);
            }
        }
    }

    #[inline(always)]
    fn add_noise<S: Simd>(&self, simd: S, draws: &[Draw], times: &mut [Lanes<S>]) {
        let noise = Lanes::all(simd, self.noise);
        for ((time, draw), &mean) in times.iter_mut().zip(draws).zip(self.means) {
            *time = Lanes::all(simd, mean) + noise * Lanes::widen(simd, draw);
        }
    }
}

impl<S: Simd> Sink<Lanes<S>> for Vec<Fits> {
    #[inline(always)]
    fn take(&mut self, fits: &Fits<Lanes<S>>, count: usize) {
        self.extend((0..count).map(|lane| fits.map(|value| value.lane(lane))));
    }
}

/// The study's sums, and how often each criterion chose the threshold model.
#[derive(Clone, Copy)]
pub(crate) struct Totals<T = f64> {
    pub tally: Tally<T>,
    pub threshold_wins: [T; 4],
}

impl<T: Number<Scalar = f64>> Totals<T> {
    #[inline(always)]
    fn about(origin: Scores<T>) -> Self {
        Totals {
            tally: Tally::about(origin),
            threshold_wins: [origin.set_r.whole(0); 4],
        }
    }

    #[inline(always)]
    fn push(&mut self, scores: &Scores<T>, shares: &[f64; 4]) {
        self.tally.push(scores);
        let (zero, one) = (scores.set_r.whole(0), scores.set_r.whole(1));
        let (line_error, threshold_error) = (one - scores.conv_linear, one - scores.conv_threshold);
        for (wins, &share) in self.threshold_wins.iter_mut().zip(shares) {
            *wins = *wins
                + T::select(
                    threshold_error.at_least(line_error * one.splat(share)),
                    zero,
                    one,
                );
        }
    }
}

impl Totals {
    pub fn merge(self, other: Totals) -> Totals {
        let threshold_wins =
            std::array::from_fn(|i| self.threshold_wins[i] + other.threshold_wins[i]);
        Totals {
            tally: self.tally.merge(other.tally),
            threshold_wins,
        }
    }
}

struct LaneTotals<S: Simd> {
    /// Each criterion's break-even share.
    shares: [f64; 4],
    whole_groups: Option<Totals<Lanes<S>>>,
    rest: Vec<Fits>,
}

impl<S: Simd> Sink<Lanes<S>> for LaneTotals<S> {
    #[inline(always)]
    fn take(&mut self, fits: &Fits<Lanes<S>>, count: usize) {
        if count < LANES {
            return self.rest.take(fits, count);
        }
        let totals = match &mut self.whole_groups {
            Some(totals) => totals,
            none => none.insert(Totals::about(fits.scores)),
        };
        totals.push(&fits.scores, &self.shares);
    }
}

impl<S: Simd> LaneTotals<S> {
    fn finish(&self) -> Totals {
        let lanes = self.whole_groups.iter().flat_map(|totals| {
            (0..LANES).map(|lane| Totals {
                tally: totals.tally.map(|sum| sum.lane(lane)),
                threshold_wins: totals.threshold_wins.map(|wins| wins.lane(lane)),
            })
        });
        let rest = self.rest.iter().map(|fits| {
            let mut totals = Totals::about(fits.scores);
            totals.push(&fits.scores, &self.shares);
            totals
        });
        lanes
            .chain(rest)
            .reduce(Totals::merge)
            .expect("a chunk has a subject")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::lanes::levels;
    use crate::stats::{Design, Model};

    #[test]
    fn every_simd_level_gives_the_same_bits() {
        let design = Design::default();
        let (fitter, means) = (design.fitter().unwrap(), design.means(Model::Threshold));
        let sampler = Sampler {
            fitter: &fitter,
            means: &means,
            noise: 425.0,
            stream: Stream::new(3),
        };
        let results = |level| {
            let totals = sampler.totals(level, 0, 1003);
            (
                totals.tally.summarise(Model::Threshold, 425.0),
                totals.threshold_wins,
                sampler.subjects(level, 0, 1003),
            )
        };
        for level in levels() {
            assert!(results(level) == results(Level::new()), "{level:?}");
        }
    }
}
