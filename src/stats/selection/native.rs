//! Replicates drawn eight at a time, one in each SIMD lane.

use fearless_simd::{Level, Simd, dispatch};
use rand::seq::SliceRandom;

use super::Options;
use super::regression::Replicate;
use super::votes::Votes;
use crate::stats::lanes::{LANES, Lanes};
use crate::stats::parallel::reduce_chunks;
use crate::stats::random::{Stream, Variates};
use crate::{Cancel, Cancelled};

/// Rows are drawn in batches of this many, which stay in the fastest cache.
const BATCH_ROWS: usize = 128;

pub(super) fn votes(
    level: Level,
    n: usize,
    options: &Options,
    cancel: &Cancel,
    progress: &(impl Fn(u64) + Sync),
) -> Result<Votes, Cancelled> {
    let stream = Stream::new(options.seed).branch(n as u64);
    let chunk_size = ((1 << 18) / n).max(1).next_multiple_of(LANES) as u64;
    let work = |chunk, replicates| {
        let votes = chunk_votes(level, n, options, stream.branch(chunk), replicates as usize);
        progress(replicates * n as u64);
        votes
    };
    reduce_chunks(options.replicates, chunk_size, cancel, &work, &Votes::merge)
}

fn chunk_votes(
    level: Level,
    n: usize,
    options: &Options,
    stream: Stream,
    replicates: usize,
) -> Votes {
    dispatch!(level, simd => draw(simd, n, options, stream, replicates))
}

#[inline(always)]
fn draw<S: Simd>(simd: S, n: usize, options: &Options, stream: Stream, replicates: usize) -> Votes {
    let (mut variates, mut shuffler) = (
        Variates::new(simd.level(), stream.branch(0)),
        stream.branch(1).rng(),
    );
    let (mut uniforms, mut normals) = (
        Variates::buffer(2 * BATCH_ROWS),
        Variates::buffer(BATCH_ROWS),
    );
    let mut used = BATCH_ROWS;
    // The rows are independent, so dealing them in turn is as random as any other first set of folds.
    // The second set is shuffled against it, once for all eight lanes.
    let first: Vec<u16> = (0..options.folds as u16).cycle().take(n).collect();
    let mut second = first.clone();
    let (effect, training_rows) = (Lanes::all(simd, options.effect), options.training_rows(n));
    let (mut replicate, mut votes) = (
        Replicate::new(Lanes::all(simd, 0.0), options.folds),
        Votes::new(n),
    );
    for done in (0..replicates).step_by(LANES) {
        second.shuffle(&mut shuffler);
        for (row, (&first, &second)) in first.iter().zip(&second).enumerate() {
            if used == BATCH_ROWS {
                variates.fill_uniform(&mut uniforms);
                variates.fill_normal(&mut normals);
                used = 0;
            }
            let (x1, x2) = (
                Lanes::widen(simd, &uniforms[2 * used]),
                Lanes::widen(simd, &uniforms[2 * used + 1]),
            );
            let y = x1 + effect * x2 + Lanes::widen(simd, &normals[used]);
            replicate.add_row(
                [x1, x2, y],
                [first.into(), second.into()],
                row >= training_rows,
            );
            used += 1;
        }
        let errors = replicate.finish();
        for lane in 0..LANES.min(replicates - done) {
            votes.count(&errors.map(|error| error.lane(lane)));
        }
    }
    votes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::lanes::levels;

    #[test]
    fn every_simd_level_gives_the_same_rates() {
        let options = Options {
            replicates: 1001,
            ..Options::default()
        };
        let rates = |level| {
            [0, 1, 2, 3].map(|method| {
                votes(level, 13, &options, &Cancel::default(), &|_| ())
                    .unwrap()
                    .rate(method, false)
            })
        };
        for level in levels() {
            assert_eq!(rates(level), rates(Level::new()));
        }
    }
}
