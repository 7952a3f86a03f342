//! The host's keys as the II+'s keyboard, paddles and buttons, and as xval's own functions.

use anyhow::{Context, ensure};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::applesoft::{Line, typed};
use crate::debugger::{Debugger, Input};
use crate::report::text::count;

const CTRL_C: u8 = 0x03;
const LEFT_ARROW: u8 = 0x08;
const CTRL_S: u8 = 0x13;
const RIGHT_ARROW: u8 = 0x15;
const ESCAPE: u8 = 0x1B;
/// Several times the longest program.
const MAX_PENDING_KEYS: usize = 250_000;
const PADDLE_STEP: i8 = 8;
/// Terminals don't report a key's release, so a button stays down for this many cycles.
const BUTTON_CYCLES: u64 = 250_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Programs,
    SaveProgram,
    SaveMachine,
    Pause,
    Speed,
    Back,
    Step,
    Debugger,
    Quit,
    Reset,
}

/// Each function's key and name. Terminals tend to keep F1 and F11 for themselves.
pub(super) const FUNCTIONS: [(u8, Function, &str); 10] = [
    (2, Function::Programs, "Programs"),
    (3, Function::SaveProgram, "Save program"),
    (4, Function::SaveMachine, "Save machine"),
    (5, Function::Pause, "Pause"),
    (6, Function::Speed, "Full speed"),
    (7, Function::Back, "Back"),
    (8, Function::Step, "Step"),
    (9, Function::Debugger, "Debugger"),
    (10, Function::Quit, "Quit"),
    (12, Function::Reset, "Reset"),
];

pub(super) fn function(key: KeyEvent) -> Option<Function> {
    match key.code {
        KeyCode::Char('q') if key.modifiers.contains(KeyModifiers::CONTROL) => Some(Function::Quit),
        KeyCode::F(pressed) => FUNCTIONS
            .iter()
            .find(|&&(number, ..)| number == pressed)
            .map(|&(_, function, _)| function),
        _ => None,
    }
}

/// What the keyboard and game port still owe the machine.
#[derive(Default)]
pub(super) struct Keys {
    /// A key that the ROM only glances at, and so can't wait in line to be asked for.
    urgent: Option<u8>,
    /// After Ctrl-S, the ROM glances for the key that lets output go on.
    holds_output: bool,
    /// For each button, the cycle at which it was pressed.
    buttons: [Option<u64>; 2],
}

impl Keys {
    /// Returns any news for the user.
    pub fn press(&mut self, key: KeyEvent, debugger: &mut Debugger) -> anyhow::Result<String> {
        let shifted = key.modifiers.contains(KeyModifiers::SHIFT);
        let code = match key.code {
            KeyCode::Left if shifted => return Ok(turn(debugger, 0, -PADDLE_STEP)),
            KeyCode::Right if shifted => return Ok(turn(debugger, 0, PADDLE_STEP)),
            KeyCode::Up => return Ok(turn(debugger, 1, -PADDLE_STEP)),
            KeyCode::Down => return Ok(turn(debugger, 1, PADDLE_STEP)),
            KeyCode::Home | KeyCode::End => {
                let button = usize::from(key.code == KeyCode::End);
                self.buttons[button] = Some(debugger.machine().cycles());
                debugger.input(Input::Button(button, true));
                return Ok(format!("Button {button}"));
            }
            KeyCode::Left | KeyCode::Backspace | KeyCode::Delete => LEFT_ARROW,
            KeyCode::Right => RIGHT_ARROW,
            KeyCode::Enter => b'\r',
            KeyCode::Tab => b'\t',
            KeyCode::Esc => ESCAPE,
            // Terminals send $1C to $1F as Ctrl-4 to Ctrl-7.
            KeyCode::Char(digit @ '4'..='7') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                digit as u8 - b'4' + 0x1C
            }
            KeyCode::Char(character) if key.modifiers.contains(KeyModifiers::CONTROL) => {
                code_of(character)? & 0x1F
            }
            KeyCode::Char(character) => code_of(character)?,
            _ => return Ok(String::new()),
        };
        // ESC with another key close behind arrives as that key with Alt.
        if key.modifiers.contains(KeyModifiers::ALT) {
            type_keys(vec![ESCAPE], debugger)?;
        }
        let is_busy = !debugger.machine().is_waiting_for_key();
        if is_busy && (matches!(code, CTRL_C | CTRL_S) || self.holds_output) {
            self.urgent = Some(code);
            self.holds_output = code == CTRL_S && !self.holds_output;
            self.deliver(debugger);
            return Ok(String::new());
        }
        self.holds_output = false;
        type_keys(vec![code], debugger)
    }

    pub fn reset(&mut self, debugger: &mut Debugger) {
        (self.urgent, self.holds_output) = (None, false);
        debugger.input(Input::Reset);
    }

    /// Presses an urgent key unless it would land in a line typed before it, and releases buttons.
    pub fn deliver(&mut self, debugger: &mut Debugger) {
        let is_taking_keys = debugger.is_reading_line() && !debugger.machine().is_waiting_for_key();
        if let Some(key) = self.urgent.take_if(|_| !is_taking_keys) {
            debugger.input(Input::Press(key));
        }
        for (button, pressed) in self.buttons.iter_mut().enumerate() {
            let now = debugger.machine().cycles();
            if pressed
                .take_if(|since| !(*since..*since + BUTTON_CYCLES).contains(&now))
                .is_some()
            {
                debugger.input(Input::Button(button, false));
            }
        }
    }
}

fn code_of(character: char) -> anyhow::Result<u8> {
    typed(character).with_context(|| format!("the Apple II+ has no key for {character:?}"))
}

fn turn(debugger: &mut Debugger, paddle: usize, step: i8) -> String {
    let position = debugger
        .machine()
        .paddle(paddle)
        .unwrap_or(u8::MAX)
        .saturating_add_signed(step);
    debugger.input(Input::Paddle(paddle, position));
    format!("Paddle {paddle}: {position}")
}

fn type_keys(keys: Vec<u8>, debugger: &mut Debugger) -> anyhow::Result<String> {
    let fits = debugger.machine().keys_pending() + keys.len() <= MAX_PENDING_KEYS;
    ensure!(
        fits,
        "at most {} keys can wait to be read",
        count(MAX_PENDING_KEYS as u64)
    );
    debugger.input(Input::Type(keys));
    Ok(String::new())
}

/// Types all of `text`, or none of it if some would be lost.
pub(super) fn paste(text: &str, debugger: &mut Debugger) -> anyhow::Result<String> {
    let text = text
        .trim_start_matches('\u{FEFF}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\t', " ");
    let check = |(line, number): (&str, usize)| {
        let keys: Vec<u8> = line
            .chars()
            .map(code_of)
            .collect::<anyhow::Result<_>>()
            .with_context(|| format!("in line {number}"))?;
        ensure!(
            keys.len() <= Line::MAX_TYPED,
            "line {number} is over the {} characters that Applesoft takes",
            Line::MAX_TYPED
        );
        Ok(keys)
    };
    let lines = text
        .split('\n')
        .zip(1..)
        .map(check)
        .collect::<anyhow::Result<Vec<_>>>();
    lines
        .and_then(|lines| type_keys(lines.join(&b'\r'), debugger))
        .context("nothing was pasted")
}
