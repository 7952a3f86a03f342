//! The nibbles that are about to reach the latch, worked out together so that each look costs little.

use super::drive::{Drive, SIGHT};
use super::latch::Latch;

/// The bits that a forecast covers at most.
pub(super) const HORIZON: u32 = 512;

/// Times are in eighths of a cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Due {
    pub latch: Latch,
    pub time: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Forecast {
    /// The latch as it was, and then as each nibble becomes whole.
    events: Vec<Due>,
    /// The last of them that has come.
    current: usize,
    end: u64,
    /// In bits. It grows with use, since a change of the switches wastes the rest.
    reach: u32,
    pub bit_time: u32,
}

impl Forecast {
    pub fn renew(&mut self, start: Due, drive: &Drive, bit_time: u32) {
        self.reach = (2 * self.reach + 1).min(HORIZON - SIGHT);
        self.events.clear();
        self.events.push(start);
        let (mut last, mut bits) = (start, 0);
        while bits < self.reach {
            let (mut coming, limit) = (drive.coming(bits), bits + SIGHT);
            while let (latch, taken) = last.latch.next_whole(coming)
                && bits + taken <= limit
            {
                let time = last.time.saturating_add((taken * bit_time).into());
                (last, bits, coming) = (Due { latch, time }, bits + taken, coming << taken);
                self.events.push(last);
            }
        }
        (self.current, self.end, self.bit_time) = (0, last.time, bit_time);
    }

    #[inline(always)]
    pub fn covers(&self, time: u64) -> bool {
        time < self.end
    }

    /// Moves on to a time that it covers. Returns the latch as of the last whole nibble, and the next.
    #[inline(always)]
    pub fn advance_to(&mut self, time: u64) -> (Latch, Due) {
        loop {
            match self.events[self.current..] {
                [current, next, ..] if time < next.time => return (current.latch, next),
                _ => self.advance(),
            }
        }
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        self.current += 1;
    }

    pub fn current(&self) -> Option<Due> {
        self.events.get(self.current).copied()
    }

    pub fn last(&self) -> Option<Due> {
        self.events.last().copied()
    }

    pub fn clear(&mut self) {
        self.events.clear();
        (self.current, self.end, self.reach, self.bit_time) = Default::default();
    }
}
