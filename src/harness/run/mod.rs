//! Runs a started program as a filter from a host's input to its output.

mod host;
mod session;
mod transcript;
mod typist;

use std::io;

pub use self::host::{Batch, Host, Input, Reaction};
pub use self::session::session;
pub(crate) use self::transcript::Transcript;
use self::typist::{CTRL_C, Typist};
use super::follow::{SLICE, traps_errors};
use super::{Cause, End, Event, Follower, Request, open_files};
use crate::applesoft::{Line, address};
use crate::machine::Machine;

const KEYBOARD_LATCH: u16 = 0xC000;
const MONITOR_PROMPT: u8 = b'*' | 0x80;
const RETURN: u8 = 0x8D;

/// Runs the program that [`start`](super::start) has begun, until it ends or `max_cycles` more have passed.
///
/// The host gets the program's own output, as it reads on the screen. The machine is left as the program
/// left it, before any prompt. An error is the host's.
pub fn run(machine: &mut Machine, host: &mut impl Host, max_cycles: u64) -> io::Result<End> {
    let limit = machine.cycles().saturating_add(max_cycles);
    let mut run = Run::new(Follower::running(machine), machine, host);
    let end = run.until(limit).map(|(end, _)| end);
    run.close(end)
}

struct Run<'a, H> {
    machine: &'a mut Machine,
    host: &'a mut H,
    follower: Follower,
    transcript: Transcript,
    typist: Typist,
    /// Whether Ctrl-C has been passed on to the machine.
    interrupted: bool,
    /// Whether the run goes on past the prompt.
    in_session: bool,
    /// Whether a terminal is showing the reply as it is typed.
    reply_is_shown: bool,
    /// Whether a RETURN that comes next is only an echo's.
    skips_return: bool,
}

impl<'a, H: Host> Run<'a, H> {
    fn new(mut follower: Follower, machine: &'a mut Machine, host: &'a mut H) -> Self {
        follower.watch(machine, host.watch());
        Self {
            machine,
            host,
            follower,
            transcript: Transcript::default(),
            typist: Typist::new(),
            interrupted: false,
            in_session: false,
            reply_is_shown: false,
            skips_return: false,
        }
    }

    fn close(mut self, end: io::Result<End>) -> io::Result<End> {
        let end = end.and_then(|end| self.flush().map(|()| end));
        self.follower.detach(self.machine);
        end
    }

    /// Also returns whether the end is at BASIC's prompt, from which a session can go on.
    fn until(&mut self, limit: u64) -> io::Result<(End, bool)> {
        let mut slice_end = self.machine.cycles() + SLICE;
        loop {
            let stop = self.host.advance(self.machine, slice_end.min(limit))?;
            let Some(event) = &self.follower.observe(self.machine, stop) else {
                continue;
            };
            let cause = match (self.host.notice(event, self.machine)?, event) {
                (Reaction::Proceed, &Event::Printed(code)) => {
                    if !(std::mem::take(&mut self.skips_return) && code == RETURN) {
                        self.transcript.show(code, self.machine);
                    }
                    continue;
                }
                (Reaction::End(cause), _) => Some(cause),
                (_, Event::Tick) if self.machine.cycles() >= limit => Some(Cause::CycleLimit),
                (_, Event::Tick) => {
                    slice_end += SLICE;
                    self.between_slices()?
                }
                (Reaction::Handled, _) | (_, Event::Statement(_)) => continue,
                (_, Event::Prompt(end)) => return Ok((self.at_prompt(end.clone()), true)),
                (_, Event::Stuck(end)) => return Ok((end.clone(), false)),
                (_, event) => self.act(event)?,
            };
            if let Some(cause) = cause {
                return Ok((self.follower.end(self.machine, cause), false));
            }
        }
    }

    fn act(&mut self, event: &Event) -> io::Result<Option<Cause>> {
        match *event {
            Event::Echoed(code) => return Ok(self.check_echo(code)),
            Event::Cleared => self.transcript.finish_line(),
            Event::Replied => self.end_reply(),
            Event::Wants(Request::Poll) => {
                let ended = !self.read(Request::Poll)?;
                return Ok((ended && self.follower.is_stalling()).then(|| self.lack_of_input()));
            }
            Event::Wants(request) => return self.supply(request),
            _ => {}
        }
        Ok(None)
    }

    /// Takes the report of an end out of the output, since the caller gives it.
    fn at_prompt(&mut self, mut end: End) -> End {
        if let End::Early { cause, .. } = &mut end {
            self.transcript.retract(cause);
            if *cause == Cause::Stop && (self.interrupted || self.typist.has_typed_ctrl_c) {
                *cause = Cause::Interrupt;
            }
        }
        end
    }

    fn check_echo(&self, code: u8) -> Option<Cause> {
        let is_typed = code == self.machine.peek(KEYBOARD_LATCH) | 0x80;
        let is_full = self.line_length() >= Some(Line::MAX_TYPED as u8);
        (is_typed && is_full).then_some(Cause::ReplyTooLong)
    }

    fn line_length(&self) -> Option<u8> {
        let is_reading = self.follower.phase().reading_line;
        is_reading.then(|| self.machine.registers().x)
    }

    /// Of a line's echo only the RETURN is output, so that what follows begins a line, as on the screen.
    /// A line that DOS supplies from a file has none.
    fn end_reply(&mut self) {
        let already_shown = std::mem::take(&mut self.reply_is_shown);
        if already_shown {
            self.transcript.assume_new_line();
        }
        self.skips_return = already_shown || self.command_prompt().is_some();
    }

    /// Output is held for one more slice, which outlasts a BREAK message at SPEED=0.
    fn between_slices(&mut self) -> io::Result<Option<Cause>> {
        let older = self.transcript.release_older();
        if !older.is_empty() {
            self.host.write(&older)?;
        }
        // Machine code and WAIT never look for Ctrl-C.
        let ignored = self.interrupted && self.machine.peek(KEYBOARD_LATCH) == CTRL_C | 0x80;
        Ok(if ignored {
            Some(Cause::Interrupt)
        } else {
            self.pass_interrupt()
        })
    }

    /// The first Ctrl-C goes to BASIC, so that ONERR can trap it, unless GET would take it for data.
    fn pass_interrupt(&mut self) -> Option<Cause> {
        if !self.host.take_interrupt() {
            return None;
        }
        // DOS would put BASIC's report of the break in a file that is being written.
        let spoils_file = open_files(self.machine) > 0 && !traps_errors(self.machine);
        let has_more_to_type = self.in_session && self.host.echoes();
        if std::mem::replace(&mut self.interrupted, true) || spoils_file && !has_more_to_type {
            return Some(Cause::Interrupt);
        }
        if !self.machine.is_waiting_for_key() {
            self.machine.press_key(CTRL_C);
        } else if self.line_length() == Some(0) && traps_errors(self.machine) {
            self.machine.type_keys([CTRL_C, b'\n']);
        } else {
            return Some(Cause::Interrupt);
        }
        None
    }

    /// Waits until the machine has a key.
    fn supply(&mut self, request: Request) -> io::Result<Option<Cause>> {
        self.host.prepare(request);
        self.flush()?;
        self.reply_is_shown = request == Request::Line && self.host.echoes();
        if let (Some(prompt), true) = (self.command_prompt(), self.reply_is_shown) {
            self.host.write(&[prompt])?;
        }
        while self.machine.keys_pending() == 0 {
            if let Some(cause) = self.pass_interrupt() {
                return Ok(Some(cause));
            }
            if self.machine.keys_pending() == 0 && !self.read(request)? {
                if self.line_length() <= Some(0) || !self.typist.end_last_line() {
                    return Ok(Some(self.lack_of_input()));
                }
                // The last line of a file need not end in a newline.
                self.machine.type_keys("\n");
            }
            if self.machine.keys_pending() == 0
                && let Reaction::End(cause) = self.host.notice(&Event::Tick, self.machine)?
            {
                return Ok(Some(cause));
            }
        }
        Ok(None)
    }

    /// Types whatever input the host has. Returns whether there may be more.
    fn read(&mut self, request: Request) -> io::Result<bool> {
        if self.typist.untypable.is_some() {
            return Ok(false);
        }
        match self.host.read(request)? {
            Input::Text(text) => {
                self.machine.type_keys(self.typist.keys(&text));
                self.follower.note_keys();
            }
            Input::Pending => {}
            Input::Ended => return Ok(false),
        }
        Ok(true)
    }

    fn lack_of_input(&self) -> Cause {
        match self.typist.untypable {
            Some(character) => Cause::Untypable(character),
            None if self.machine.peek(address::PROMPT) == MONITOR_PROMPT => Cause::InMonitor,
            None => Cause::OutOfInput,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        let text = self.transcript.release_all();
        if text.is_empty() {
            Ok(())
        } else {
            self.host.write(&text)
        }
    }
}
