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
    /// The repeats that each absorbed run found among its own numbers.
    repeated_within_runs: u64,
    /// A cycle whose numbers have all been seen. A long run goes round one, and is followed there with no arithmetic or hashing.
    spent_cycle: Vec<Rnd>,
    /// The latest state in it.
    place: usize,
    /// The count of draws when such a cycle was last looked for.
    last_look: u64,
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
        if argument.is_negative() || argument.is_zero() || argument.failed() {
            self.count.seedings += u64::from(argument.is_negative());
            return rnd.call(argument);
        }
        if self.spent_cycle.get(self.place) != Some(rnd) {
            return self.draw(rnd);
        }
        self.place += 1;
        if self.place == self.spent_cycle.len() {
            self.place = 0;
        }
        *rnd = self.spent_cycle[self.place];
        self.count.draws += 1;
        self.count.repeated += 1;
        self.repeated_within_runs += 1;
        rnd.last()
    }

    fn draw(&mut self, rnd: &mut Rnd) -> Real {
        let number = rnd.draw();
        if !number.failed() {
            self.count.draws += 1;
            self.repeated_within_runs += u64::from(self.remember(number));
            // Looks come ever more rarely, so they cost little beside the draws.
            if self.count.draws >= 1 << 17 && self.count.draws >= 2 * self.last_look {
                self.look_for_spent_cycle(*rnd);
            }
        }
        number
    }

    #[cold]
    fn look_for_spent_cycle(&mut self, start: Rnd) {
        self.last_look = self.count.draws;
        let states = std::iter::successors(Some(start), |rnd| Some(rnd.after(1)));
        let mut cycle = Vec::new();
        for state in states
            .take_while(|state| self.seen.contains(&state.last()))
            .take(1 << 16)
        {
            if cycle.first() == Some(&state) {
                (self.spent_cycle, self.place) = (cycle, 0);
                return;
            }
            cycle.push(state);
        }
    }

    /// Adds another run's draws, so that a number which both had is a repeat.
    pub fn absorb(&mut self, other: &Draws) {
        self.count.draws += other.count.draws;
        self.count.repeated += other.count.repeated;
        self.count.seedings += other.count.seedings;
        self.count.exact &= other.count.exact;
        self.repeated_within_runs += other.repeated_within_runs;
        for &number in &other.seen {
            self.remember(number);
        }
    }

    /// The totals so far.
    pub fn count(&self) -> DrawCount {
        // Which numbers were forgotten depends on the order of absorbing, and the count must not.
        let repeated = if self.count.exact {
            self.count.repeated
        } else {
            self.repeated_within_runs
        };
        DrawCount {
            repeated,
            ..self.count
        }
    }

    /// Returns whether it is a repeat.
    #[inline]
    fn remember(&mut self, number: Real) -> bool {
        let is_repeat = if self.seen.len() < Self::REMEMBERED {
            !self.seen.insert(number)
        } else {
            let is_known = self.seen.contains(&number);
            self.count.exact &= is_known;
            is_known
        };
        self.count.repeated += u64::from(is_repeat);
        is_repeat
    }
}

impl DrawCount {
    /// Whether it is certain that no number came twice.
    pub fn is_fresh(&self) -> bool {
        self.exact && self.repeated == 0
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
