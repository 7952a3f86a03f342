//! A disk as numbered sectors, which is how file systems see it.

use std::array;

use itertools::Itertools;

use super::surface::{Disk, QUARTER_TRACKS};
use super::{Error, Result, gcr, refuse};

pub(super) const TRACKS: usize = 35;
pub(super) const SECTORS: usize = 16;
pub(super) const SECTOR_SIZE: usize = 256;
pub(super) const TRACK_SIZE: usize = SECTORS * SECTOR_SIZE;

pub(super) type Sector = [u8; SECTOR_SIZE];

/// A way of numbering a track's sectors, and of ordering them in an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Dos,
    ProDos,
}

impl Order {
    /// The number of each physical sector.
    pub fn numbers(self) -> [usize; SECTORS] {
        match self {
            Self::Dos => [0, 7, 14, 6, 13, 5, 12, 4, 11, 3, 10, 2, 9, 1, 8, 15],
            Self::ProDos => [0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15],
        }
    }

    fn physical_number(self, number: usize) -> Option<usize> {
        self.numbers().iter().position(|&each| each == number)
    }

    /// A track's sectors in physical order, from its [`TRACK_SIZE`] bytes in an image.
    pub fn physical(self, track: &[u8]) -> [&Sector; SECTORS] {
        self.numbers().map(|number| &track.as_chunks().0[number])
    }
}

/// Each track's readable sectors, in physical order.
#[derive(Clone, Debug)]
pub(super) struct Sectors(Vec<[Option<Sector>; SECTORS]>);

impl Sectors {
    pub fn from_image(bytes: &[u8], order: Order) -> Self {
        let track = |bytes| order.physical(bytes).map(|sector| Some(*sector));
        Self(bytes.chunks_exact(TRACK_SIZE).map(track).collect())
    }

    pub fn from_disk(disk: &Disk) -> Self {
        let decode = |number| {
            disk.track(4 * number)
                .map(|track| gcr::decode_track(track, number))
        };
        Self(
            (0..QUARTER_TRACKS / 4)
                .map(|number| decode(number).unwrap_or(array::repeat(None)))
                .collect(),
        )
    }

    pub fn get(&self, order: Order, track: usize, number: usize) -> Result<&Sector> {
        let physical = order.physical_number(number);
        let sector = physical.and_then(|physical| self.0.get(track)?[physical].as_ref());
        sector.ok_or_else(|| unreadable(track, number))
    }

    pub fn get_mut(&mut self, order: Order, track: usize, number: usize) -> Result<&mut Sector> {
        let physical = order.physical_number(number);
        let sector = physical.and_then(|physical| self.0.get_mut(track)?[physical].as_mut());
        sector.ok_or_else(|| unreadable(track, number))
    }

    /// Whether all of a track's sectors can be read, so that it can be written afresh.
    pub fn is_whole(&self, track: usize) -> bool {
        self.0
            .get(track)
            .is_some_and(|sectors| sectors.iter().all(Option::is_some))
    }

    /// The image of a disk whose sectors can all be read.
    pub fn to_image(&self, order: Order) -> Result<Vec<u8>> {
        let places = (0..self.0.len()).cartesian_product(0..SECTORS);
        places
            .map(|(track, number)| self.get(order, track, number))
            .flatten_ok()
            .map_ok(|byte| *byte)
            .collect()
    }

    /// `disk`, with each track whose sectors differ from these written afresh.
    pub fn written_on(&self, disk: &Disk) -> Result<Disk> {
        let (old, mut disk) = (Self::from_disk(disk), disk.clone());
        for (number, sectors) in self
            .0
            .iter()
            .enumerate()
            .filter(|&(number, sectors)| *sectors != old.0[number])
        {
            let whole = sectors.iter().flatten().collect_array();
            let Some(track) = disk.writable_track(4 * number) else {
                return refuse("the disk is write-protected");
            };
            let Some((volume, sectors)) = gcr::volume(track).zip(whole) else {
                return refuse(format!("track {number} has an unreadable sector"));
            };
            *track = gcr::encode_track(volume, number as u8, sectors);
        }
        Ok(disk)
    }
}

fn unreadable(track: usize, number: usize) -> Error {
    Error(format!(
        "track {track}, sector {number} is missing or unreadable"
    ))
}
