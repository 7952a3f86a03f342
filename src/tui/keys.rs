//! The host's keys as the II+'s keyboard, paddles and buttons, and as xval's own functions.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::applesoft::typed;
use crate::debugger::{Input, LiveMachine, TypingError};

const LEFT_ARROW: u8 = 0x08;
const RIGHT_ARROW: u8 = 0x15;
const ESCAPE: u8 = 0x1B;
const PADDLE_STEP: i8 = 8;
/// With Ctrl, opens the menu of functions.
pub(super) const MENU_KEY: char = 'o';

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

/// A function with the number of its function key, its letter in the menu, and its name.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub function: Function,
    pub number: u8,
    pub letter: char,
    pub name: &'static str,
}

/// Each is named for what it would do now. Terminals tend to keep F1 and F11 for themselves.
pub(super) fn bindings(live: &LiveMachine) -> [Binding; 10] {
    let (is_paused, is_fast) = (live.is_paused(), live.full_speed);
    [
        (Function::Programs, 2, 'L', "Programs"),
        (Function::SaveProgram, 3, 'S', "Save program"),
        (Function::SaveMachine, 4, 'M', "Save machine"),
        (
            Function::Pause,
            5,
            'P',
            if is_paused { "Run on" } else { "Pause" },
        ),
        (
            Function::Speed,
            6,
            'F',
            if is_fast { "True speed" } else { "Full speed" },
        ),
        (Function::Back, 7, 'B', "Back"),
        (Function::Step, 8, 'N', "Step"),
        (
            Function::Debugger,
            9,
            'D',
            if is_paused { "Close" } else { "Debugger" },
        ),
        (Function::Quit, 10, 'Q', "Quit"),
        (Function::Reset, 12, 'R', "Reset"),
    ]
    .map(|(function, number, letter, name)| Binding {
        function,
        number,
        letter,
        name,
    })
}

pub(super) fn function(key: KeyEvent, live: &LiveMachine) -> Option<Function> {
    let mut bindings = bindings(live).into_iter();
    let bound = bindings.find(|binding| key.code == KeyCode::F(binding.number));
    (bound.map(|binding| binding.function)).or(is_control(key, 'q').then_some(Function::Quit))
}

pub(super) fn is_control(key: KeyEvent, letter: char) -> bool {
    key.code == KeyCode::Char(letter) && key.modifiers.contains(KeyModifiers::CONTROL)
}

/// Windows reports AltGr as Ctrl and Alt, with the character that it gives. That is never a plain letter,
/// digit or space, which with both are Esc followed by a control key.
pub(super) fn without_alt_gr(mut key: KeyEvent) -> KeyEvent {
    let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
    if let KeyCode::Char(character) = key.code
        && key.modifiers.contains(alt_gr)
        && !(character.is_ascii_alphanumeric() || character == ' ')
    {
        key.modifiers -= alt_gr;
    }
    key
}

/// Gives the Apple a key. Returns any news for the user.
pub(super) fn press(key: KeyEvent, live: &mut LiveMachine) -> Result<String, TypingError> {
    let [shifted, control] = [KeyModifiers::SHIFT, KeyModifiers::CONTROL]
        .map(|modifier| key.modifiers.contains(modifier));
    let code = match key.code {
        KeyCode::Left if shifted => return Ok(turn(live, 0, -PADDLE_STEP)),
        KeyCode::Right if shifted => return Ok(turn(live, 0, PADDLE_STEP)),
        KeyCode::Up => return Ok(turn(live, 1, -PADDLE_STEP)),
        KeyCode::Down => return Ok(turn(live, 1, PADDLE_STEP)),
        KeyCode::Home | KeyCode::End => {
            let button = usize::from(key.code == KeyCode::End);
            live.tap_button(button);
            return Ok(format!("Button {button}"));
        }
        KeyCode::Left | KeyCode::Backspace | KeyCode::Delete => LEFT_ARROW,
        KeyCode::Right => RIGHT_ARROW,
        KeyCode::Enter => b'\r',
        KeyCode::Tab => b'\t',
        KeyCode::Esc => ESCAPE,
        // Terminals send $1C to $1F as Ctrl-4 to Ctrl-7.
        KeyCode::Char(digit @ '4'..='7') if control => digit as u8 - b'4' + 0x1C,
        KeyCode::Char(character) => {
            let code = typed(character).ok_or(TypingError::NoKey(character))?;
            if control { code & 0x1F } else { code }
        }
        _ => return Ok(String::new()),
    };
    // ESC with another key close behind arrives as that key with Alt.
    if key.modifiers.contains(KeyModifiers::ALT) {
        live.press(ESCAPE)?;
    }
    live.press(code).map(|()| String::new())
}

fn turn(live: &mut LiveMachine, paddle: usize, step: i8) -> String {
    let position = live.debugger.machine().paddle(paddle).unwrap_or(u8::MAX);
    let position = position.saturating_add_signed(step);
    live.debugger.input(Input::Paddle(paddle, position));
    format!("Paddle {paddle}: {position}")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::debugger::Debugger;
    use crate::machine::{Config, Rom};

    #[test]
    fn alt_gr_types_its_character_and_esc_then_a_control_key_stay_two_keys() {
        let mut live =
            LiveMachine::new(Debugger::boot(&Rom::built_in(), Config::default()).unwrap());
        live.paste("10 GET A$: PRINT ASC(A$);\" \";: GOTO 10\nRUN\n")
            .unwrap();
        for character in ['@', '^', 'x'] {
            let key = KeyEvent::new(
                KeyCode::Char(character),
                KeyModifiers::CONTROL | KeyModifiers::ALT,
            );
            press(without_alt_gr(key), &mut live).unwrap();
        }
        (0..4).for_each(|_| _ = live.tick(Duration::from_millis(250)));
        let screen = live.debugger.machine().screen_text().join("\n");
        assert!(screen.contains("64 94 27 24"), "{screen}");
    }
}
