//! Finds the lines at which accuracy is lost.
//!
//! A value's error is its relative distance from its counterpart in `f64`. A statement's gain is the
//! error of its result over that of its worst input. Each value inherits that input's trail of gains,
//! so many small ones add up, and a printed number shows which lines its error came from.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::applesoft::Real;
use crate::applesoft::twin::{Cell, Held, Shown, Store};
use crate::audit::log::Log;

/// Two units in the last place of a stored number: less is no loss.
const ROUNDING: f64 = 1e-9;
/// A line is reported once it has multiplied an error by this.
const NOTABLE: f64 = 10.0;
/// A printed number with this error has lost more than its last digit.
const VISIBLE: f64 = 1e-8;
const TRAIL: usize = 6;
/// It takes this many passes for errors to count as building up.
const MANY: u32 = 10;

/// A line at which accuracy is lost.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Loss {
    /// The line.
    pub line: u16,
    /// The most decimal digits that it cost any value.
    pub digits: f64,
    /// How.
    pub kind: LossKind,
    /// The variable that was worst hit, unless that was a printed number.
    pub variable: Option<String>,
    /// Whether an error that it caused is seen in a printed number.
    pub reaches_output: bool,
}

/// How a line loses accuracy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LossKind {
    /// It subtracts numbers that are nearly equal.
    Cancellation,
    /// Small errors build up over many passes, as in a long sum.
    Accumulation,
    /// A small error tips a whole number, as INT can.
    Truncation,
    /// A function or a power magnifies an error.
    #[default]
    Magnification,
}

/// What one line has done to the error of a value.
#[derive(Clone, Copy, Default)]
struct Gain {
    line: u16,
    /// Over all passes. It is 0 in an empty place of a trail.
    total: f64,
    passes: u32,
    /// The largest in one pass, and how that came about.
    largest: f64,
    kind: LossKind,
}

type Trail = [Gain; TRAIL];

#[derive(Default)]
pub(super) struct Losses {
    /// A trail holds while its cell has this value.
    trails: FxHashMap<Cell, (Real, Trail)>,
    /// With the gain that each reports.
    losses: FxHashMap<u16, (f64, Loss)>,
}

#[inline]
fn error(real: Real, double: f64) -> f64 {
    let (distance, size) = (
        (real.to_f64() - double).abs(),
        real.to_f64().abs().max(double.abs()),
    );
    if distance <= ROUNDING * size {
        ROUNDING
    } else {
        (distance / size).min(1.0)
    }
}

type Side<'a, N> = (&'a Log<N>, &'a Store<N>);

impl Losses {
    /// Both twins have run a statement of `line`, and gone the same way.
    #[inline]
    pub fn note(&mut self, line: u16, (real, reals): Side<Real>, (double, doubles): Side<f64>) {
        for &cell in &real.assigned {
            if let (Held::Number(value), Held::Number(other)) = (reals.get(cell), doubles.get(cell))
                && error(value, other) > ROUNDING
            {
                let (trail, at) = self.extend(line, real, double, value, other);
                self.report(trail[at], || Some(reals.spell(cell)));
                self.trails.insert(cell, (value, trail));
            }
        }
        for pair in real.shown.iter().zip(&double.shown) {
            if let (&Shown::Number(_, value), &Shown::Number(_, other)) = pair
                && error(value, other) >= VISIBLE
            {
                let (trail, at) = self.extend(line, real, double, value, other);
                self.report(trail[at], || None);
                for gain in trail.iter().filter(|gain| gain.total >= NOTABLE) {
                    self.losses
                        .entry(gain.line)
                        .and_modify(|(_, loss)| loss.reaches_output = true);
                }
            }
        }
    }

    /// The trail of a result, and the place of `line` in it.
    fn extend(
        &self,
        line: u16,
        real: &Log<Real>,
        double: &Log<f64>,
        value: Real,
        other: f64,
    ) -> (Trail, usize) {
        let mut worst = (ROUNDING, None);
        for (&(cell, input), &(_, counterpart)) in real.loaded.iter().zip(&double.loaded) {
            let error = error(input, counterpart);
            if error > worst.0 {
                worst = (error, Some((cell, input)));
            }
        }
        let inherited = worst
            .1
            .and_then(|(cell, input)| self.trails.get(&cell).filter(|(held, _)| *held == input));
        let mut trail = inherited.map_or_else(Trail::default, |(_, trail)| *trail);
        let at = trail
            .iter()
            .position(|gain| gain.line == line && gain.total > 0.0);
        let at = at.unwrap_or_else(|| {
            let least = (0..TRAIL).min_by(|&a, &b| trail[a].total.total_cmp(&trail[b].total));
            let least = least.unwrap_or(0);
            trail[least] = Gain {
                line,
                total: 1.0,
                ..Gain::default()
            };
            least
        });
        let (gain, factor) = (&mut trail[at], error(value, other) / worst.0);
        // Lines that undo each other's gains, pass after pass, would otherwise run up any total.
        gain.total = (gain.total * factor).clamp(ROUNDING, error(value, other) / ROUNDING);
        gain.passes = gain.passes.saturating_add(1);
        if factor > gain.largest {
            gain.largest = factor;
            gain.kind =
                if value.int() == value && other == (other as i64) as f64 && !value.is_zero() {
                    LossKind::Truncation
                } else if real.has_cancelled {
                    LossKind::Cancellation
                } else {
                    LossKind::Magnification
                };
        }
        (trail, at)
    }

    #[inline]
    fn report(&mut self, gain: Gain, variable: impl FnOnce() -> Option<String>) {
        if gain.total < NOTABLE {
            return;
        }
        let earlier = self.losses.get(&gain.line);
        if earlier.is_none_or(|(total, _)| gain.total > *total) {
            let is_gradual = gain.passes >= MANY
                && gain.largest * gain.largest < gain.total.max(NOTABLE * NOTABLE);
            let loss = Loss {
                line: gain.line,
                digits: (gain.total.log10() * 10.0).round() / 10.0,
                kind: if is_gradual {
                    LossKind::Accumulation
                } else {
                    gain.kind
                },
                variable: variable(),
                reaches_output: earlier.is_some_and(|(_, loss)| loss.reaches_output),
            };
            self.losses.insert(gain.line, (gain.total, loss));
        }
    }

    /// Those that reach the output first, and then the greatest.
    pub fn finish(self) -> Vec<Loss> {
        let mut losses: Vec<Loss> = self.losses.into_values().map(|(_, loss)| loss).collect();
        losses.sort_by(|a, b| {
            (b.reaches_output.cmp(&a.reaches_output))
                .then(b.digits.total_cmp(&a.digits))
                .then(a.line.cmp(&b.line))
        });
        losses
    }
}
