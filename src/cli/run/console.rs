//! Standard input and output, as a running program's host.

use std::io::{self, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::instruments::Instruments;
use super::terminal::{self, Terminal};
use crate::harness::{Host, Input, Request};
use crate::machine::{Machine, Stop};

/// How long a wait for input lasts before Ctrl-C is looked for.
const WAIT: Duration = Duration::from_millis(20);
/// How long the first poll waits for a pipe, so that `echo Q | xval run` doesn't depend on who starts first.
const FIRST_POLL: Duration = Duration::from_millis(100);
const CHUNK: usize = 1 << 16;

/// What becomes of the program's output.
pub(super) enum Output {
    Shown,
    Kept(Vec<u8>),
    Dropped,
}

pub(super) struct Console {
    pub instruments: Instruments,
    output: Output,
    mid_line: bool,
    /// Standard input is left alone until the program wants it.
    input: Option<Receiver<io::Result<Vec<u8>>>>,
    terminal: Option<Terminal>,
    interrupt: Arc<AtomicBool>,
}

impl Console {
    pub fn new(output: Output) -> io::Result<Self> {
        let interrupt = Arc::default();
        signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&interrupt))?;
        let terminal = io::stdin().is_terminal().then(Terminal::default);
        Ok(Self {
            output,
            instruments: Instruments::default(),
            mid_line: false,
            input: None,
            terminal,
            interrupt,
        })
    }

    /// Restores the terminal, and leaves its cursor at the start of a line. Returns any output that was kept.
    pub fn close(mut self) -> io::Result<String> {
        if self.mid_line && io::stdout().is_terminal() {
            self.write(b"\n")?;
        }
        Ok(match self.output {
            Output::Kept(text) => String::from_utf8_lossy(&text).into_owned(),
            Output::Shown | Output::Dropped => String::new(),
        })
    }
}

impl Host for Console {
    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        match &mut self.output {
            Output::Shown => {
                self.mid_line = !text.ends_with(b"\n");
                let mut stdout = io::stdout().lock();
                stdout.write_all(text)?;
                stdout.flush()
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
            Request::Line | Request::Key => WAIT,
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
        self.instruments.advance(machine, until)
    }

    fn take_interrupt(&mut self) -> bool {
        self.interrupt.swap(false, Ordering::Relaxed)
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
