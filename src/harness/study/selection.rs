//! The 2011 comparison of model-selection methods, on the machine and on the twin.

use std::num::NonZeroU32;

use serde::Serialize;

use super::block::{Block, Layout, Played, Player};
use super::{FreshSeeds, Listing, Rig, StudyError, Verdict};
use crate::Cancel;
use crate::applesoft::{Real, Rnd};
use crate::machine::Machine;
use crate::machine::video::Picture;
use crate::stats::selection::regression::{Errors, Pair};
use crate::stats::selection::twin::{DRAWS_PER_ROW, next_replicate};
use crate::stats::selection::votes::Votes;
use crate::stats::selection::{Options, Selection};

/// Each fold's sums take 105 bytes of the 48K.
const MAX_FOLDS: usize = 250;
/// Small replicates share a block up to this many draws. Longer fresh stretches are scarcer.
const BLOCK_DRAWS: u64 = 3200;
/// Cycles allowed for each row and each fold of a replicate: over ten times the need.
const MAX_CYCLES_A_ROW: u64 = 20_000_000;

const LAYOUT: Layout<7> = Layout {
    record: "replicate",
    quantities: [
        ("C1", "smaller model's cross-validated error"),
        ("C2", "larger model's cross-validated error"),
        ("C3", "larger model's error on the second folds"),
        ("V1", "smaller model's validation error"),
        ("V2", "larger model's validation error"),
        ("R1", "smaller model's residual error"),
        ("R2", "larger model's residual error"),
    ],
};

/// The twin's results in the order of [`LAYOUT`].
fn record(
    Errors {
        first_folds: cv,
        second_folds,
        held_out,
        residual,
    }: Errors<Real>,
) -> [Real; 7] {
    [
        cv.smaller,
        cv.larger,
        second_folds,
        held_out.smaller,
        held_out.larger,
        residual.smaller,
        residual.larger,
    ]
}

fn errors(record: &[Real; 7]) -> Errors<f64> {
    let pair = |at: usize| Pair {
        smaller: record[at].to_f64(),
        larger: record[at + 1].to_f64(),
    };
    Errors {
        first_folds: pair(0),
        second_folds: record[2].to_f64(),
        held_out: pair(3),
        residual: pair(5),
    }
}

/// The result of the comparison on the emulated machine.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EmulatedSelection {
    /// The rates, from the machine's squared errors.
    #[serde(flatten)]
    pub selection: Selection,
    /// The comparison with the twin.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The 24 rows of the Apple's screen at the end of the first block.
    pub screen: Vec<String>,
    /// The same screen as pixels.
    #[serde(skip)]
    pub picture: Picture,
}

/// What the twin is told of a block.
struct TwinInput {
    n: usize,
    seed: NonZeroU32,
}

impl EmulatedSelection {
    /// Sizes that stay well within the fresh numbers that `RND` can give.
    pub fn default_options() -> Options {
        Options {
            n: vec![10, 100, 1000],
            replicates: 100,
            ..Options::default()
        }
    }

    /// Runs `listing` on rayon's current threads. `progress` is called after each replicate.
    pub fn run(
        options: &Options,
        listing: &Listing,
        rig: &Rig,
        progress: impl Fn() + Sync,
    ) -> Result<EmulatedSelection, StudyError> {
        Self::run_watched(options, listing, rig, &Cancel::default(), |_| progress())
    }

    /// The same, unless it is cancelled first. `watch` sees the machine after each replicate.
    pub fn run_watched(
        options: &Options,
        listing: &Listing,
        rig: &Rig,
        cancel: &Cancel,
        watch: impl Fn(&Machine) + Sync,
    ) -> Result<EmulatedSelection, StudyError> {
        let blocks = plan(options, listing)?;
        let player = Player {
            rig,
            layout: &LAYOUT,
            probes: &LAYOUT.probes(&[]),
            spool: None,
            cancel,
            watch: &watch,
        };
        let (outcomes, rnd) = player.apart(&blocks, |block, played: Played<7>| {
            let (n, mut rnd) = (block.twin_input.n, Rnd::seeded(block.twin_input.seed));
            let verdict = Verdict::of(block, &LAYOUT, &played, || {
                record(next_replicate(options, n, &mut rnd))
            });
            let mut votes = Votes::new(n);
            played
                .records
                .iter()
                .for_each(|record| votes.count(&errors(record)));
            (
                votes,
                verdict,
                (block.number == 1).then_some((played.screen, played.picture)),
            )
        })?;
        let votes_at = |n| {
            let of_size = blocks
                .iter()
                .zip(&outcomes)
                .filter(|(block, _)| block.twin_input.n == n);
            of_size
                .map(|(_, (votes, ..))| *votes)
                .fold(Votes::new(n), Votes::merge)
        };
        let (screen, picture) = outcomes
            .iter()
            .find_map(|(.., shown)| shown.clone())
            .expect("there is a first block");
        Ok(EmulatedSelection {
            selection: options.summarise(&options.sizes().map(votes_at).collect::<Vec<_>>()),
            verdict: Verdict::of_study(
                outcomes.iter().map(|(_, verdict, _)| verdict),
                rig,
                [listing],
                rnd,
            ),
            screen,
            picture,
        })
    }
}

/// The largest n comes first, while long fresh stretches are still to be had.
fn plan<'a>(
    options: &Options,
    listing: &'a Listing,
) -> Result<Vec<Block<'a, TwinInput>>, StudyError> {
    options
        .check()
        .map_err(|error| StudyError::Options(error.to_string()))?;
    let Options {
        replicates,
        folds,
        effect,
        ..
    } = *options;
    if options.as_published {
        return Err(StudyError::Options(
            "the Apple II+ draws from RND, not from R's generator".into(),
        ));
    }
    if folds > MAX_FOLDS {
        return Err(StudyError::Options(format!(
            "48K holds the sums of {MAX_FOLDS} folds, not {folds}"
        )));
    }
    let mut fresh = FreshSeeds::new(Some(options.seed));
    let mut blocks = Vec::new();
    for n in options.sizes().collect::<Vec<_>>().into_iter().rev() {
        let draws = n as u64 * DRAWS_PER_ROW;
        let per_block = (BLOCK_DRAWS / draws).clamp(1, replicates);
        let seeds = fresh.take(replicates.div_ceil(per_block), per_block * draws)?;
        for (done, seed) in (0..replicates).step_by(per_block as usize).zip(seeds) {
            let records = per_block.min(replicates - done);
            let counts = [n, records as usize, folds, options.training_rows(n)]
                .map(|count| count.to_string());
            blocks.push(Block {
                number: blocks.len() + 1,
                listing,
                conditions: format!("n = {n}, seed {seed}"),
                replies: counts
                    .into_iter()
                    .chain([Real::literal(effect), seed.to_string()])
                    .collect(),
                records,
                max_cycles_a_record: MAX_CYCLES_A_ROW * (n + folds) as u64,
                twin_input: TwinInput { n, seed },
            });
        }
    }
    Ok(blocks)
}
