//! Pairs each printed number with its counterpart in `f64`, and counts the digits that agree.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::applesoft::Real;
use crate::applesoft::twin::Site;
use crate::audit::{DIGITS, SOUND_DIGITS, Spread};

/// Past this many, only the first few from each place in the program are kept.
const MAX_KEPT: usize = 100_000;
const FEW: u64 = 10;
/// The most numbers that wait for the other twin to print theirs.
const MAX_WAITING: usize = 100_000;

/// One number that the program printed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Printed {
    /// The line that printed it.
    pub line: u16,
    /// As the machine printed it.
    pub text: String,
    /// What the run in `f64` printed in its place, unless that run never got there.
    pub f64: Option<f64>,
    /// How many of its nine significant digits, trailing zeros included, agree with that.
    pub digits: Option<u8>,
    /// Where it lies among the reruns on a sound generator, if it varies among them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<Spread>,
    #[serde(skip)]
    pub(crate) value: Real,
    #[serde(skip)]
    pub(crate) site: Site,
    /// How many that site had printed before.
    #[serde(skip)]
    pub(crate) earlier: u64,
}

/// The least accurate number that a line printed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Weakest {
    /// The line.
    pub line: u16,
    /// As the machine printed it.
    pub text: String,
    /// Its counterpart.
    pub f64: f64,
    /// How many of its digits agree.
    pub digits: u8,
}

struct Waiting {
    line: u16,
    text: String,
    kept: Option<usize>,
}

/// What has been printed from one place. At most one of the queues holds anything.
#[derive(Default)]
struct Place {
    count: u64,
    reals: VecDeque<Waiting>,
    doubles: VecDeque<f64>,
}

#[derive(Default)]
pub(in crate::audit) struct Numbers {
    pub printed: Vec<Printed>,
    /// How many the machine printed, and the twin in `f64`.
    pub count: u64,
    pub double_count: u64,
    pub paired: u64,
    /// The pairs that agree in fewer than [`SOUND_DIGITS`].
    pub weak: u64,
    /// For each line with a number that loses a digit.
    pub weakest: BTreeMap<u16, Weakest>,
    places: FxHashMap<Site, Place>,
    waiting: usize,
}

/// How many leading digits of a printed number are right to half a unit.
pub(super) fn agreeing_digits(printed: f64, other: f64) -> u8 {
    // Neither a power of ten nor half a unit is exact in binary.
    const SLACK: f64 = 1e-6;
    if printed == other {
        return DIGITS;
    }
    let first_place = (printed.abs() * (1.0 + 1e-12)).log10().floor();
    let digits = first_place + 1.0 - (2.0 * (printed - other).abs()).log10() + SLACK;
    digits.clamp(0.0, DIGITS.into()) as u8
}

impl Numbers {
    /// Gives the number's index in `printed`, if it is kept.
    pub fn add_real(&mut self, site: Site, line: u16, value: Real, text: &str) -> Option<usize> {
        let place = self.places.entry(site).or_default();
        let kept =
            (self.printed.len() < MAX_KEPT || place.count < FEW).then_some(self.printed.len());
        self.printed.extend(kept.map(|_| Printed {
            line,
            text: text.to_owned(),
            f64: None,
            digits: None,
            spread: None,
            value,
            site,
            earlier: place.count,
        }));
        place.count += 1;
        self.count += 1;
        let text = text.to_owned();
        match place.doubles.pop_front() {
            Some(double) => self.pair(Waiting { line, text, kept }, double),
            None if self.waiting < MAX_WAITING => {
                place.reals.push_back(Waiting { line, text, kept });
                self.waiting += 1;
            }
            None => {}
        }
        kept
    }

    pub fn add_double(&mut self, site: Site, value: f64) {
        let place = self.places.entry(site).or_default();
        self.double_count += 1;
        match place.reals.pop_front() {
            Some(real) => self.pair(real, value),
            None if self.waiting < MAX_WAITING => {
                place.doubles.push_back(value);
                self.waiting += 1;
            }
            None => {}
        }
    }

    fn pair(&mut self, Waiting { line, text, kept }: Waiting, double: f64) {
        let digits = agreeing_digits(text.parse().unwrap_or(f64::NAN), double);
        self.waiting -= 1;
        self.paired += 1;
        self.weak += u64::from(digits < SOUND_DIGITS);
        if let Some(index) = kept {
            (self.printed[index].f64, self.printed[index].digits) = (Some(double), Some(digits));
        }
        if digits
            < self
                .weakest
                .get(&line)
                .map_or(DIGITS, |weakest| weakest.digits)
        {
            self.weakest.insert(
                line,
                Weakest {
                    line,
                    text,
                    f64: double,
                    digits,
                },
            );
        }
    }

    pub fn forget_unpaired(&mut self) {
        if std::mem::take(&mut self.waiting) > 0 {
            for place in self.places.values_mut() {
                place.reals.clear();
                place.doubles.clear();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::agreeing_digits;

    #[test]
    fn a_digit_agrees_if_it_is_right_to_half_a_unit() {
        let pairs = [
            (49.0000001, 49.0),
            (0.333333333, 1.0 / 3.0),
            (1000.0, 1000.4),
            (1.84, 1.0),
            (0.0, 1e-9),
        ];
        assert_eq!(
            pairs.map(|(printed, other)| agreeing_digits(printed, other)),
            [8, 9, 4, 0, 0]
        );
    }
}
