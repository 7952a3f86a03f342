//! Applesoft's random number generator, and the cycles that it falls into.

use serde::Serialize;

use super::Real;

const MULTIPLIER: Real = Real::constant(0x98_3544_7A68);
const INCREMENT: Real = Real::constant(0x68_28B1_4620);

/// The state of `RND`, which is the last number that it gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rnd(Real);

/// How a sequence of `RND(1)` comes to repeat itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Orbit {
    /// The number of calls before the state first lies on the cycle.
    pub tail: u64,
    /// The length of the cycle.
    pub period: u64,
}

/// How many of a run's random numbers had come up before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Repeats {
    /// The numbers drawn.
    pub draws: u64,
    /// Those that differ from all earlier ones.
    pub fresh: u64,
    /// The rest.
    pub repeated: u64,
    /// The cycle that causes them.
    #[serde(flatten)]
    pub orbit: Orbit,
}

impl Rnd {
    /// The state that these five bytes hold.
    pub fn from_packed(seed: [u8; 5]) -> Rnd {
        Rnd(Real::from_packed(seed))
    }

    /// The state after a cold start, which sets four bytes and leaves the last as RAM had it.
    pub fn power_on(last_byte: u8) -> Rnd {
        Rnd::from_packed([0x80, 0x4F, 0xC7, 0x52, last_byte])
    }

    /// The state after `RND(-n)`.
    pub fn seeded(n: std::num::NonZeroU32) -> Rnd {
        Rnd(scramble(Real::normalise(
            true,
            160,
            u64::from(n.get()) << 8,
        )))
    }

    /// `RND(0)`: the last number again.
    pub fn last(self) -> Real {
        self.0
    }

    /// `RND(1)`: the next number.
    #[inline]
    pub fn draw(&mut self) -> Real {
        self.0 = scramble(INCREMENT + MULTIPLIER * self.0);
        self.0
    }

    /// `RND(argument)`, for an argument of any sign.
    pub fn call(&mut self, argument: Real) -> Real {
        if argument.failed() {
            return argument;
        }
        if argument.is_negative() {
            self.0 = scramble(argument);
        } else if !argument.is_zero() {
            self.draw();
        }
        self.0
    }

    /// Finds the cycle ahead in constant memory, by Brent's method (BIT 20, 176).
    pub fn orbit(self) -> Orbit {
        let (mut waiting, mut running) = (self, self);
        let (mut period, mut patience) = (1, 1);
        while running.draw() != waiting.0 {
            if period == patience {
                (waiting, period, patience) = (running, 0, patience * 2);
            }
            period += 1;
        }
        let (mut behind, mut ahead) = (self, self.after(period));
        let mut tail = 0;
        while behind != ahead {
            behind.draw();
            ahead.draw();
            tail += 1;
        }
        Orbit { tail, period }
    }

    /// How many of the next `draws` numbers will be repeats.
    pub fn repeats(self, draws: u64) -> Repeats {
        let orbit = self.orbit();
        // The starting state is not itself a draw.
        let fresh = draws.min(orbit.tail.saturating_sub(1) + orbit.period);
        Repeats {
            draws,
            fresh,
            repeated: draws - fresh,
            orbit,
        }
    }

    /// The state after this many calls of `RND(1)`.
    #[must_use]
    pub fn after(mut self, draws: u64) -> Rnd {
        for _ in 0..draws {
            self.draw();
        }
        self
    }
}

/// Swaps the mantissa's first and fourth bytes, and puts the exponent in the guard byte.
#[inline]
fn scramble(t: Real) -> Real {
    if t.failed() {
        return t;
    }
    let m = t.mantissa();
    let swapped = (m & 0xFF00) << 24 | m & 0xFFFF_0000 | (m >> 24) & 0xFF00;
    Real::normalise(false, 128, swapped | t.exponent().max(0) as u64).rounded()
}
