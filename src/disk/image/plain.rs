//! Images that are one track after another, in sectors or in nibbles.

use std::ops::Range;

use itertools::Itertools;

use super::nib;
use crate::disk::sectors::{Order, SECTOR_SIZE, Sectors, TRACK_SIZE, TRACKS};
use crate::disk::track::Track;
use crate::disk::{Disk, QUARTER_TRACKS, Result, files, gcr, refuse};

/// The volume number of an image that doesn't give one.
pub(super) const DEFAULT_VOLUME: u8 = 254;

#[derive(Clone, Copy, Debug)]
pub(super) enum Encoding {
    Sectors(Order),
    /// With the length of a track.
    Nibbles(usize),
}

impl Encoding {
    fn track_size(self) -> usize {
        match self {
            Self::Sectors(_) => TRACK_SIZE,
            Self::Nibbles(size) => size,
        }
    }

    /// Some drives reach past the usual 35 tracks.
    fn fits(self, size: usize) -> bool {
        size.is_multiple_of(self.track_size())
            && (TRACKS..=QUARTER_TRACKS / 4).contains(&(size / self.track_size()))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Plain {
    /// Where the tracks lie in the file, which may lack their last few bytes.
    pub data: Range<usize>,
    pub encoding: Encoding,
    pub volume: u8,
    pub locked: bool,
}

impl Plain {
    /// A file with no header.
    pub fn bare(file: &[u8], extension: &str) -> Result<Self> {
        let is = |wanted| extension.eq_ignore_ascii_case(wanted);
        if is("woz") || is("2mg") {
            return refuse(format!("it lacks the header of a .{extension} image"));
        }
        let with = |data, encoding| Self {
            data,
            encoding,
            volume: DEFAULT_VOLUME,
            locked: false,
        };
        let data = mac_binary_fork(file).unwrap_or(0..file.len());
        let [nib, nb2] = [nib::NIB_TRACK, nib::NB2_TRACK].map(Encoding::Nibbles);
        let by_size = [nib, nb2]
            .into_iter()
            .find(|nibbles| nibbles.fits(data.len()));
        if let Some(nibbles) = by_size
            .or(is("nib").then_some(nib))
            .or(is("nb2").then_some(nb2))
        {
            return Ok(with(data, nibbles));
        }
        // Old transfers cut a few bytes off, or add some at either end.
        let size = TRACKS * TRACK_SIZE;
        let places = if (size - SECTOR_SIZE + 1..=size + SECTOR_SIZE).contains(&data.len()) {
            [data.end.saturating_sub(size).max(data.start), data.start]
                .map(|start| start..start + size)
        } else {
            [data.clone(), data]
        };
        // Names often have the order wrong, so they only break a tie, which the last wins.
        let orders = if is("po") {
            [Order::Dos, Order::ProDos]
        } else {
            [Order::ProDos, Order::Dos]
        };
        let evidence = |(data, order): &(Range<usize>, Order)| {
            files::evidence(&Sectors::from_image(
                &file[data.start..data.end.min(file.len())],
                *order,
            ))
        };
        let (data, order) = (places.into_iter().dedup().cartesian_product(orders))
            .max_by_key(evidence)
            .expect("there is a place and an order");
        Ok(with(data, Encoding::Sectors(order)))
    }

    pub fn read(&self, file: &[u8]) -> Result<Disk> {
        let (size, expected) = (self.data.len(), TRACKS * self.encoding.track_size());
        if !self.encoding.fits(size) {
            let verdict = match size {
                116_224..=116_736 => "it is a 13-sector disk, which this controller cannot read",
                _ if size < expected => "it is truncated, or not a disk image",
                _ => "it is not an image of a 5.25-inch disk",
            };
            return refuse(format!(
                "{verdict}: it holds {size} bytes, and 35 tracks take {expected}"
            ));
        }
        let file = self.whole(file);
        // Bare sectors have no address fields to keep the volume in.
        let volume = match self.encoding {
            Encoding::Sectors(order) => {
                files::volume_to_boot(&Sectors::from_image(&file[self.data.clone()], order))
            }
            Encoding::Nibbles(_) => None,
        };
        let tracks = (0..).zip(file[self.data.clone()].chunks_exact(self.encoding.track_size()));
        let tracks = tracks.map(|(number, bytes)| match self.encoding {
            Encoding::Sectors(order) => {
                gcr::encode_track(volume.unwrap_or(self.volume), number, order.physical(bytes))
            }
            Encoding::Nibbles(_) => nib::to_track(bytes),
        });
        Ok(Disk {
            write_protected: self.locked,
            ..Disk::from_tracks(tracks.collect())
        })
    }

    /// `file`, which holds `old`, with the tracks that differ in `new` replaced.
    pub fn rewrite(&self, file: &[u8], old: &Disk, new: &Disk) -> Result<Vec<u8>> {
        if new.map != old.map {
            return refuse("the machine wrote beyond the image's last track");
        }
        let mut file = self.whole(file);
        let places = file[self.data.clone()].chunks_exact_mut(self.encoding.track_size());
        for (number, (place, track)) in places.zip(&new.tracks).enumerate() {
            if *track != old.tracks[number] && self.store(track, number, place).is_none() {
                return refuse(format!(
                    "the machine wrote track {number} in a way that this format cannot hold"
                ));
            }
        }
        Ok(file)
    }

    fn whole(&self, file: &[u8]) -> Vec<u8> {
        let mut file = file.to_vec();
        file.resize(file.len().max(self.data.end), 0);
        file
    }

    fn store(&self, track: &Track, number: usize, place: &mut [u8]) -> Option<()> {
        match self.encoding {
            Encoding::Sectors(order) => {
                for (sector, index) in gcr::decode_track(track, number)
                    .into_iter()
                    .zip(order.numbers())
                {
                    place.as_chunks_mut().0[index] = sector?;
                }
            }
            Encoding::Nibbles(size) => place.copy_from_slice(&nib::from_track(track, size)?),
        }
        Some(())
    }
}

/// Where the data lie in a MacBinary file. Its header has no mark, only zeros, a name and a length.
fn mac_binary_fork(file: &[u8]) -> Option<Range<usize>> {
    let (header, rest) = file.split_first_chunk::<128>()?;
    let length = u32::from_be_bytes(*header[83..].first_chunk()?) as usize;
    let is_header = [0, 74, 82].map(|at| header[at]) == [0; 3] && (1..64).contains(&header[1]);
    (is_header && (rest.len() / 2..=rest.len()).contains(&length))
        .then(|| header.len()..header.len() + length)
}
