//! Runs the paper's experiment on a subject's own two curves.
//!
//! The fitted threshold curve departs from the fitted line even when the truth is that line, because
//! it has been fitted to noise, and a simulation would take all of that departure for signal. So we
//! first simulate from the line, to learn how much squared error the threshold model removes by luck,
//! and shrink its departure until it stands for only the rest.

use fearless_simd::{Level, Simd, dispatch};

use super::{Chance, Identification, MIN_ANGLES};
use crate::stats::lanes::{LANES, Lanes};
use crate::stats::random::Stream;
use crate::stats::simulate::sampler::{Sampler, Sink};
use crate::stats::{Estimate, Fits, Fitter, MAX_ANGLES, Number, Posterior};

/// How much simulating each series gets.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    simulations: u64,
    against_noise: bool,
}

impl Effort {
    /// For some series that have this many angles between them.
    pub fn new(simulations: Option<u64>, series: usize, angles: usize) -> Self {
        /// Simulated angles for each curve, over all the series: a few tenths of a second in all.
        const BUDGET: u64 = 16_000_000;
        let against_noise = series <= 100 && angles <= MAX_ANGLES;
        let affordable = BUDGET / angles as u64 / if against_noise { 7 } else { 1 };
        Effort {
            simulations: simulations.unwrap_or(affordable.clamp(64, 4000)),
            against_noise,
        }
    }
}

/// A series' fitted curves, and the noise around them.
pub(super) struct Curves<'a> {
    pub fitter: &'a Fitter,
    pub angles: &'a [f64],
    pub fits: &'a Fits,
    /// Of one set in a cross-validation.
    pub noise: f64,
    /// Of the means that the curves were fitted to.
    pub noise_of_means: f64,
}

impl Curves<'_> {
    pub fn identify(&self, effort: Effort, stream: Stream) -> Identification {
        let Fits {
            linear,
            threshold,
            scores,
            total_squares,
        } = *self.fits;
        let share_left = (1.0 - scores.conv_threshold) / (1.0 - scores.conv_linear).max(1e-12);
        // Without any noise, rounding would pick the winners.
        let least_noise = 1e-6 * total_squares.sqrt();
        // Both curves get the same draws, so that equal curves score exactly a half.
        let simulate = |means: &[f64], noise: f64| {
            Outcomes::of(
                Sampler {
                    fitter: self.fitter,
                    means,
                    noise: noise.max(least_noise),
                    stream,
                },
                effort.simulations,
                share_left,
            )
        };
        let curve = |departure: f64| -> Vec<f64> {
            let at =
                |angle| linear.at(angle) + departure * (threshold.at(angle) - linear.at(angle));
            self.angles.iter().map(|&angle| at(angle)).collect()
        };

        let line = curve(0.0);
        let by_luck = simulate(&line, self.noise_of_means);
        let gain = (scores.conv_threshold - scores.conv_linear) * total_squares;
        let is_real = gain > by_luck.gain.max(1e-12 * total_squares);
        let shrunk = curve(if is_real {
            (1.0 - by_luck.gain / gain).sqrt()
        } else {
            0.0
        });
        let chance = |noise: f64, under_line: Option<f64>| {
            let under_line = under_line.unwrap_or_else(|| simulate(&line, noise).wins);
            Chance::new(
                noise,
                under_line,
                if is_real {
                    simulate(&shrunk, noise).wins
                } else {
                    under_line
                },
            )
        };

        let under_line = if self.noise == self.noise_of_means {
            by_luck.wins
        } else {
            simulate(&line, self.noise).wins
        };
        let steps = (-6..=6).filter(|_| effort.against_noise && self.noise > 0.0);
        let simulations = effort.simulations as f64;
        let as_good = if gain > 1e-12 * total_squares {
            by_luck.as_good
        } else {
            1.0
        };
        Identification {
            corrected: chance(self.noise, Some(under_line)),
            uncorrected: Chance::new(
                self.noise,
                under_line,
                simulate(&curve(1.0), self.noise).wins,
            )
            .chance,
            // The data count as one more draw, so that this is never 0.
            p_value: (self.angles.len() > MIN_ANGLES)
                .then(|| (as_good * simulations + 1.0) / (simulations + 1.0)),
            simulations: effort.simulations,
            against_noise: steps
                .map(|step| chance(self.noise * 2f64.powi(step).sqrt(), None))
                .collect(),
        }
    }
}

impl Chance {
    /// From how often the threshold model wins under each source.
    fn new(noise: f64, under_line: f64, under_threshold: f64) -> Self {
        let exact = |value| Estimate {
            value,
            standard_error: 0.0,
        };
        let posterior = Posterior::from_win_rates(noise, exact(under_line), exact(under_threshold));
        Chance {
            noise,
            chance: 0.5 + (under_threshold - under_line) / 2.0,
            if_linear_wins: posterior.linear.map(|estimate| estimate.value),
            if_threshold_wins: posterior.threshold.map(|estimate| estimate.value),
        }
    }
}

/// Means over simulated subjects.
struct Outcomes {
    /// How often the threshold model wins the cross-validation.
    wins: f64,
    /// The squared error that it removes from the line's.
    gain: f64,
    /// How often it leaves no larger a share of the line's error than it did in the real data.
    as_good: f64,
}

impl Outcomes {
    fn of(sampler: Sampler, subjects: u64, share_left: f64) -> Self {
        let sums = dispatch!(Level::new(), simd => {
            let mut sink = Sums { share_left, sums: [Lanes::all(simd, 0.0); 3] };
            sampler.draw(simd, 0, subjects, &mut sink);
            sink.sums.map(Lanes::to_array)
        });
        let [wins, gain, as_good] = sums.map(|lanes| lanes.iter().sum::<f64>() / subjects as f64);
        Outcomes {
            wins,
            gain,
            as_good,
        }
    }
}

struct Sums<S: Simd> {
    share_left: f64,
    /// In the order of [`Outcomes`].
    sums: [Lanes<S>; 3],
}

impl<S: Simd> Sink<Lanes<S>> for Sums<S> {
    #[inline(always)]
    fn take(&mut self, fits: &Fits<Lanes<S>>, count: usize) {
        let Fits {
            scores,
            total_squares,
            ..
        } = *fits;
        let (zero, one) = (total_squares.whole(0), total_squares.whole(1));
        let weight = if count == LANES {
            one
        } else {
            one.first(count)
        };
        let as_good = ((one - scores.conv_linear) * one.splat(self.share_left))
            .at_least(one - scores.conv_threshold);
        let [wins, gain, as_good_so_far] = self.sums;
        self.sums = [
            wins + Lanes::select(scores.threshold_wins_cv(), weight, zero),
            gain + weight * (scores.conv_threshold - scores.conv_linear) * total_squares,
            as_good_so_far + Lanes::select(as_good, weight, zero),
        ];
    }
}
