//! A drive: a head on a stepper motor, over a turning disk.

use serde::{Deserialize, Serialize};

use crate::disk::{Disk, QUARTER_TRACKS};

/// After a long gap only this many bits are read. Any sync among them puts the latch in step.
const BITS_THAT_MATTER: u64 = 512;
/// After more zeros than this, the amplifier finds pulses in the noise.
const QUIET_BITS: u8 = 3;
/// The most bits that can be looked at before they are read.
pub(super) const LOOKAHEAD: u32 = 48;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Drive {
    pub disk: Option<Disk>,
    quarter_track: u8,
    /// The bit that comes next.
    position: u32,
    zeros: u8,
    noise: u32,
}

impl Drive {
    pub fn is_write_protected(&self) -> bool {
        self.disk.as_ref().is_some_and(|disk| disk.write_protected)
    }

    fn track_length(&self) -> Option<u64> {
        Some(
            self.disk
                .as_ref()?
                .track(self.quarter_track.into())?
                .length() as u64,
        )
    }

    /// Moves the head to where the magnets that are on pull it. They repeat every eight quarter-tracks.
    pub fn pull_head(&mut self, phases: u8) {
        let pull =
            |phase: u8| i16::from(phases >> phase & 1) - i16::from(phases >> (phase + 2) & 1);
        let target = match (pull(0), pull(1)) {
            (0, 0) => return,
            (along, 0) => 2 - 2 * along,
            (along, across) => (2 - along) * across,
        };
        let here = i16::from(self.quarter_track);
        // A pull from exactly opposite moves nothing.
        let step @ -3..=3 = (target - here + 4).rem_euclid(8) - 4 else {
            return;
        };
        let old_length = self.track_length();
        self.quarter_track = (here + step).clamp(0, QUARTER_TRACKS as i16 - 1) as u8;
        if let (Some(old), Some(new)) = (old_length, self.track_length()) {
            self.position = (u64::from(self.position) * new / old) as u32;
        }
    }

    /// Turns the disk by `bits`, passing them to `take` in runs of up to eight, each with its length.
    #[inline(always)]
    pub fn read(&mut self, mut bits: u64, mut take: impl FnMut(u8, u32)) {
        if bits > BITS_THAT_MATTER {
            bits = self.skip(bits);
        }
        while let count = bits.min(8) as u32
            && let Some(run) = self.clean_bits(count)
        {
            self.pass(run, count);
            take(run as u8, count);
            bits = bits.saturating_sub(8);
            if bits == 0 {
                return;
            }
        }
        self.read_each(bits, |bit| take(bit.into(), 1));
    }

    /// The next `count` bits, in the usual case: away from the track's end, with too few zeros together to make noise.
    #[inline(always)]
    pub fn clean_bits(&self, count: u32) -> Option<u64> {
        let track = self.disk.as_ref()?.track(self.quarter_track.into())?;
        let run = track.bits_at(self.position as usize)? >> 1 >> (63 - count);
        let pulses = u64::MAX << (u32::from(self.zeros.min(QUIET_BITS + 1)) + count) | run;
        ((0..=QUIET_BITS).fold(0, |near, distance| near | pulses >> distance) == u64::MAX)
            .then_some(run)
    }

    /// Turns the disk past `count` of those bits, which are `run`.
    #[inline(always)]
    pub fn pass(&mut self, run: u64, count: u32) {
        self.position += count;
        self.zeros = (run | 1 << (u32::from(self.zeros) + count)).trailing_zeros() as u8;
    }

    /// Turns the disk past all but the bits that matter, and returns how many those are.
    #[inline(never)]
    fn skip(&mut self, bits: u64) -> u64 {
        let skipped = bits.saturating_sub(BITS_THAT_MATTER);
        if let Some(length) = self.track_length() {
            self.position = (skipped.wrapping_add(self.position.into()) % length) as u32;
        }
        bits - skipped
    }

    #[inline(never)]
    fn read_each(&mut self, bits: u64, mut take: impl FnMut(bool)) {
        let track = self
            .disk
            .as_ref()
            .and_then(|disk| disk.track(self.quarter_track.into()));
        let length = track.map_or(1, |track| track.length());
        let mut position = self.position as usize;
        if position >= length {
            position %= length;
        }
        for _ in 0..bits {
            let pulse = track.is_some_and(|track| track.bit(position));
            position = if position + 1 == length {
                0
            } else {
                position + 1
            };
            self.zeros = if pulse {
                0
            } else {
                self.zeros.saturating_add(1)
            };
            if self.zeros > QUIET_BITS {
                self.noise = self
                    .noise
                    .wrapping_mul(1_664_525)
                    .wrapping_add(1_013_904_223);
                take(self.noise < u32::MAX / 10 * 3);
            } else {
                take(pulse);
            }
        }
        if track.is_some() {
            self.position = position as u32;
        }
    }

    /// Turns the disk by `bits`, recording the runs of up to eight that `next` gives, unless the disk is protected.
    #[inline(never)]
    pub fn write(&mut self, bits: u64, mut next: impl FnMut(u32) -> u8) {
        let Some(track) = self
            .disk
            .as_mut()
            .and_then(|disk| disk.writable_track(self.quarter_track.into()))
        else {
            let bits = self.skip(bits);
            return self.read_each(bits, |_| _ = next(1));
        };
        let (start, length) = (u64::from(self.position), track.length() as u64);
        let wrapped = |position: u64| {
            if position < length {
                position
            } else {
                position % length
            }
        };
        // By the end of a second turn, everything has been erased.
        let (mut position, mut left) = (wrapped(start), bits.min(2 * length));
        while left > 0 {
            let count = left.min(8).min(length - position);
            track.set_bits(position as usize, next(count as u32), count as u32);
            (position, left) = (wrapped(position + count), left - count);
        }
        self.position = wrapped(start + bits) as u32;
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::super::latch::Latch;
    use super::*;
    use crate::disk::Image;

    #[test]
    fn runs_of_bits_are_read_as_single_bits_are() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        // Random nibbles have every pattern of zeros, so there is noise too.
        let nibbles: Vec<u8> = (0..35 * 6656).map(|_| random.random()).collect();
        let disk = Some(Image::read(&nibbles, "nib").unwrap().disk().clone());
        let mut quick = (
            Drive {
                disk,
                ..Drive::default()
            },
            Latch::default(),
        );
        let (mut slow, mut long_runs) = (quick.clone(), 0);
        for _ in 0..30_000 {
            let bits = random.random_range(0..20);
            quick.0.read(bits, |run, count| {
                long_runs += u32::from(count > 1);
                quick.1.shift_in(run, count);
            });
            slow.0.read_each(bits, |bit| slow.1.shift_in(bit.into(), 1));
            let seen = |(drive, latch): &(Drive, Latch)| {
                (drive.position, drive.zeros, drive.noise, *latch)
            };
            assert_eq!(seen(&quick), seen(&slow));
        }
        assert!(long_runs > 10_000 && quick.0.noise != 0);
    }

    #[test]
    fn the_head_follows_the_magnets_by_quarter_tracks() {
        let mut drive = Drive::default();
        let magnets = [
            0b1000, 0b0100, 0b0011, 0b0010, 0b0110, 0b0100, 0, 0b0101, 0b1100, 0b1001, 0b0001,
            0b1101,
        ];
        let positions = magnets.map(|phases| {
            drive.pull_head(phases);
            drive.quarter_track
        });
        assert_eq!(positions, [0, 0, 1, 2, 3, 4, 4, 4, 5, 7, 8, 6]);
    }
}
