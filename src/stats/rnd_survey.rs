//! Where Applesoft's `RND` starts to repeat, from one start or from every power-on state.

use std::num::NonZeroU32;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use crate::applesoft::{Real, Repeats, Rnd};

/// How many of a sequence's numbers are shown.
const FIRST_VALUES: usize = 10;

/// The numbers that follow one start.
#[derive(Clone, Debug, Serialize)]
pub struct RndSequence {
    /// The start, in words.
    pub start: String,
    /// The first of them.
    pub values: [Real; FIRST_VALUES],
    /// How many of the draws are repeats.
    #[serde(flatten)]
    pub repeats: Repeats,
}

impl RndSequence {
    /// The `draws` numbers after `RND(-seed)`.
    pub fn seeded(seed: NonZeroU32, draws: u64) -> Self {
        Self::new(format!("RND(-{seed})"), Rnd::seeded(seed), draws)
    }

    /// The first `draws` numbers of a machine that was switched on with `byte` in its seed.
    pub fn power_on(byte: u8, draws: u64) -> Self {
        Self::new(
            format!("power-on state {}", state_name(byte)),
            Rnd::power_on(byte),
            draws,
        )
    }

    fn new(start: String, mut rnd: Rnd, draws: u64) -> Self {
        let repeats = rnd.repeats(draws);
        let values = [(); FIRST_VALUES].map(|()| rnd.draw());
        Self {
            start,
            values,
            repeats,
        }
    }
}

/// Every power-on state's sequence.
#[derive(Clone, Debug, Serialize)]
pub struct RndSurvey {
    /// The cycles that they end in, the commonest first.
    pub cycles: Vec<RndCycle>,
    /// The 256 states.
    pub states: Vec<RndState>,
}

/// A cycle that `RND` falls into.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct RndCycle {
    /// Its length.
    pub period: u64,
    /// How many power-on states lead to it.
    pub states: usize,
}

/// One power-on state.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct RndState {
    /// The byte of the seed that a cold start leaves as RAM had it.
    pub byte: u8,
    /// How many of the draws are repeats.
    #[serde(flatten)]
    pub repeats: Repeats,
}

impl RndSurvey {
    /// Follows each state for `draws` numbers, on rayon's current threads.
    pub fn run(draws: u64) -> Self {
        let state = |byte| RndState {
            byte,
            repeats: Rnd::power_on(byte).repeats(draws),
        };
        let states: Vec<_> = (0..=u8::MAX).into_par_iter().map(state).collect();
        let cycles = by_period(&states, |state| state.repeats)
            .map(|(period, states)| RndCycle {
                period,
                states: states.len(),
            })
            .collect();
        Self { cycles, states }
    }
}

/// The states grouped by the period of their cycle, the commonest first.
pub(crate) fn by_period<T>(
    states: &[T],
    repeats: impl Fn(&T) -> Repeats,
) -> impl Iterator<Item = (u64, Vec<&T>)> {
    let groups = states
        .iter()
        .into_group_map_by(|state| repeats(state).orbit.period);
    groups
        .into_iter()
        .sorted_by_key(|(period, states)| std::cmp::Reverse((states.len(), *period)))
}

pub(crate) fn state_name(byte: u8) -> String {
    format!("{byte} (${byte:02X})")
}
