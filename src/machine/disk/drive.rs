//! A drive: a head on a stepper motor, over a turning disk.

use serde::{Deserialize, Serialize};

use crate::disk::{Disk, QUARTER_TRACKS, Track, bits_at};

/// After more zeros than this, the amplifier finds pulses in the noise.
const QUIET_BITS: u32 = 3;
/// The bits that can be foreseen at once.
pub(super) const SIGHT: u32 = 48;
/// In bits: over two turns, so a weak stretch reads differently from one turn to the next.
const NOISE_LENGTH: usize = 1 << 17;

/// Pulses in about three bits of ten. Each byte has one, so a nibble is always in sight.
static NOISE: [u8; NOISE_LENGTH / 8 + 8] = {
    let (mut noise, mut state, mut bit) = ([0; _], 0_u32, 0);
    while bit < NOISE_LENGTH {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let is_pulse = state < u32::MAX / 10 * 3 || bit % 8 == 7 && noise[bit / 8] == 0;
        noise[bit / 8] = noise[bit / 8] << 1 | is_pulse as u8;
        noise[bit / 8 % 8 + NOISE_LENGTH / 8] = noise[bit / 8 % 8];
        bit += 1;
    }
    noise
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Drive {
    pub disk: Option<Disk>,
    quarter_track: u8,
    /// The bit that comes next.
    position: u32,
    /// Since the last pulse, on this track or another. Only the first few count.
    zeros: u8,
    /// Counts the bits that have passed, and so is a place in `NOISE`.
    noise: u32,
}

impl Drive {
    pub fn is_write_protected(&self) -> bool {
        self.disk.as_ref().is_some_and(|disk| disk.write_protected)
    }

    #[inline(always)]
    fn track(&self) -> Option<&Track> {
        self.disk.as_ref()?.track(self.quarter_track.into())
    }

    #[inline(always)]
    fn track_length(&self) -> Option<u64> {
        Some(self.track()?.length() as u64)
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

    /// The last `QUIET_BITS` and those that come next, at a position that the head takes some bits to reach.
    #[inline(always)]
    fn recorded(&self, position: u32, distance: u32) -> u64 {
        let around = |track: &Track| track.bits_around(position as usize, QUIET_BITS as usize);
        let recorded = self.track().map_or(0, around);
        if distance >= QUIET_BITS {
            return recorded;
        }
        let last_pulse = 1_u64 << (64 - QUIET_BITS + distance);
        recorded & (last_pulse - 1) | last_pulse.unbounded_shl(self.zeros.into())
    }

    /// The `SIGHT` bits that the amplifier will find after some others, the first highest.
    #[inline(always)]
    pub fn coming(&self, after: u32) -> u64 {
        let recorded = self.recorded(self.position.wrapping_add(after), after);
        let near_pulse = (0..=QUIET_BITS).fold(0, |near, distance| near | recorded << distance);
        let place = self.noise.wrapping_add(after) as usize % NOISE_LENGTH;
        recorded << QUIET_BITS | bits_at(&NOISE, place).unwrap_or_default() & !near_pulse
    }

    /// Turns the disk by `bits`.
    #[inline(always)]
    pub fn turn(&mut self, bits: u64) {
        if let Some(length) = self.track_length() {
            self.position = wrapped(bits.wrapping_add(self.position.into()), length) as u32;
        }
        let last = self.recorded(self.position, bits.min(QUIET_BITS.into()) as u32);
        self.zeros = (last >> (64 - QUIET_BITS)).trailing_zeros().min(QUIET_BITS) as u8;
        self.noise = self.noise.wrapping_add(bits as u32);
    }

    /// Turns the disk by `bits`, recording the runs of up to eight that `next` gives, unless the disk is protected.
    #[inline]
    pub fn write(&mut self, bits: u64, mut next: impl FnMut(u32) -> u8) {
        let disk = self.disk.as_mut();
        if let Some(track) = disk.and_then(|disk| disk.writable_track(self.quarter_track.into())) {
            let length = track.length() as u64;
            // By the end of a second turn, everything has been erased.
            let (mut position, mut left) = (self.position.into(), bits.min(2 * length));
            while left > 0 {
                position = wrapped(position, length);
                let count = left.min(8).min(length - position);
                track.set_bits(position as usize, next(count as u32), count as u32);
                (position, left) = (position + count, left - count);
            }
        } else {
            next(bits.min(8) as u32);
        }
        self.turn(bits);
    }
}

/// Dividing takes long, and is seldom needed.
#[inline(always)]
fn wrapped(position: u64, length: u64) -> u64 {
    if position < length {
        position
    } else {
        position % length
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::disk::Image;

    #[test]
    fn the_amplifier_finds_what_is_recorded_and_noise_after_three_zeros() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        // Random nibbles have every pattern of zeros.
        let nibbles: Vec<u8> = (0..35 * 6656).map(|_| random.random()).collect();
        let mut drive = Drive {
            disk: Some(Image::read(&nibbles, "nib").unwrap().disk().clone()),
            ..Drive::default()
        };
        let earlier = drive.clone();
        let track = earlier.track().unwrap();
        let (mut zeros, mut quiet, mut pulses, mut foreseen) = (0, 0, 0, 0);
        for passed in 0..3 * track.length() {
            if passed % SIGHT as usize == 0 {
                foreseen = earlier.coming(passed as u32);
            }
            let found = drive.coming(0) >> 63 == 1;
            assert_eq!(found, foreseen << (passed % SIGHT as usize) >> 63 == 1);
            let recorded = track.bit(passed % track.length());
            zeros = if recorded { 0 } else { zeros + 1 };
            if zeros > 3 {
                (quiet, pulses) = (quiet + 1, pulses + u32::from(found));
            } else {
                assert_eq!(found, recorded, "{passed}");
            }
            drive.turn(1);
        }
        assert!(quiet > 1000 && (25..35).contains(&(100 * pulses / quiet)));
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
