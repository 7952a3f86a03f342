//! The Disk II controller in slot 6.
//!
//! Nothing happens between accesses. Looks at the latch are answered from a forecast, and a change of the
//! switches first catches up with the bits that have passed the head.

mod drive;
mod forecast;
mod latch;

use serde::{Deserialize, Serialize};

use self::drive::Drive;
use self::forecast::{Due, Forecast, HORIZON};
use self::latch::{HELD_BITS, Latch};
use crate::cpu::Access;
use crate::disk::{Disk, STANDARD_BIT_TIME};

pub(super) const BOOT_ROM: &[u8; 256] = include_bytes!(concat!(env!("OUT_DIR"), "/disk2.rom"));
/// The motor runs on for about a second after it is switched off.
const RUN_ON_CYCLES: u64 = 1_020_000;
/// Longer than the slowest nibble takes to pass.
const SURELY_TURNING: u64 = 2000;
/// The cycles of a load and a branch back to it.
const USUAL_PERIOD: u32 = 7;
/// The last digit of the address at which programs look at the latch. It turns Q6 off, and the next turns it on.
const SHIFT: u16 = 0xC;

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
    /// When the bit that the latch and the drive have caught up with passed the head, in eighths of a cycle.
    last_bit: u64,
    #[serde(skip)]
    forecast: Forecast,
}

impl DiskCard {
    pub fn insert(&mut self, drive: usize, disk: Disk) {
        self.settle();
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
        if address & 0xF == SHIFT && self.is_reading() {
            return self.latch_at(cycle).value();
        }
        self.access_otherwise(Access { address, cycle }, stored)
    }

    #[inline(never)]
    fn access_otherwise(&mut self, Access { address, cycle }: Access, stored: Option<u8>) -> u8 {
        // Q6 has no effect on what is being written.
        if address & 0xE == SHIFT && self.write && stored.is_none() {
            self.load = address & 1 != 0;
            let shifted = self.bits_until(self.time(cycle)).min(8);
            return self.latch.value().unbounded_shl(shifted as u32);
        }
        self.catch_up(cycle);
        self.switch(Access { address, cycle }, stored);
        self.latch.value()
    }

    #[inline(always)]
    fn is_reading(&self) -> bool {
        !self.load && !self.write
    }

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
            if address & 0xF < SHIFT {
                drive.pull_head(self.phases);
            }
            match (self.load, self.write, stored) {
                (true, false, _) => {
                    self.latch = Latch::holding(if drive.is_write_protected() { 0xFF } else { 0 })
                }
                (true, true, Some(byte)) => self.latch = Latch::holding(byte),
                _ => {}
            }
        }
    }

    /// Does at once what looking at the latch every `period` cycles from `cycle` on would, until a look
    /// finds a nibble or, if none can, for `patience` cycles. Returns the last look and the cycles waited,
    /// in the usual case; otherwise it does no more than the first look would.
    #[inline(always)]
    pub fn await_nibble(&mut self, cycle: u64, period: u32, patience: u32) -> Option<(u8, u32)> {
        if !self.is_reading() || self.turns_until < cycle + SURELY_TURNING {
            return self.await_while_stopped(cycle, period, patience);
        }
        let ((last, next, to_go), bit_time) = (self.foresee(cycle), self.forecast.bit_time);
        if last.is_whole() && to_go > (8 - HELD_BITS) * bit_time {
            return Some((last.value(), 0));
        }
        // Dividing takes longer than all the rest, unless it is by a constant.
        #[expect(clippy::manual_div_ceil, reason = "`div_ceil` finds the remainder too")]
        let waited = match period {
            USUAL_PERIOD => (to_go + 8 * USUAL_PERIOD - 1) / (8 * USUAL_PERIOD) * USUAL_PERIOD,
            _ => to_go.div_ceil(8 * period) * period,
        };
        let patience = patience.min(SURELY_TURNING as u32);
        (waited <= patience && 8 * waited - to_go < HELD_BITS * bit_time).then(|| {
            self.forecast.advance();
            (next.value(), waited)
        })
    }

    #[cold]
    fn await_while_stopped(&mut self, cycle: u64, period: u32, patience: u32) -> Option<(u8, u32)> {
        (self.is_reading() && self.turns_until <= cycle).then(|| match self.latch_at(cycle) {
            latch if latch.is_whole() => (latch.value(), 0),
            latch => (latch.value(), patience / period * period),
        })
    }

    /// In eighths of a cycle.
    #[inline(always)]
    fn bit_time(&self) -> u32 {
        let disk = self.drives[usize::from(self.second_drive)].disk.as_ref();
        let recorded = disk
            .filter(|_| !self.write)
            .map(|disk| disk.bit_time.max(1));
        recorded.unwrap_or(STANDARD_BIT_TIME).into()
    }

    /// When the disk last turned, as of a cycle, in eighths.
    #[inline(always)]
    fn time(&self, cycle: u64) -> u64 {
        cycle.min(self.turns_until).wrapping_mul(8)
    }

    /// The bits that pass from `last_bit` to a time.
    #[inline(always)]
    fn bits_until(&self, time: u64) -> u64 {
        time.saturating_sub(self.last_bit) / u64::from(self.bit_time())
    }

    #[inline(always)]
    fn latch_at(&mut self, cycle: u64) -> Latch {
        // While the motor is stopped, catching up moves `last_bit` on with the clock.
        if self.time(cycle) < self.last_bit {
            return self.latch;
        }
        let (last, next, to_go) = self.foresee(cycle);
        last.towards(next, to_go.div_ceil(self.forecast.bit_time))
    }

    /// While reading: the latch as of its last whole nibble and of its next, and the time until that.
    #[inline(always)]
    fn foresee(&mut self, cycle: u64) -> (Latch, Latch, u32) {
        let time = self.time(cycle);
        if !self.forecast.covers(time) {
            self.renew_forecast(time);
        }
        let (last, next) = self.forecast.advance_to(time);
        let to_go = u16::try_from(next.time - time).unwrap_or(u16::MAX);
        (last, next.latch, to_go.into())
    }

    #[cold]
    fn renew_forecast(&mut self, time: u64) {
        self.pass_to(self.forecast.current());
        // After a long gap only the last bits are read. Any sync among them puts the latch in step.
        self.turn(self.bits_until(time).saturating_sub(HORIZON.into()));
        loop {
            let (latch, bit_time) = (self.latch, self.bit_time());
            let start = Due {
                latch,
                time: self.last_bit,
            };
            let drive = &self.drives[usize::from(self.second_drive)];
            self.forecast.renew(start, drive, bit_time);
            if self.forecast.covers(time) {
                return;
            }
            self.pass_to(self.forecast.last());
        }
    }

    /// Brings the latch and the drive as far as the forecast has been followed, and drops it.
    pub fn settle(&mut self) {
        self.pass_to(self.forecast.current());
        self.forecast.clear();
    }

    fn pass_to(&mut self, due: Option<Due>) {
        if let Some(Due { latch, time }) = due {
            self.turn(self.bits_until(time));
            self.latch = latch;
        }
    }

    fn turn(&mut self, bits: u64) {
        self.last_bit += bits * u64::from(self.bit_time());
        self.drives[usize::from(self.second_drive)].turn(bits);
    }

    fn catch_up(&mut self, cycle: u64) {
        if self.is_reading() {
            let latch = self.latch_at(cycle);
            self.settle();
            self.latch = latch;
        }
        let (time, bit_time) = (self.time(cycle), u64::from(self.bit_time()));
        let (bits, elapsed) = (self.bits_until(time), time.saturating_sub(self.last_bit));
        self.last_bit = cycle.wrapping_mul(8).wrapping_sub(elapsed % bit_time);
        let drive = &mut self.drives[usize::from(self.second_drive)];
        if self.write {
            drive.write(bits, |count| self.latch.shift_out(count));
        } else {
            drive.turn(bits);
        }
    }
}

#[cfg(test)]
mod tests;
