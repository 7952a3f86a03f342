//! Runs the paper's experiment on a subject's own two curves.
//!
//! The fitted threshold curve departs from the fitted line even when the truth is that line, because
//! it has been fitted to noise, and a simulation would take all of that departure for signal. So we
//! first simulate from the line, to learn how much squared error the threshold model removes by luck,
//! and shrink its departure until it stands for only the rest.

use std::f64::consts::FRAC_1_SQRT_2;

use fearless_simd::{Level, Simd, dispatch};

use super::halves::both_ways;
use super::{Chance, Identification, PAPERS_PARAMETERS};
use crate::stats::lanes::{LANES, Lanes};
use crate::stats::random::{Stream, Variates};
use crate::stats::simulate::sampler::{Sampler, Sink};
use crate::stats::{Estimate, Fits, Fitter, MAX_ANGLES, Number, Posterior};
use crate::{Cancel, Cancelled};

/// How much simulating each series gets.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    simulations: u64,
    against_noise: bool,
}

impl Effort {
    /// For some series that have this many angles between them.
    pub fn new(simulations: Option<u64>, series: usize, angles: usize) -> Self {
        /// Simulated angles, over all the curves and series: a tenth or two of a second.
        const BUDGET: u64 = 1_000_000;
        let against_noise = series <= 100 && angles <= MAX_ANGLES;
        let affordable = BUDGET / angles as u64 / if against_noise { 9 } else { 3 };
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
    /// Whether the winner is named by the mean over random halvings, and not by two given sets.
    pub is_halved_at_random: bool,
    pub stream: Stream,
    pub cancel: &'a Cancel,
}

impl Curves<'_> {
    pub fn identify(&self, effort: Effort) -> Result<Identification, Cancelled> {
        let Fits {
            linear,
            threshold,
            scores,
            total_squares,
        } = *self.fits;
        let curve = |departure: f64| -> Vec<f64> {
            let at =
                |angle| linear.at(angle) + departure * (threshold.at(angle) - linear.at(angle));
            self.angles.iter().map(|&angle| at(angle)).collect()
        };
        let (line, subjects) = (curve(0.0), effort.simulations);
        let by_luck = self.luck(&line, subjects)?;
        let gain = (scores.conv_threshold - scores.conv_linear) * total_squares;
        let has_gain = gain > 1e-12 * total_squares;
        let shrunk =
            (has_gain && gain > by_luck.gain).then(|| curve((1.0 - by_luck.gain / gain).sqrt()));
        let chance = |noise: f64, under_line: f64, subjects: u64| {
            let under_threshold = shrunk
                .as_ref()
                .map_or(Ok(under_line), |shrunk| self.wins(shrunk, noise, subjects))?;
            Ok(Chance::new(noise, under_line, under_threshold))
        };

        let under_line = self.wins(&line, self.noise, subjects)?;
        let corrected = chance(self.noise, under_line, subjects)?;
        let at_step = |step: i32| {
            let (noise, fewer) = (
                self.noise * 2f64.powi(step).sqrt(),
                (subjects / 4).max(subjects.min(64)),
            );
            match step {
                0 => Ok(corrected),
                _ if shrunk.is_none() => Ok(Chance { noise, ..corrected }),
                _ => chance(noise, self.wins(&line, noise, fewer)?, fewer),
            }
        };
        let steps = (-6..=6).filter(|_| effort.against_noise && self.noise > 0.0);
        let as_good = if has_gain { by_luck.as_good } else { 1.0 };
        Ok(Identification {
            corrected,
            uncorrected: Chance::new(
                self.noise,
                under_line,
                self.wins(&curve(1.0), self.noise, subjects)?,
            )
            .chance,
            // The data count as one more draw, so that this is never 0.
            p_value: (self.angles.len() > PAPERS_PARAMETERS)
                .then(|| (as_good * subjects as f64 + 1.0) / (subjects as f64 + 1.0)),
            simulations: subjects,
            against_noise: steps.map(at_step).collect::<Result<_, _>>()?,
        })
    }

    /// Without any noise, rounding would pick the winners.
    fn at_least_some(&self, noise: f64) -> f64 {
        noise.max(1e-6 * self.fits.total_squares.sqrt())
    }

    /// How often the threshold model wins the cross-validation of subjects with these true means.
    /// Every curve gets the same draws, so that equal curves score exactly a half.
    fn wins(&self, means: &[f64], noise: f64, subjects: u64) -> Result<f64, Cancelled> {
        // The mean over this many halvings names a different winner from that over all of them
        // too seldom to show beside the sampling error of this many subjects.
        let halvings = if self.is_halved_at_random {
            subjects.isqrt().clamp(8, 24)
        } else {
            1
        };
        let mut variates = Variates::new(Level::new(), self.stream);
        let mut draws = Variates::buffer(means.len());
        dispatch!(Level::new(), simd => {
            // Two halves are their mean plus and minus a deviation, and each of those has half a half's variance.
            let (zero, deviation) = (Lanes::all(simd, 0.0), Lanes::all(simd, self.at_least_some(noise) * FRAC_1_SQRT_2));
            let mut centres = vec![zero; means.len()];
            let (mut sets, mut wins) = ([centres.clone(), centres.clone()], 0);
            for first in (0..subjects).step_by(LANES) {
                self.cancel.check()?;
                variates.fill_normal(&mut draws);
                for ((centre, &mean), draw) in centres.iter_mut().zip(means).zip(&draws) {
                    *centre = zero.splat(mean) + deviation * Lanes::widen(simd, draw);
                }
                let mut margin = zero;
                for _ in 0..halvings {
                    variates.fill_normal(&mut draws);
                    for (index, (&centre, draw)) in centres.iter().zip(&draws).enumerate() {
                        let offset = deviation * Lanes::widen(simd, draw);
                        (sets[0][index], sets[1][index]) = (centre + offset, centre - offset);
                    }
                    let [linear, threshold] = both_ways(self.fitter, &sets, 0.0);
                    margin = margin + threshold - linear;
                }
                wins += margin.to_array().iter().take((subjects - first) as usize).filter(|&&margin| margin > 0.0).count();
            }
            Ok(wins as f64 / subjects as f64)
        })
    }

    fn luck(&self, line: &[f64], subjects: u64) -> Result<Luck, Cancelled> {
        let scores = self.fits.scores;
        let share_left = (1.0 - scores.conv_threshold) / (1.0 - scores.conv_linear).max(1e-12);
        let sampler = Sampler {
            fitter: self.fitter,
            means: line,
            noise: self.at_least_some(self.noise_of_means),
            stream: self.stream,
        };
        let size = sampler.chunk_size();
        let sums = dispatch!(Level::new(), simd => {
            let mut sink = Sums { share_left, sums: [Lanes::all(simd, 0.0); 2] };
            for chunk in 0..subjects.div_ceil(size) {
                self.cancel.check()?;
                sampler.draw(simd, chunk, size.min(subjects - chunk * size), &mut sink);
            }
            Ok(sink.sums.map(Lanes::to_array))
        })?;
        let [gain, as_good] = sums.map(|lanes| lanes.iter().sum::<f64>() / subjects as f64);
        Ok(Luck { gain, as_good })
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

/// What the threshold model does on average when the line is true.
struct Luck {
    /// The squared error that it removes from the line's.
    gain: f64,
    /// How often it leaves no larger a share of the line's error than it did in the real data.
    as_good: f64,
}

struct Sums<S: Simd> {
    share_left: f64,
    /// In the order of [`Luck`].
    sums: [Lanes<S>; 2],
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
        let [gain, as_good_so_far] = self.sums;
        self.sums = [
            gain + weight * (scores.conv_threshold - scores.conv_linear) * total_squares,
            as_good_so_far + Lanes::select(as_good, weight, zero),
        ];
    }
}
