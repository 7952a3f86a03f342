//! Paddles and buttons.

use serde::{Deserialize, Serialize};

const CYCLES_PER_UNIT: u64 = 11;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct GamePort {
    /// Each paddle's position; `None` where there is no paddle.
    pub paddles: [Option<u8>; 4],
    pub buttons: [bool; 3],
    /// The cycle at which each paddle's timer runs out.
    deadlines: [u64; 4],
}

impl GamePort {
    /// Starts the timers that aren't already running.
    pub fn trigger(&mut self, cycle: u64) {
        for (deadline, position) in self.deadlines.iter_mut().zip(self.paddles) {
            if *deadline <= cycle {
                *deadline = cycle + CYCLES_PER_UNIT * u64::from(position.unwrap_or(0));
            }
        }
    }

    /// Bit 7 of $C060-$C06F, and the cycles for which it will stay so if left alone.
    #[inline]
    pub fn input(&self, address: u16, cycle: u64) -> (bool, u64) {
        match usize::from(address & 7) {
            0 => (false, u64::MAX),
            button @ 1..=3 => (self.buttons[button - 1], u64::MAX),
            paddle => match (self.paddles[paddle - 4], self.deadlines[paddle - 4]) {
                (Some(_), deadline) if cycle < deadline => (true, deadline - cycle),
                (position, _) => (position.is_none(), u64::MAX),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_running_timer_is_not_restarted() {
        let mut port = GamePort {
            paddles: [Some(10), None, None, None],
            ..GamePort::default()
        };
        port.trigger(1000);
        port.trigger(1050);
        assert_eq!(port.input(0xC064, 1109), (true, 1));
        assert!(!port.input(0xC064, 1110).0);
        assert!(
            port.input(0xC065, 100_000).0,
            "an empty socket never times out"
        );
    }
}
