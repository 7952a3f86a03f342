//! A terminal on standard input: it edits INPUT's lines itself, and passes single keys to GET and to polls.

const LEFT_ARROW: &str = "\x08";
const RIGHT_ARROW: &str = "\x15";

/// What a terminal sent, as keys that the II+ has. Other keys do nothing, as if they weren't there.
pub(super) fn apple_keys(sent: &[u8]) -> Vec<u8> {
    let mut text = String::from_utf8_lossy(sent).replace('\x7F', LEFT_ARROW);
    for (sequence, key) in [
        ("\x1B[D", LEFT_ARROW),
        ("\x1B[C", RIGHT_ARROW),
        ("\x1B[A", ""),
        ("\x1B[B", ""),
    ] {
        text = text.replace(sequence, key);
    }
    text.retain(|character| character.is_ascii());
    text.into_bytes()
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
    use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM, SIGTSTP};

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

            let mut signals =
                signal_hook::iterator::Signals::new([SIGHUP, SIGQUIT, SIGTERM, SIGTSTP])?;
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
