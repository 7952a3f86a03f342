//! Images that are one track after another, in sectors or in nibbles.

use std::ops::Range;

use super::nib;
use crate::disk::sectors::{Order, Sectors, TRACK_SIZE, TRACKS};
use crate::disk::track::Track;
use crate::disk::{Disk, QUARTER_TRACKS, Result, files, gcr, refuse};

/// The volume number of an image that doesn't give one.
pub(super) const DEFAULT_VOLUME: u8 = 254;

#[derive(Clone, Copy, Debug)]
pub(super) enum Encoding {
    Sectors(Order),
    Nibbles,
}

impl Encoding {
    fn track_size(self) -> usize {
        match self {
            Self::Sectors(_) => TRACK_SIZE,
            Self::Nibbles => nib::TRACK_SIZE,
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
    /// Where the tracks lie in the file.
    pub data: Range<usize>,
    pub encoding: Encoding,
    pub volume: u8,
    pub locked: bool,
}

impl Plain {
    /// A file with no header.
    pub fn bare(file: &[u8], extension: &str) -> Result<Self> {
        let is = |wanted| extension.eq_ignore_ascii_case(wanted);
        let encoding = if is("woz") || is("2mg") {
            return refuse(format!("it lacks the header of a .{extension} image"));
        } else if is("nib") || Encoding::Nibbles.fits(file.len()) {
            Encoding::Nibbles
        } else {
            // Names often have the order wrong, so they only break a tie, which the last wins.
            let orders = if is("po") {
                [Order::Dos, Order::ProDos]
            } else {
                [Order::ProDos, Order::Dos]
            };
            let likeliest = orders
                .into_iter()
                .max_by_key(|&order| files::evidence(&Sectors::from_image(file, order)));
            Encoding::Sectors(likeliest.unwrap_or(Order::Dos))
        };
        Ok(Self {
            data: 0..file.len(),
            encoding,
            volume: DEFAULT_VOLUME,
            locked: false,
        })
    }

    pub fn read(&self, file: &[u8]) -> Result<Disk> {
        let (size, expected) = (self.data.len(), TRACKS * self.encoding.track_size());
        if !self.encoding.fits(size) {
            let verdict = match size {
                116_480 => "it is a 13-sector disk, which this controller cannot read",
                _ if size < expected => "it is truncated, or not a disk image",
                _ => "it is not an image of a 5.25-inch disk",
            };
            return refuse(format!(
                "{verdict}: it holds {size} bytes, and 35 tracks take {expected}"
            ));
        }
        let tracks = (0..).zip(file[self.data.clone()].chunks_exact(self.encoding.track_size()));
        let tracks = tracks.map(|(number, bytes)| match self.encoding {
            Encoding::Sectors(order) => {
                gcr::encode_track(self.volume, number, order.physical(bytes))
            }
            Encoding::Nibbles => nib::to_track(bytes),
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
        let mut file = file.to_vec();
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
            Encoding::Nibbles => place.copy_from_slice(&nib::from_track(track)?),
        }
        Some(())
    }
}
