//! How many cycles to run: a real II+'s, or all that the host can.

use std::time::Duration;

use crate::machine::clock::CYCLES_PER_SECOND;

/// Short enough for keys to be seen promptly on the slower core.
const SLICE: u64 = 2_000_000;
/// Time lost beyond this, to a suspended process or a slow link, is not made up.
const MAX_LAG: Duration = Duration::from_millis(250);
const MEASURING_TIME: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Pace {
    pub full_speed: bool,
    /// The speed lately.
    pub megahertz: f64,
    cycles: u64,
    time: Duration,
}

impl Pace {
    pub fn cycles_due(&self, elapsed: Duration, hurrying: bool) -> u64 {
        if hurrying {
            SLICE
        } else {
            (elapsed.min(MAX_LAG).as_secs_f64() * CYCLES_PER_SECOND) as u64
        }
    }

    pub fn measure(&mut self, cycles: u64, elapsed: Duration) {
        self.cycles += cycles;
        self.time += elapsed;
        if self.time >= MEASURING_TIME {
            self.megahertz = self.cycles as f64 / self.time.as_secs_f64() / 1e6;
            (self.cycles, self.time) = (0, Duration::ZERO);
        }
    }
}
