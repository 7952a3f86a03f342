//! What a running program is connected to.

use std::io;

use crate::harness::{Cause, Event, Request, Watch};
use crate::machine::{Machine, Stop};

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

/// The host's answer to an [`Event`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reaction {
    /// Let the run deal with it.
    Proceed,
    /// The host has dealt with it: a character is not output, no input is read, and nothing ends.
    Handled,
    /// End the run.
    End(Cause),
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

    /// The statements and addresses that the host wants to [notice](Host::notice). It is asked once.
    fn watch(&self) -> Watch {
        Watch::default()
    }

    /// Sees each event before the run acts on it. [`Event::Tick`] comes every few million cycles, and after each
    /// [`Input::Pending`] while the program waits.
    fn notice(&mut self, _event: &Event, _machine: &mut Machine) -> io::Result<Reaction> {
        Ok(Reaction::Proceed)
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
