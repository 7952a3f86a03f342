//! Tracks as a fixed number of nibbles, without the zero bits that follow each sync.

use crate::disk::track::{Bits, SYNC, Track};

pub(super) const NIB_TRACK: usize = 6656;
pub(super) const NB2_TRACK: usize = 6384;
/// The first nibble of every field's mark, which no data contains.
const MARK: u8 = 0xD5;
/// The syncs that a reader needs to come into step.
const SHORTEST_GAP: usize = 5;

/// Takes a run of $FF for syncs unless it is in a field's data, where no mark can follow it.
pub(super) fn to_track(nibbles: &[u8]) -> Track {
    let (mut bits, mut end) = (Bits::default(), 0);
    for run in nibbles.chunk_by(|a, b| a == b) {
        end += run.len();
        let mut onwards = nibbles[end..].iter().chain(nibbles);
        if run[0] == SYNC && onwards.find(|&&nibble| nibble != SYNC) == Some(&MARK) {
            bits.push_syncs(run.len());
        } else {
            bits.push_nibbles(run);
        }
    }
    bits.close()
}

/// Stretches or shrinks the track's longest gap to make the length right, if that can be done.
pub(super) fn from_track(track: &Track, size: usize) -> Option<Vec<u8>> {
    let mut nibbles = track.nibbles();
    let gap_before = |end: usize| {
        let backwards = nibbles[end..].iter().chain(&nibbles[..end]).rev();
        backwards.take_while(|&&nibble| nibble == SYNC).count()
    };
    let marks = (0..nibbles.len()).filter(|&index| nibbles[index] == MARK);
    let (gap, end) = marks.map(|end| (gap_before(end), end)).max()?;
    if nibbles.len() > size + gap.saturating_sub(SHORTEST_GAP) {
        return None;
    }
    nibbles.rotate_left(end);
    nibbles.resize(size, SYNC);
    Some(nibbles)
}
