//! What a running program is connected to.

use std::io;

use crate::machine::{Machine, Stop};

/// What the program is asking for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// It is waiting for a line, as INPUT does.
    Line,
    /// It is waiting for one key, as GET does.
    Key,
    /// It has looked at the keyboard, and will go on with or without a key.
    Poll,
}

/// The host's answer to a [`Request`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// Text to type, as UTF-8 with any kind of line end. The machine keeps what it doesn't need yet.
    Text(Vec<u8>),
    /// Nothing yet. A program that is waiting asks again at once, so block for a while before answering this.
    Pending,
    /// There will be no more.
    Ended,
}

/// The world outside a running program.
pub trait Host {
    /// Takes the program's output: printable ASCII and newlines.
    fn write(&mut self, text: &[u8]) -> io::Result<()>;

    /// Supplies keys.
    fn read(&mut self, request: Request) -> io::Result<Input>;

    /// Told of a request before the output that leads up to it is written, so that a terminal can be made ready.
    fn prepare(&mut self, _request: Request) {}

    /// Whether the end of each typed line is already shown where the output goes, as it is on a terminal.
    fn echoes(&self) -> bool {
        false
    }

    /// Whether Ctrl-C has been pressed since the last call.
    fn take_interrupt(&mut self) -> bool {
        false
    }

    /// Runs the machine as [`Machine::run_until`] does. Override it to watch or to pace the machine.
    fn advance(&mut self, machine: &mut Machine, until: u64) -> io::Result<Stop> {
        Ok(machine.run_until(until))
    }
}

/// A host whose input is given beforehand, and whose output is kept.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    input: Option<Vec<u8>>,
    output: String,
}

impl Batch {
    /// A host that will type `input`.
    pub fn new(input: impl Into<Vec<u8>>) -> Self {
        Self {
            input: Some(input.into()),
            output: String::new(),
        }
    }

    /// What the program has printed.
    pub fn output(&self) -> &str {
        &self.output
    }
}

impl Host for Batch {
    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        self.output.push_str(&String::from_utf8_lossy(text));
        Ok(())
    }

    fn read(&mut self, _request: Request) -> io::Result<Input> {
        Ok(self.input.take().map_or(Input::Ended, Input::Text))
    }
}
