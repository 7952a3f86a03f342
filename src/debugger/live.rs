//! A machine that runs in real time for someone at its keyboard, whatever shows its screen.

use std::time::Duration;

use super::{Command, CommandError, Debugger, Event, Goal, Input, Reply};
use crate::applesoft::{Line, typed};
use crate::machine::clock::CYCLES_PER_SECOND;
use crate::text::count;

const CTRL_C: u8 = 0x03;
const CTRL_S: u8 = 0x13;
/// Several times the longest program.
const MAX_PENDING_KEYS: usize = 250_000;
/// With more keys than this waiting at the prompt, they are a paste, which is taken at full speed.
const MANY_KEYS: usize = 40;
/// Cycles for which a tapped button stays down.
const BUTTON_CYCLES: u64 = 250_000;
/// Cycles in a tick at full speed: few enough for keys to be seen promptly on the slower core.
const SLICE: u64 = 2_000_000;
/// A step that takes fewer cycles is done before the next key is looked at.
const QUICK_STEP: u64 = 20_000_000;
/// Time lost beyond this, to a suspended process or a slow link, is not made up.
const MAX_LAG: Duration = Duration::from_millis(250);
const MEASURING_TIME: Duration = Duration::from_millis(500);

/// Why keys were not typed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TypingError {
    /// The II+ lacks this character.
    #[error("the Apple II+ has no key for {0:?}")]
    NoKey(char),
    /// The same, in this line of a paste.
    #[error("line {0} has {1:?}, for which the Apple II+ has no key")]
    NoKeyInLine(usize, char),
    /// This line of a paste would be cut short.
    #[error("line {0} is over the {max} characters that Applesoft takes", max = Line::MAX_TYPED)]
    LongLine(usize),
    /// Too many would be waiting.
    #[error("at most {} keys can wait to be read", count(MAX_PENDING_KEYS as u64))]
    TooMany,
}

/// A [`Debugger`] with a keyboard and a pace. It reads no clock: its owner says how much time has passed.
///
/// ```
/// use std::time::Duration;
/// use xval::debugger::{Debugger, LiveMachine};
/// use xval::machine::{Config, Rom};
///
/// let mut live = LiveMachine::new(Debugger::boot(&Rom::built_in(), Config::default())?);
/// live.paste("print 6 * 7\n")?;
/// live.tick(Duration::from_millis(200));
/// assert!(live.debugger.machine().screen_text().contains(&"42".to_owned()));
/// # Ok::<(), anyhow::Error>(())
/// ```
pub struct LiveMachine {
    /// The machine.
    pub debugger: Debugger,
    /// Whether to run as fast as the host can, rather than as a real II+ does.
    pub full_speed: bool,
    is_paused: bool,
    /// A key that the ROM only glances at, and so can't wait in line to be asked for.
    urgent_key: Option<u8>,
    /// After Ctrl-S, the ROM glances for the key that lets output go on.
    holds_output: bool,
    /// For each button, the cycle at which it was tapped.
    taps: [Option<u64>; 3],
    megahertz: f64,
    /// The cycles and the time since the speed was last measured.
    measured: (u64, Duration),
}

impl LiveMachine {
    /// Running, at true speed.
    pub fn new(debugger: Debugger) -> Self {
        Self {
            debugger,
            full_speed: false,
            is_paused: false,
            urgent_key: None,
            holds_output: false,
            taps: [None; 3],
            megahertz: 0.0,
            measured: Default::default(),
        }
    }

    /// Whether ticks leave the machine still.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Holds the machine still.
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    /// Lets it run, giving up any step that was under way.
    pub fn run_on(&mut self) {
        self.debugger.aim(Goal::Continue);
        self.is_paused = false;
    }

    /// Whether the next tick should come at once. Waiting for a key faster gains nothing.
    pub fn is_hurrying(&self) -> bool {
        let machine = self.debugger.machine();
        let is_pasting = machine.keys_pending() > MANY_KEYS && self.debugger.is_at_prompt();
        let is_wanted = self.full_speed || is_pasting || self.debugger.goal() != Goal::Continue;
        !self.is_paused && is_wanted && !machine.is_waiting_for_key()
    }

    /// The speed lately.
    pub fn megahertz(&self) -> f64 {
        self.megahertz
    }

    /// Runs for the time that has passed, or for one slice if it is hurrying.
    ///
    /// Returns an event that the user should [hear of](Debugger::headline). All but [`Event::Stuck`] pause it.
    pub fn tick(&mut self, elapsed: Duration) -> Option<Event> {
        if self.is_paused {
            return None;
        }
        let before = self.debugger.machine().cycles();
        let event = self.run_for(if self.is_hurrying() {
            SLICE
        } else {
            (elapsed.min(MAX_LAG).as_secs_f64() * CYCLES_PER_SECOND) as u64
        });
        let (cycles, time) = &mut self.measured;
        *cycles += self.debugger.machine().cycles() - before;
        *time += elapsed;
        if *time >= MEASURING_TIME {
            self.megahertz = *cycles as f64 / time.as_secs_f64() / 1e6;
            self.measured = Default::default();
        }
        event
    }

    fn run_for(&mut self, cycles: u64) -> Option<Event> {
        self.deliver();
        let until = self.debugger.machine().cycles() + cycles;
        loop {
            let runs_freely = self.debugger.goal() == Goal::Continue;
            match self.debugger.advance(until)? {
                Event::WaitingForKey if self.debugger.machine().is_waiting_for_key() => {
                    return None;
                }
                Event::WaitingForKey => {}
                Event::Prompt(_) if runs_freely => {}
                event => {
                    self.is_paused = !(runs_freely && matches!(event, Event::Stuck(_)));
                    return Some(event);
                }
            }
        }
    }

    /// Pauses, and carries out a command. One that resumes the machine leaves it running, unless it is a
    /// step that is soon done: then its event comes too.
    pub fn execute(&mut self, command: &Command) -> Result<(Reply, Option<Event>), CommandError> {
        self.pause();
        let reply = self.debugger.execute(command)?;
        self.is_paused = reply != Reply::Resumed;
        let is_step = !self.is_paused && self.debugger.goal() != Goal::Continue;
        Ok((reply, is_step.then(|| self.run_for(QUICK_STEP)).flatten()))
    }

    /// Presses the key with this 7-bit code. It waits until the machine asks for one, unless it is the
    /// Ctrl-C that breaks into a program, or the Ctrl-S that holds its output.
    pub fn press(&mut self, code: u8) -> Result<(), TypingError> {
        let is_busy = !self.debugger.machine().is_waiting_for_key();
        if is_busy && (matches!(code, CTRL_C | CTRL_S) || self.holds_output) {
            self.urgent_key = Some(code);
            self.holds_output = code == CTRL_S && !self.holds_output;
            self.deliver();
            return Ok(());
        }
        self.holds_output = false;
        self.type_keys(vec![code])
    }

    /// Types all of `text`, or none of it if some would be lost.
    pub fn paste(&mut self, text: &str) -> Result<(), TypingError> {
        let text = text
            .trim_start_matches('\u{FEFF}')
            .replace("\r\n", "\n")
            .replace('\t', " ");
        let check = |(line, number): (&str, usize)| {
            let key =
                |character| typed(character).ok_or(TypingError::NoKeyInLine(number, character));
            let keys = line.chars().map(key).collect::<Result<Vec<_>, _>>()?;
            (keys.len() <= Line::MAX_TYPED)
                .then_some(keys)
                .ok_or(TypingError::LongLine(number))
        };
        let lines: Result<Vec<_>, _> = text.split(['\r', '\n']).zip(1..).map(check).collect();
        self.type_keys(lines?.join(&b'\r'))
    }

    fn type_keys(&mut self, keys: Vec<u8>) -> Result<(), TypingError> {
        if self.debugger.machine().keys_pending() + keys.len() > MAX_PENDING_KEYS {
            return Err(TypingError::TooMany);
        }
        self.debugger.input(Input::Type(keys));
        Ok(())
    }

    /// Presses button 0-2 for a quarter of a second, for a keyboard that doesn't report a key's release.
    pub fn tap_button(&mut self, button: usize) {
        self.taps[button] = Some(self.debugger.machine().cycles());
        self.debugger.input(Input::Button(button, true));
    }

    /// Presses RESET, and runs on.
    pub fn reset(&mut self) {
        (self.urgent_key, self.holds_output) = (None, false);
        self.debugger.input(Input::Reset);
        self.run_on();
    }

    /// Presses an urgent key unless it would land in a line typed before it, and releases buttons.
    fn deliver(&mut self) {
        let debugger = &mut self.debugger;
        let is_taking_keys = debugger.is_reading_line() && !debugger.machine().is_waiting_for_key();
        if let Some(key) = self.urgent_key.take_if(|_| !is_taking_keys) {
            debugger.input(Input::Press(key));
        }
        let now = debugger.machine().cycles();
        for (button, tap) in self.taps.iter_mut().enumerate() {
            if tap
                .take_if(|since| !(*since..*since + BUTTON_CYCLES).contains(&now))
                .is_some()
            {
                debugger.input(Input::Button(button, false));
            }
        }
    }
}
