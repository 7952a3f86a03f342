//! A floppy as the drive meets it.

use serde::{Deserialize, Serialize};

use super::track::Track;

/// The head's positions.
pub(crate) const QUARTER_TRACKS: usize = 160;
/// Four cycles, in the eighths that bit times are counted in.
pub(crate) const STANDARD_BIT_TIME: u8 = 32;
/// In the map, a position with nothing recorded.
pub(super) const UNRECORDED: u8 = 0xFF;

/// The magnetic surface of a floppy. Cloning and comparing are cheap where tracks are unchanged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disk {
    pub(super) tracks: Vec<Track>,
    /// For each position of the head, an index into `tracks`.
    pub(super) map: Vec<u8>,
    pub(crate) bit_time: u8,
    /// Whether the notch is covered, so that the drive won't write.
    pub write_protected: bool,
}

impl Disk {
    /// A disk with whole tracks only, each wide enough to be read from the positions around it.
    pub(super) fn from_tracks(tracks: Vec<Track>) -> Self {
        let nearest = (0..QUARTER_TRACKS).map(|position| (position + 1) / 4);
        let map = nearest
            .map(|track| {
                if track < tracks.len() {
                    track as u8
                } else {
                    UNRECORDED
                }
            })
            .collect();
        Self {
            tracks,
            map,
            bit_time: STANDARD_BIT_TIME,
            write_protected: false,
        }
    }

    /// Whether it has the 13 sectors a track of DOS 3.2 and earlier, which this controller doesn't boot.
    pub fn has_thirteen_sectors(&self) -> bool {
        [0, 4 * 17]
            .into_iter()
            .filter_map(|place| self.track(place))
            .any(super::gcr::has_thirteen_sectors)
    }

    #[inline]
    pub(crate) fn track(&self, quarter_track: usize) -> Option<&Track> {
        self.tracks.get(usize::from(*self.map.get(quarter_track)?))
    }

    /// The track to write on, made first if nothing is recorded there. `None` if the disk is protected.
    pub(crate) fn writable_track(&mut self, quarter_track: usize) -> Option<&mut Track> {
        if self.write_protected || quarter_track >= self.map.len() {
            return None;
        }
        if self.track(quarter_track).is_none() {
            let covered = self
                .map
                .iter_mut()
                .take(quarter_track + 2)
                .skip(quarter_track.saturating_sub(1));
            covered
                .filter(|index| usize::from(**index) >= self.tracks.len())
                .for_each(|index| *index = self.tracks.len() as u8);
            self.tracks.push(Track::blank());
        }
        self.tracks
            .get_mut(usize::from(*self.map.get(quarter_track)?))
    }
}
