//! Finds seeds that share no draws, for runs whose lengths are known only once they have been made.
//!
//! Runs are made in rounds. Each gets a seed with room for as many draws as runs like it have taken so
//! far. One that takes more is kept if the rest were fresh too, and otherwise made again from another seed.
//! No choice depends on the order in which a round's runs finish.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use itertools::Itertools;
use rayon::prelude::*;

use super::sweep::{Made, Sweep};
use super::{FreshSeeds, SeedShortage, StudyError};
use crate::applesoft::{Draws, Rnd};
use crate::harness::recording::RndStart;

/// The runs of the first round, which has nothing to go by, and of each later one.
const FIRST_ROUND: usize = 4;
const ROUND: usize = 256;

pub(super) struct SeedSearch<'a> {
    sweep: &'a Sweep<'a>,
    supply: FreshSeeds,
    /// The indexes of the runs that have yet to be kept.
    waiting: BTreeSet<usize>,
    /// The fewest and the most draws that have been seen in each condition.
    lengths: BTreeMap<usize, (u64, u64)>,
}

/// A run's index, its seed, and the draws that are set aside for it.
type Booking = (usize, NonZeroU32, u64);

impl<'a> SeedSearch<'a> {
    pub fn new(sweep: &'a Sweep<'a>) -> Self {
        SeedSearch {
            sweep,
            supply: FreshSeeds::new(None),
            waiting: (0..sweep.study.total_runs() as usize).collect(),
            lengths: BTreeMap::new(),
        }
    }

    /// Every run in order, and how many more were made and discarded.
    pub fn make_all(mut self) -> Result<(Vec<Made>, u64), StudyError> {
        let (mut kept, mut discarded) = (Vec::new(), 0);
        while !self.waiting.is_empty() {
            let round = self.book_round()?;
            let make = |&booking: &Booking| self.make(booking);
            let made: Vec<_> = round
                .par_iter()
                .with_max_len(1)
                .map(make)
                .collect::<Result<_, _>>()?;
            for ((index, seed, booked), (made, in_doubt)) in round.into_iter().zip(made) {
                let drawn = made.run.rnd.draws;
                if made.run.end.is_normal() && made.run.rnd.seedings == 0 {
                    let seen = self.lengths.entry(self.sweep.condition(index));
                    let (fewest, most) = seen.or_insert((drawn, drawn));
                    (*fewest, *most) = (drawn.min(*fewest), drawn.max(*most));
                }
                if let Some(draws) = in_doubt {
                    let is_fresh = made.run.rnd.repeated == 0
                        && self
                            .supply
                            .claim(Rnd::seeded(seed).after(booked), drawn - booked);
                    // A failure is to be reported, and not to be replaced by a run that happens to succeed.
                    if !is_fresh && made.run.end.is_normal() {
                        discarded += 1;
                        continue;
                    }
                    self.sweep.keep(&draws);
                }
                self.waiting.remove(&index);
                kept.push(made);
            }
        }
        kept.sort_by_key(|made| made.run.run);
        Ok((kept, discarded))
    }

    /// The run's draws come back too if it is not yet known to be kept.
    fn make(&self, (index, seed, booked): Booking) -> Result<(Made, Option<Draws>), StudyError> {
        let (made, draws) = self.sweep.make(index, Some(RndStart::Seed(seed)))?;
        // No choice of seeds can help a program that sets its own.
        if made.run.rnd.draws > booked && made.run.rnd.seedings == 0 {
            return Ok((made, Some(draws)));
        }
        self.sweep.keep(&draws);
        Ok((made, None))
    }

    fn book_round(&mut self) -> Result<Vec<Booking>, SeedShortage> {
        let is_first =
            self.waiting.len() as u64 == self.sweep.study.total_runs() && self.lengths.is_empty();
        let round = self
            .waiting
            .iter()
            .copied()
            .take(if is_first { FIRST_ROUND } else { ROUND });
        let round = round.collect_vec();
        let guess = self
            .lengths
            .values()
            .map(|&(_, most)| most)
            .min()
            .unwrap_or(0);
        let supply = self.supply.clone();
        self.book(&round, guess).or_else(|shortage| {
            // The guess may be far too high, so try the new conditions before giving up.
            let condition = |&index: &usize| self.sweep.condition(index);
            let untried = round
                .into_iter()
                .filter(|index| !self.lengths.contains_key(&condition(index)));
            let untried = untried.unique_by(condition).collect_vec();
            self.supply = supply;
            if untried.is_empty() {
                Err(shortage)
            } else {
                self.book(&untried, 0)
            }
        })
    }

    /// `guess` is the length of a run whose condition has not been tried.
    fn book(&mut self, round: &[usize], guess: u64) -> Result<Vec<Booking>, SeedShortage> {
        let total = self.sweep.study.total_runs();
        let book = |(place, &index): (usize, &usize)| {
            // Lengths that vary may yet go higher.
            let length = self.lengths.get(&self.sweep.condition(index));
            let draws = length.map_or(guess, |&(fewest, most)| most + (most - fewest) / 2);
            let shortage = SeedShortage {
                wanted: total,
                draws,
                found: total - self.waiting.len() as u64 + place as u64,
            };
            Ok((index, self.supply.next(draws).ok_or(shortage)?, draws))
        };
        round.iter().enumerate().map(book).collect()
    }
}
