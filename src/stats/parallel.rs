//! Shares a long run among threads without letting their number touch the result.

use std::ops::Range;

use rayon::prelude::*;

use crate::{Cancel, Cancelled};

/// Cuts `total` items into chunks of `size`, and gives each chunk's index and length to `work`.
///
/// The results are merged in a tree whose shape depends on the count of chunks alone. So they are the
/// same for any number of threads, and memory and rounding error grow only with the tree's depth.
pub(crate) fn reduce_chunks<T: Send>(
    total: u64,
    size: u64,
    cancel: &Cancel,
    work: &(impl Fn(u64, u64) -> T + Sync),
    merge: &(impl Fn(T, T) -> T + Sync),
) -> Result<T, Cancelled> {
    fn tree<T: Send>(
        chunks: Range<u64>,
        cancel: &Cancel,
        work: &(impl Fn(u64) -> T + Sync),
        merge: &(impl Fn(T, T) -> T + Sync),
    ) -> Result<T, Cancelled> {
        cancel.check()?;
        let middle = chunks.start.midpoint(chunks.end);
        if middle == chunks.start {
            return Ok(work(middle));
        }
        let (left, right) = rayon::join(
            || tree(chunks.start..middle, cancel, work, merge),
            || tree(middle..chunks.end, cancel, work, merge),
        );
        Ok(merge(left?, right?))
    }
    tree(
        0..total.div_ceil(size),
        cancel,
        &|chunk| work(chunk, size.min(total - chunk * size)),
        merge,
    )
}

/// Like [`reduce_chunks`], but hands each result to `take` in order, with only a few in memory at once.
pub(crate) fn for_each_chunk<T: Send, E>(
    total: u64,
    size: u64,
    work: impl Fn(u64, u64) -> T + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let (chunks, wave) = (total.div_ceil(size), 4 * rayon::current_num_threads());
    for first in (0..chunks).step_by(wave) {
        let indexes = (first..chunks.min(first + wave as u64)).into_par_iter();
        let results: Vec<T> = indexes
            .map(|chunk| work(chunk, size.min(total - chunk * size)))
            .collect();
        results.into_iter().try_for_each(&mut take)?;
    }
    Ok(())
}
