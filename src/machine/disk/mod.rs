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

    #[inline(always)]
    fn catch_up(&mut self, cycle: u64) {
        let drive = &mut self.drives[usize::from(self.second_drive)];
        let recorded_time = drive
            .disk
            .as_ref()
            .filter(|_| !self.write)
            .map(|disk| disk.bit_time.max(1));
        let bit_time = u64::from(recorded_time.unwrap_or(STANDARD_BIT_TIME));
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
            drive.write(bits, || self.latch.shift_out());
        } else {
            drive.read(bits, |run, count| {
                if !self.load {
                    self.latch.shift_in(run, count)
                }
            });
        }
    }
}
