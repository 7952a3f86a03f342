//! Standard input and output, as a running program's host.

use std::io::{self, IsTerminal, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::attachments::Attachments;
use super::terminal::{self, Terminal};
use crate::cli::{output, signals};
use crate::harness::{Event, Host, Input, Reaction, Request, Watch};
use crate::machine::{Machine, Stop};

/// How long the first poll waits for a pipe, so that `echo Q | xval run` doesn't depend on who starts first.
const FIRST_POLL: Duration = Duration::from_millis(100);
const CHUNK: usize = 1 << 16;

/// What becomes of the program's output.
pub(in crate::cli) enum Output {
    Shown,
    Kept(Vec<u8>),
    Dropped,
}

pub(in crate::cli) struct Console {
    pub attachments: Attachments,
    output: Output,
    mid_line: bool,
    /// Standard input is left alone until the program wants it.
    input: Option<Receiver<io::Result<Vec<u8>>>>,
    terminal: Option<Terminal>,
}

impl Console {
    pub fn new(output: Output, attachments: Attachments) -> Self {
        Self {
            output,
            attachments,
            mid_line: false,
            input: None,
            terminal: io::stdin().is_terminal().then(Terminal::default),
        }
    }

    /// Restores the terminal, and leaves its cursor at the start of a line. Returns any output that was kept.
    pub fn close(mut self) -> (Attachments, String) {
        if self.mid_line && io::stdout().is_terminal() {
            // The terminal may have hung up.
            _ = self.write(b"\n");
        }
        let kept = match self.output {
            Output::Kept(text) => String::from_utf8_lossy(&text).into_owned(),
            Output::Shown | Output::Dropped => String::new(),
        };
        (self.attachments, kept)
    }
}

impl Host for Console {
    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        match &mut self.output {
            Output::Shown => {
                self.mid_line = !text.ends_with(b"\n");
                output::print(text).map_err(io::Error::other)
            }
            Output::Kept(kept) => kept.write_all(text),
            Output::Dropped => Ok(()),
        }
    }

    fn prepare(&mut self, request: Request) {
        if let Some(terminal) = &mut self.terminal {
            terminal.pass_single_keys(request != Request::Line);
        }
    }

    fn read(&mut self, request: Request) -> io::Result<Input> {
        self.prepare(request);
        let patience = match request {
            Request::Poll if self.input.is_none() && self.terminal.is_none() => FIRST_POLL,
            Request::Poll => Duration::ZERO,
            Request::Line | Request::Key => signals::POLL,
        };
        let input = self.input.get_or_insert_with(read_in_background);
        let received = match input.try_recv() {
            // Programs poll millions of times a second, too often to read the clock.
            Err(mpsc::TryRecvError::Empty) if patience.is_zero() => return Ok(Input::Pending),
            Err(mpsc::TryRecvError::Disconnected) => return Ok(Input::Ended),
            Err(mpsc::TryRecvError::Empty) => input.recv_timeout(patience),
            Ok(text) => Ok(text),
        };
        Ok(match received {
            Ok(text) if self.terminal.is_some() => {
                self.mid_line &= !self.echoes();
                Input::Text(terminal::apple_keys(&text?))
            }
            Ok(text) => Input::Text(text?),
            Err(RecvTimeoutError::Timeout) => Input::Pending,
            Err(RecvTimeoutError::Disconnected) => Input::Ended,
        })
    }

    fn echoes(&self) -> bool {
        let shown = matches!(self.output, Output::Shown);
        shown && self.terminal.as_ref().is_some_and(Terminal::echoes) && io::stdout().is_terminal()
    }

    fn advance(&mut self, machine: &mut Machine, until: u64) -> io::Result<Stop> {
        self.attachments.advance(machine, until)
    }

    fn watch(&self) -> Watch {
        self.attachments.recorder.watch()
    }

    #[inline]
    fn notice(&mut self, event: &Event, machine: &mut Machine) -> io::Result<Reaction> {
        self.attachments.notice(event, machine)
    }

    fn take_interrupt(&mut self) -> bool {
        signals::take_interrupt()
    }
}

fn read_in_background() -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::sync_channel(1);
    std::thread::spawn(move || {
        let mut buffer = vec![0; CHUNK];
        loop {
            let text = io::stdin()
                .read(&mut buffer)
                .map(|length| buffer[..length].to_vec());
            if text.as_ref().is_ok_and(Vec::is_empty) || sender.send(text).is_err() {
                break;
            }
        }
    });
    receiver
}
