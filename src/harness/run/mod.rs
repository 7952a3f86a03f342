//! Runs a started program as a filter from a host's input to its output.

mod absent;
mod end;
mod host;
mod polling;
mod session;
mod transcript;
mod typist;

use std::io;
use std::ops::Range;

pub use self::end::{Cause, End};
pub use self::host::{Batch, Host, Input, Request};
use self::polling::{Polling, Verdict};
pub use self::session::session;
pub(crate) use self::transcript::Transcript;
use self::typist::{CTRL_C, Typist};
use crate::applesoft::address::{
    self, COUT1, CROUT, DISK_ERROR, ERROR, GETLN, GETLN1, HOME, PROMPT_ENTRY, WARM_PROMPT,
};
use crate::machine::{Machine, Stop, text};

const WATCHED: [u16; 9] = [
    COUT1,
    CROUT,
    DISK_ERROR,
    HOME,
    GETLN,
    GETLN1,
    ERROR,
    WARM_PROMPT,
    PROMPT_ENTRY,
];
/// Cycles between looks at the host. Output is held for one more slice, which outlasts a BREAK message at SPEED=0.
const SLICE: u64 = 8_000_000;
/// The boot ROM tries for ever, but finds any sector that is there in a fraction of one slice.
const BOOT_ROM: Range<u16> = 0xC600..0xC700;
const BOOT_SLICES: u32 = 4;
const KEYBOARD_LATCH: u16 = 0xC000;
const MONITOR_PROMPT: u8 = b'*' | 0x80;
const RETURN: u8 = 0x8D;

/// Runs the program that [`start`](super::start) has begun, until it ends or `max_cycles` more have passed.
///
/// The host gets the program's own output, as it reads on the screen. The machine is left as the program
/// left it, before any prompt. An error is the host's.
pub fn run(machine: &mut Machine, host: &mut impl Host, max_cycles: u64) -> io::Result<End> {
    let limit = machine.cycles().saturating_add(max_cycles);
    let mut run = Run::new(machine, host);
    let end = run.until(limit)?;
    run.flush()?;
    Ok(end)
}

struct Run<'a, H> {
    machine: &'a mut Machine,
    host: &'a mut H,
    transcript: Transcript,
    typist: Typist,
    polling: Polling,
    /// The ROM's line editor is at work, with the line's length so far in X.
    reading_line: bool,
    /// Once an error is raised, its message so far and its line.
    error: Option<(String, Option<u16>)>,
    /// The line that last waited for a key.
    input_line: Option<u16>,
    /// Whether Ctrl-C has been passed on to the machine.
    interrupted: bool,
    /// Whether the run goes on past the prompt.
    in_session: bool,
    has_read_command: bool,
    /// Whether a terminal is showing the reply as it is typed.
    reply_is_shown: bool,
    /// Whether a RETURN that comes next is only a prompt's or an echo's.
    skips_return: bool,
    /// How many slices in a row have ended in the disk controller's ROM.
    slices_booting: u32,
}

impl<'a, H: Host> Run<'a, H> {
    fn new(machine: &'a mut Machine, host: &'a mut H) -> Self {
        WATCHED
            .into_iter()
            .chain(absent::entries())
            .for_each(|address| machine.stop_at(address));
        machine.stop_on_poll(true);
        Self {
            machine,
            host,
            transcript: Transcript::default(),
            typist: Typist::new(),
            polling: Polling::default(),
            reading_line: false,
            error: None,
            input_line: None,
            interrupted: false,
            in_session: false,
            has_read_command: false,
            reply_is_shown: false,
            skips_return: false,
            slices_booting: 0,
        }
    }

    fn until(&mut self, limit: u64) -> io::Result<End> {
        let mut slice_end = self.machine.cycles() + SLICE;
        loop {
            let cause = match self.host.advance(self.machine, slice_end.min(limit))? {
                Stop::Address(COUT1) => self.print(self.machine.registers().a),
                Stop::Address(WARM_PROMPT | PROMPT_ENTRY) => return Ok(self.at_prompt()),
                Stop::Address(address) => {
                    self.observe(address);
                    absent::at(self.machine, address)
                }
                Stop::WaitingForKey => self.supply(if self.reading_line {
                    Request::Line
                } else {
                    Request::Key
                })?,
                Stop::KeyboardPolled => self.poll()?,
                Stop::Jammed => Some(Cause::Jammed(self.machine.jam_address())),
                Stop::CycleLimit if self.machine.cycles() >= limit => Some(Cause::CycleLimit),
                Stop::CycleLimit => {
                    slice_end += SLICE;
                    self.between_slices()?
                }
            };
            if let Some(cause) = cause {
                return Ok(End::Early {
                    cause,
                    line: self.line(),
                });
            }
        }
    }

    fn line(&self) -> Option<u16> {
        address::current_line(self.machine.memory())
    }

    fn traps_errors(&self) -> bool {
        self.machine.peek(address::ONERR_FLAG) & 0x80 != 0
    }

    fn observe(&mut self, address: u16) {
        match address {
            HOME => self.transcript.finish_line(),
            GETLN | GETLN1 => self.reading_line = true,
            CROUT if self.reading_line => self.end_reply(),
            address::REWIND => {
                self.machine.clear_stop(address::REWIND);
                self.machine.forget_translation();
            }
            DISK_ERROR if !self.traps_errors() && self.machine.registers().x < 0x80 => {
                let message = format!("disk error {}: ", self.machine.registers().x);
                self.error = Some((message, self.line()));
            }
            ERROR if !self.traps_errors() => {
                // A bad reply to a numeric GET is raised as if in direct mode.
                self.error = Some((String::new(), self.line().or(self.input_line)));
            }
            _ => {}
        }
    }

    fn at_prompt(&mut self) -> End {
        if let Some((message, line)) = self.error.take() {
            let message = if message.is_empty() {
                "?ERROR".to_owned()
            } else {
                message
            };
            End::Early {
                cause: Cause::Error(message),
                line,
            }
        } else if self.transcript.retract_break() {
            let by_key = self.interrupted || self.typist.has_typed_ctrl_c;
            End::Early {
                cause: if by_key {
                    Cause::Interrupt
                } else {
                    Cause::Stop
                },
                line: self.line(),
            }
        } else {
            End::Finished
        }
    }

    #[inline]
    fn print(&mut self, code: u8) -> Option<Cause> {
        // DOS abandons the line when it runs a greeting or reports an error.
        self.reading_line = self.reading_line && self.is_echo(code);
        if self.reading_line {
            return self.check_echo(code);
        }
        if std::mem::take(&mut self.skips_return) && code == RETURN {
            return None;
        }
        self.polling.reset();
        match (code, &mut self.error) {
            (0x80..0xA0, Some(_)) => {}
            (_, Some((message, _))) => message.push(text::character(code)),
            (_, None) => self.transcript.show(code, self.machine),
        }
        None
    }

    fn is_echo(&self, code: u8) -> bool {
        let typed = address::INPUT_BUFFER + u16::from(self.machine.registers().x);
        code != RETURN
            && [typed, address::PROMPT]
                .iter()
                .any(|&cell| self.machine.peek(cell) == code)
    }

    fn check_echo(&self, code: u8) -> Option<Cause> {
        let is_typed = code == self.machine.peek(KEYBOARD_LATCH) | 0x80;
        (is_typed && self.line_length() >= Some(end::MAX_REPLY)).then_some(Cause::ReplyTooLong)
    }

    fn line_length(&self) -> Option<u8> {
        self.reading_line.then(|| self.machine.registers().x)
    }

    /// Of a line's echo only the RETURN is output, so that what follows begins a line, as on the screen.
    /// A line that DOS supplies from a file has none.
    fn end_reply(&mut self) {
        let already_shown = std::mem::take(&mut self.reply_is_shown);
        if already_shown {
            self.transcript.assume_new_line();
        }
        self.skips_return = already_shown || self.command_prompt().is_some();
        // The first program that a session asks for should not be translated along with the boot.
        if self.command_prompt().is_some() && !std::mem::replace(&mut self.has_read_command, true) {
            self.machine.stop_at(address::REWIND);
        }
        self.reading_line = false;
    }

    fn between_slices(&mut self) -> io::Result<Option<Cause>> {
        let older = self.transcript.release_older();
        if !older.is_empty() {
            self.host.write(&older)?;
        }
        let is_booting = BOOT_ROM.contains(&self.machine.registers().pc);
        self.slices_booting = if is_booting {
            self.slices_booting + 1
        } else {
            0
        };
        if self.slices_booting > BOOT_SLICES {
            return Ok(Some(Cause::NoBootSector));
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
        if std::mem::replace(&mut self.interrupted, true) {
            return Some(Cause::Interrupt);
        }
        if !self.machine.is_waiting_for_key() {
            self.machine.press_key(CTRL_C);
        } else if self.line_length() == Some(0) && self.traps_errors() {
            self.machine.type_keys([CTRL_C, b'\n']);
        } else {
            return Some(Cause::Interrupt);
        }
        None
    }

    fn poll(&mut self) -> io::Result<Option<Cause>> {
        match self.polling.note(self.machine) {
            Verdict::Stuck => self.supply(Request::Key),
            verdict => {
                let ended = !self.read(Request::Poll)?;
                Ok((ended && verdict == Verdict::Stalling).then(|| self.lack_of_input()))
            }
        }
    }

    /// Waits until the machine has a key.
    fn supply(&mut self, request: Request) -> io::Result<Option<Cause>> {
        self.input_line = self.line();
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
                self.polling.reset();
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
