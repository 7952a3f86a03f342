//! Chooses seeds for `RND(-n)` under which no random number is used twice.
//!
//! `RND`'s next number depends on its last alone, so two sequences that meet never part. It is
//! therefore enough to leave marks along each sequence, and to watch for them a little past the end.

use std::collections::HashMap;
use std::num::NonZeroU32;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxBuildHasher;

use crate::applesoft::Rnd;

/// The seeds tried are 1 to this. By then hardly any new one finds an unused stretch.
const CANDIDATES: u32 = 20_000;
/// The most draws between marks.
const WIDEST_STRIDE: u64 = 64;

/// `RND` has too few unused stretches for a study.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "this run is too large for Applesoft's RND, which soon falls into short cycles and would repeat \
     its numbers: it needs {wanted} stretch(es) of {draws} fresh random numbers, and the \
     seeds from 1 to {CANDIDATES} supply {found}"
)]
pub struct SeedShortage {
    /// The blocks that need a seed.
    pub wanted: u64,
    /// The draws of each.
    pub draws: u64,
    /// The blocks that got one.
    pub found: u64,
}

/// A supply of seeds whose sequences neither repeat themselves nor overlap.
#[derive(Clone)]
pub struct FreshSeeds {
    candidates: std::vec::IntoIter<NonZeroU32>,
    marks: HashMap<Rnd, Mark, FxBuildHasher>,
}

#[derive(Clone, Copy)]
enum Mark {
    /// A used or repeated number comes within this many draws. Knowing that, later tries fail early.
    SpoiltAfter(u32),
    /// The sequence on trial was here at this draw.
    OnTrial(u32),
}

impl FreshSeeds {
    /// Tries the candidates in ascending order, or shuffled by `shuffle`.
    pub fn new(shuffle: Option<u64>) -> FreshSeeds {
        let mut candidates: Vec<_> = (1..=CANDIDATES).filter_map(NonZeroU32::new).collect();
        if let Some(seed) = shuffle {
            candidates.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        }
        FreshSeeds {
            candidates: candidates.into_iter(),
            marks: HashMap::default(),
        }
    }

    /// A seed for each of `blocks` blocks, whose `draws` numbers then count as used.
    pub fn take(&mut self, blocks: u64, draws: u64) -> Result<Vec<NonZeroU32>, SeedShortage> {
        let mut seeds = Vec::new();
        while (seeds.len() as u64) < blocks {
            let shortage = SeedShortage {
                wanted: blocks,
                draws,
                found: seeds.len() as u64,
            };
            seeds.push(self.next(draws).ok_or(shortage)?);
        }
        Ok(seeds)
    }

    /// The same for one block, unless the candidates have run out.
    pub(super) fn next(&mut self, draws: u64) -> Option<NonZeroU32> {
        loop {
            let candidate = self.candidates.next()?;
            if self.claim(Rnd::seeded(candidate), draws) {
                return Some(candidate);
            }
        }
    }

    /// Whether the next `draws` numbers are all fresh. If so, they count as used.
    pub(super) fn claim(&mut self, mut rnd: Rnd, draws: u64) -> bool {
        let stride = (draws / 16).clamp(1, WIDEST_STRIDE).next_power_of_two();
        // Earlier and longer blocks may have left their marks further apart than this one does.
        let horizon = draws.saturating_add(WIDEST_STRIDE);
        let mut trail = Vec::new();
        // The draw at which the sequence is spoilt, and the length of its cycle if that is the cause.
        let mut failure = None;
        for position in 0..horizon {
            rnd.draw();
            failure = match self.marks.get(&rnd) {
                Some(&Mark::OnTrial(earlier)) => Some((position, position - u64::from(earlier))),
                Some(&Mark::SpoiltAfter(more)) => {
                    Some((position + u64::from(more), 0)).filter(|&(spoilt, _)| spoilt < horizon)
                }
                None => None,
            };
            if failure.is_some() {
                break;
            }
            if position < draws && (position & (stride - 1) == 0 || position == draws - 1) {
                self.marks.insert(rnd, Mark::OnTrial(position as u32));
                trail.push((rnd, position));
            }
        }
        for (state, position) in trail {
            let more = failure.map_or(0, |(spoilt, period)| (spoilt - position).max(period));
            self.marks.insert(state, Mark::SpoiltAfter(more as u32));
        }
        failure.is_none()
    }
}
