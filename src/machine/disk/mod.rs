//! The Disk II controller in slot 6.
//!
//! Nothing happens between accesses: each one first catches up with the bits that have passed the head.

mod drive;
mod latch;

use serde::{Deserialize, Serialize};

use self::drive::Drive;
use self::latch::Latch;
use crate::cpu::Access;
use crate::disk::{Disk, STANDARD_BIT_TIME};

pub(super) const BOOT_ROM: &[u8; 256] = include_bytes!(concat!(env!("OUT_DIR"), "/disk2.rom"));
/// The motor runs on for about a second after it is switched off.
const RUN_ON_CYCLES: u64 = 1_020_000;
/// Longer than the slowest nibble takes to pass.
const SURELY_TURNING: u64 = 1000;

/// What the disk controller is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskActivity {
    /// The motor has stopped.
    Stopped,
    /// The motor is switched off, and will stop within a second.
    RunningOn,
    /// The motor is on.
    Turning,
    /// The head is writing.
    Writing,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct DiskCard {
    drives: [Drive; 2],
    second_drive: bool,
    /// A bit for each stepper magnet that is on.
    phases: u8,
    /// The cycle at which the motor stops; the greatest possible while it is switched on.
    turns_until: u64,
    /// The switches called Q6 and Q7.
    load: bool,
    write: bool,
    latch: Latch,
    /// When the last bit passed the head, in eighths of a cycle.
    last_bit: u64,
}

impl DiskCard {
    pub fn insert(&mut self, drive: usize, disk: Disk) {
        self.drives[drive].disk = Some(disk);
    }

    pub fn disk(&self, drive: usize) -> Option<&Disk> {
        self.drives.get(drive)?.disk.as_ref()
    }

    pub fn activity(&self, cycle: u64) -> DiskActivity {
        match self.turns_until {
            until if until <= cycle => DiskActivity::Stopped,
            _ if self.write => DiskActivity::Writing,
            u64::MAX => DiskActivity::Turning,
            _ => DiskActivity::RunningOn,
        }
    }

    /// RESET turns every switch off.
    pub fn reset(&mut self, cycle: u64) {
        for address in (0..16).step_by(2).rev() {
            self.access(Access { address, cycle }, None);
        }
    }

    /// An access to $C0E0-$C0EF, with the byte if it is a store. Returns the latch, which even addresses show.
    #[inline(always)]
    pub fn access(&mut self, Access { address, cycle }: Access, stored: Option<u8>) -> u8 {
        self.catch_up(cycle);
        // Nearly every access is a look at the latch, which changes nothing while reading.
        if address & 0xF != 0xC || self.load {
            self.switch(Access { address, cycle }, stored);
        }
        self.latch.value()
    }

    #[inline(never)]
    fn switch(&mut self, Access { address, cycle }: Access, stored: Option<u8>) {
        let on = address & 1 != 0;
        match address >> 1 & 7 {
            phase @ 0..=3 => self.phases = self.phases & !(1 << phase) | u8::from(on) << phase,
            4 if on => self.turns_until = u64::MAX,
            4 => self.turns_until = self.turns_until.min(cycle + RUN_ON_CYCLES),
            5 => self.second_drive = on,
            6 => self.load = on,
            _ => self.write = on,
        }
        if cycle < self.turns_until {
            let drive = &mut self.drives[usize::from(self.second_drive)];
            if address & 0xF < 0xC {
                drive.pull_head(self.phases);
            }
            match (self.load, self.write, stored) {
                (true, false, _) => {
                    self.latch
                        .load(if drive.is_write_protected() { 0xFF } else { 0 })
                }
                (true, true, Some(byte)) => self.latch.load(byte),
                _ => {}
            }
        }
    }

    /// Does at once what looking at the latch every `period` cycles from `cycle` on would, until a look
    /// finds a nibble. Returns that and the cycles waited, in the usual case; otherwise it changes nothing.
    #[inline(always)]
    pub fn await_nibble(&mut self, cycle: u64, period: u32, patience: u32) -> Option<(u8, u32)> {
        if self.load || self.write || self.turns_until < cycle + SURELY_TURNING {
            return None;
        }
        // Dividing takes longer than all the rest, unless it is by a constant.
        const USUAL: (u32, u32) = (STANDARD_BIT_TIME as u32, 7);
        match (self.bit_time() as u32, period) {
            USUAL => self.await_nibble_at(USUAL, cycle, patience),
            pace => self.await_nibble_slowly(pace, cycle, patience),
        }
    }

    #[inline(never)]
    fn await_nibble_slowly(
        &mut self,
        pace: (u32, u32),
        cycle: u64,
        patience: u32,
    ) -> Option<(u8, u32)> {
        self.await_nibble_at(pace, cycle, patience)
    }

    #[inline(always)]
    fn await_nibble_at(
        &mut self,
        (bit_time, period): (u32, u32),
        cycle: u64,
        patience: u32,
    ) -> Option<(u8, u32)> {
        let drive = &mut self.drives[usize::from(self.second_drive)];
        let coming = drive.clean_bits(drive::LOOKAHEAD)?;
        let elapsed =
            u32::from(u16::try_from(cycle.saturating_mul(8).checked_sub(self.last_bit)?).ok()?);
        let nibble = self.latch.next_nibble(coming, elapsed / bit_time)?;
        let waited = (nibble.whole_after * bit_time)
            .saturating_sub(elapsed)
            .div_ceil(8 * period)
            * period;
        let bits = (elapsed + 8 * waited) / bit_time;
        if waited > patience || bits > nibble.held_until {
            return None;
        }
        self.latch.hold(nibble, bits);
        drive.pass(coming >> (drive::LOOKAHEAD - bits), bits);
        self.last_bit += u64::from(bits * bit_time);
        Some((nibble.value, waited))
    }

    /// In eighths of a cycle.
    #[inline(always)]
    fn bit_time(&self) -> u64 {
        let disk = self.drives[usize::from(self.second_drive)].disk.as_ref();
        let recorded = disk
            .filter(|_| !self.write)
            .map(|disk| disk.bit_time.max(1));
        recorded.unwrap_or(STANDARD_BIT_TIME).into()
    }

    #[inline(always)]
    fn catch_up(&mut self, cycle: u64) {
        let bit_time = self.bit_time();
        let drive = &mut self.drives[usize::from(self.second_drive)];
        let elapsed = cycle
            .min(self.turns_until)
            .saturating_mul(8)
            .saturating_sub(self.last_bit);
        // Nearly every disk has a time that is a power of two, and dividing takes long.
        let bits = if bit_time.is_power_of_two() {
            elapsed >> bit_time.trailing_zeros()
        } else {
            elapsed / bit_time
        };
        self.last_bit = cycle.saturating_mul(8) - (elapsed - bits * bit_time);
        if self.write {
            drive.write(bits, |count| self.latch.shift_out(count));
        } else {
            drive.read(bits, |run, count| {
                if !self.load {
                    self.latch.shift_in(run, count)
                }
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::disk::Image;

    #[test]
    fn awaiting_a_nibble_is_looking_until_there_is_one() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(2);
        let sectors: Vec<u8> = (0..143_360).map(|_| random.random()).collect();
        let nibbles: Vec<u8> = (0..35 * 6656)
            .map(|_| random.random::<u8>() | random.random::<u8>())
            .collect();
        let look = |card: &mut DiskCard, cycle| {
            card.access(
                Access {
                    address: 0xC0EC,
                    cycle,
                },
                None,
            )
        };
        for (file, extension, bit_time) in [
            (&sectors, "dsk", 32),
            (&nibbles, "nib", 32),
            (&sectors, "dsk", 28),
        ] {
            let mut disk = Image::read(file, extension).unwrap().disk().clone();
            disk.bit_time = bit_time;
            let mut quick = DiskCard {
                turns_until: u64::MAX,
                ..DiskCard::default()
            };
            quick.insert(0, disk);
            let (mut slow, mut cycle, mut answered) = (quick.clone(), 0, 0);
            for _ in 0..20_000 {
                cycle += random.random_range(1..110);
                let period = random.random_range(7..12);
                let Some((nibble, waited)) = quick.await_nibble(cycle, period, 30) else {
                    assert_eq!(look(&mut quick, cycle), look(&mut slow, cycle));
                    continue;
                };
                let end = cycle + u64::from(waited);
                assert!(
                    (cycle..end)
                        .step_by(period as usize)
                        .all(|cycle| look(&mut slow, cycle) < 0x80)
                );
                assert!(
                    waited <= 30
                        && nibble >= 0x80
                        && look(&mut slow, end) == nibble
                        && quick == slow
                );
                (cycle, answered) = (end, answered + 1);
            }
            assert!(answered > 8000, "{extension}: {answered}");
        }
    }
}
