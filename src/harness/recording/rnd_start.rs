//! Where a run's random numbers begin.

use std::fmt;
use std::num::NonZeroU32;

use serde::Serialize;

use crate::applesoft::Rnd;
use crate::applesoft::address::RND_SEED;
use crate::machine::Machine;

/// The state of `RND` as a run begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RndStart {
    /// As `RND(-n)` leaves it.
    Seed(NonZeroU32),
    /// As a cold start leaves it, if RAM had this byte at $CD.
    PowerOn(u8),
}

impl RndStart {
    /// That state.
    pub fn state(self) -> Rnd {
        match self {
            RndStart::Seed(seed) => Rnd::seeded(seed),
            RndStart::PowerOn(byte) => Rnd::power_on(byte),
        }
    }

    /// Puts it in a machine that has booted, and has yet to run its program's first statement.
    pub fn apply(self, machine: &mut Machine) {
        let packed = self.state().last().to_packed();
        machine.poke(RND_SEED, &packed.expect("a seed is below 1"));
    }
}

impl fmt::Display for RndStart {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            RndStart::Seed(seed) => write!(f, "seed {seed}"),
            RndStart::PowerOn(byte) => write!(f, "power-on state {byte}"),
        }
    }
}
