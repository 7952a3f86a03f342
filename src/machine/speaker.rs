//! The speaker's clicks as sound.

use super::Machine;
use super::clock::CYCLES_PER_SECOND;

/// Samples a second.
pub const SAMPLE_RATE: u32 = 44_100;
/// Hours of computing take moments at full speed, so a silence is cut short after ten seconds.
const MAX_SILENCE: u64 = 10 * CYCLES_PER_SECOND as u64;
const CYCLES_PER_SAMPLE: f64 = CYCLES_PER_SECOND / SAMPLE_RATE as f64;
const VOLUME: f64 = 16_000.0;
/// The share of its displacement that the cone keeps from one sample to the next: a 35 Hz high-pass filter.
const SPRING: f64 = 0.995;

/// Turns a machine's speaker into 16-bit samples, in the machine's own time.
pub struct Microphone {
    heard_until: u64,
    silence: u64,
    is_pushed: bool,
    /// How many cycles of the current sample have passed, and for how many of them the cone was pushed.
    filled: f64,
    pushed: f64,
    last_mean: f64,
    cone: f64,
}

impl Microphone {
    /// Starts listening to `machine`.
    pub fn new(machine: &mut Machine) -> Self {
        machine.take_speaker_toggles();
        Self {
            heard_until: machine.cycles(),
            silence: 0,
            is_pushed: false,
            filled: 0.0,
            pushed: 0.0,
            last_mean: 0.0,
            cone: 0.0,
        }
    }

    /// The sound since the last call. If the machine has gone back in time, it goes on from there.
    pub fn listen(&mut self, machine: &mut Machine) -> Vec<i16> {
        let mut samples = Vec::new();
        for cycle in machine.take_speaker_toggles() {
            self.hold_until(cycle, &mut samples);
            (self.is_pushed, self.silence) = (!self.is_pushed, 0);
        }
        self.hold_until(machine.cycles(), &mut samples);
        samples
    }

    fn hold_until(&mut self, cycle: u64, samples: &mut Vec<i16>) {
        let held = cycle
            .saturating_sub(self.heard_until)
            .min(MAX_SILENCE - self.silence);
        (self.heard_until, self.silence) = (cycle, self.silence + held);
        let (mut cycles, level) = (held as f64, f64::from(u8::from(self.is_pushed)));
        // Each sample is the mean over its time, which keeps pulse-width tricks audible.
        while self.filled + cycles >= CYCLES_PER_SAMPLE {
            let rest = CYCLES_PER_SAMPLE - self.filled;
            let mean = (self.pushed + level * rest) / CYCLES_PER_SAMPLE;
            let is_at_rest = self.cone.abs() * VOLUME < 0.1;
            self.cone = mean - self.last_mean + if is_at_rest { 0.0 } else { SPRING * self.cone };
            samples.push((self.cone * VOLUME).round() as i16);
            (self.last_mean, self.filled, self.pushed, cycles) = (mean, 0.0, 0.0, cycles - rest);
        }
        self.filled += cycles;
        self.pushed += level * cycles;
    }
}
