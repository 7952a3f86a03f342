//! A terminal on standard input: it edits INPUT's lines itself, and passes single keys to GET and to polls.

const ESCAPE: u8 = 0x1B;
const DELETE: u8 = 0x7F;
const LEFT_ARROW: u8 = 0x08;
const RIGHT_ARROW: u8 = 0x15;

/// What a terminal sent, as keys that the II+ has. Other keys do nothing, as if they weren't there.
pub(super) fn apple_keys(mut sent: &[u8]) -> Vec<u8> {
    let mut keys = Vec::new();
    loop {
        sent = match sent {
            [] => return keys,
            // Linux's console sends F1 to F5 with a second bracket.
            [ESCAPE, b'[', b'[', rest @ ..] | [ESCAPE, b'[' | b'O', rest @ ..]
                if !rest.is_empty() =>
            {
                let last = rest.iter().position(|byte| !(b' '..=b'?').contains(byte));
                let (sequence, rest) = rest.split_at(last.map_or(rest.len(), |at| at + 1));
                match sequence {
                    b"D" if sent[2] != b'[' => keys.push(LEFT_ARROW),
                    b"C" if sent[2] != b'[' => keys.push(RIGHT_ARROW),
                    _ => {}
                }
                rest
            }
            [byte, rest @ ..] => {
                let key = if *byte == DELETE { LEFT_ARROW } else { *byte };
                keys.extend(key.is_ascii().then_some(key));
                rest
            }
        }
    }
}

/// Restores the terminal's settings when dropped.
#[derive(Default)]
pub(super) struct Terminal {
    single_keys: bool,
    modes: Option<modes::Modes>,
}

impl Terminal {
    pub fn pass_single_keys(&mut self, on: bool) {
        if std::mem::replace(&mut self.single_keys, on) != on {
            // A terminal that refuses still works, a line at a time.
            self.modes = self.modes.take().or_else(|| modes::Modes::new().ok());
            self.modes
                .iter()
                .for_each(|modes| modes.pass_single_keys(on));
        }
    }

    pub fn echoes(&self) -> bool {
        !self.single_keys
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.pass_single_keys(false);
    }
}

#[cfg(unix)]
mod modes {
    use std::io;

    use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};
    use signal_hook::consts::{SIGQUIT, SIGTSTP};

    pub struct Modes {
        lines: Termios,
        keys: Termios,
    }

    impl Modes {
        pub fn new() -> io::Result<Self> {
            let lines = termios::tcgetattr(io::stdin())?;
            let mut keys = lines.clone();
            keys.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
            keys.special_codes[SpecialCodeIndex::VMIN] = 1;
            keys.special_codes[SpecialCodeIndex::VTIME] = 0;

            let mut signals = signal_hook::iterator::Signals::new([SIGQUIT, SIGTSTP])?;
            let original = lines.clone();
            std::thread::spawn(move || {
                for signal in &mut signals {
                    let current = termios::tcgetattr(io::stdin());
                    set(&original);
                    // This returns only when a suspended process is resumed.
                    let _ = signal_hook::low_level::emulate_default_handler(signal);
                    current.iter().for_each(set);
                }
            });
            Ok(Self { lines, keys })
        }

        pub fn pass_single_keys(&self, on: bool) {
            set(if on { &self.keys } else { &self.lines });
        }
    }

    fn set(mode: &Termios) {
        // It fails only if the terminal has gone, and then the next read says so.
        let _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, mode);
    }
}

#[cfg(not(unix))]
mod modes {
    /// Without termios, keys arrive when their line is entered.
    pub enum Modes {}

    impl Modes {
        pub fn new() -> std::io::Result<Self> {
            Err(std::io::ErrorKind::Unsupported.into())
        }

        pub fn pass_single_keys(&self, _on: bool) {}
    }
}
