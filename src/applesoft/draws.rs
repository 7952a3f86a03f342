//! Counts the random numbers that a run uses more than once.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Real, Rnd};
use crate::report::text::count;

/// The numbers that `RND` has given.
///
/// Each different number is kept once. One seed leads to some tens of thousands of them, however
/// long the run, so only a program that keeps seeding afresh comes near [`Draws::REMEMBERED`].
///
/// ```
/// use xval::applesoft::{Draws, Real, Rnd};
///
/// let (mut draws, mut rnd) = (Draws::default(), Rnd::power_on(0));
/// for argument in [-7, 1, 1, 0, -7, 1] {
///     draws.call(&mut rnd, Real::from(argument));
/// }
/// assert_eq!((draws.count().draws, draws.count().repeated), (3, 1));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Draws {
    seen: FxHashSet<Real>,
    count: DrawCount,
}

/// How many of a run's random numbers had come up before. It displays as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct DrawCount {
    /// The calls of `RND` with a positive argument.
    pub draws: u64,
    /// Those that gave the same number as an earlier one.
    pub repeated: u64,
    /// The calls with a negative argument, by which the program seeded `RND` itself.
    pub seedings: u64,
    /// If not, there were too many different numbers to remember, and `repeated` may be too low.
    pub exact: bool,
}

impl Draws {
    /// The most different numbers that are kept, which take 75 MB.
    pub const REMEMBERED: usize = 7_000_000;

    /// [`Rnd::call`], counted.
    #[inline]
    pub fn call(&mut self, rnd: &mut Rnd, argument: Real) -> Real {
        let number = rnd.call(argument);
        if argument.is_negative() {
            self.count.seedings += 1;
        } else if !argument.is_zero() && !number.failed() {
            self.count.draws += 1;
            self.remember(number);
        }
        number
    }

    /// Adds another run's draws, so that a number which both had is a repeat.
    pub fn absorb(&mut self, other: &Draws) {
        self.count.draws += other.count.draws;
        self.count.repeated += other.count.repeated;
        self.count.seedings += other.count.seedings;
        self.count.exact &= other.count.exact;
        other.seen.iter().for_each(|&number| self.remember(number));
    }

    /// The totals so far.
    pub fn count(&self) -> DrawCount {
        self.count
    }

    #[inline]
    fn remember(&mut self, number: Real) {
        let is_repeat = if self.seen.len() < Self::REMEMBERED {
            !self.seen.insert(number)
        } else {
            let is_known = self.seen.contains(&number);
            self.count.exact &= is_known;
            is_known
        };
        self.count.repeated += u64::from(is_repeat);
    }
}

impl Default for DrawCount {
    fn default() -> Self {
        DrawCount {
            draws: 0,
            repeated: 0,
            seedings: 0,
            exact: true,
        }
    }
}

impl fmt::Display for DrawCount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let share = 100.0 * self.repeated as f64 / self.draws.max(1) as f64;
        let [repeated, draws] = [self.repeated, self.draws].map(count);
        write!(
            f,
            "{repeated}{} of the {draws} random draws were repeats ({share:.1}%)",
            if self.exact { "" } else { " or more" }
        )
    }
}
