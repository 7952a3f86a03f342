//! The little about BASIC that a machine's memory doesn't tell.

use serde::{Deserialize, Serialize};

use super::{Cause, End, Ending, Event, dos};
use crate::applesoft::Program;
use crate::applesoft::address::{
    self, COUT1, CROUT, DISK_ERROR, ERROR, GETLN, GETLN1, HOME, PROMPT_ENTRY, READ_KEY, WARM_PROMPT,
};
use crate::machine::{Machine, PRINT_HEAD, text};

/// The addresses at which the phase changes, besides that of a statement.
pub(super) const PLACES: [u16; 11] = [
    COUT1,
    PRINT_HEAD,
    CROUT,
    DISK_ERROR,
    ERROR,
    GETLN,
    GETLN1,
    HOME,
    PROMPT_ENTRY,
    READ_KEY,
    WARM_PROMPT,
];
const RETURN: u8 = 0x8D;
const BELL: u8 = 0x87;
const BEFORE_BREAK_BELL: &[u8; 6] = b"\rBREAK";
/// Longer than any message of BASIC's or of a disk system's.
const MAX_MESSAGE: usize = 60;

/// What BASIC is doing. It follows from execution alone, so a replay arrives at the same.
///
/// It is part of a saved machine, so its fields keep their names and meanings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Phase {
    /// While BASIC is at its prompt, the stack pointer with which it got there.
    pub prompt_stack: Option<u8>,
    /// Since power-on or RESET, BASIC has neither run a statement nor read a command.
    pub booting: bool,
    /// The ROM's line editor is at work, with the line's length so far in X.
    pub reading_line: bool,
    /// The line that is being printed is a command for DOS, and has been seen to.
    pub in_command: bool,
    /// How the program last ended, if it has run.
    pub ending: Option<Ending>,
    /// What has been seen of an ending that is on its way to the prompt.
    coming: Option<Ending>,
    /// The words of a coming error, so far.
    message: String,
    error_line: Option<u16>,
    is_disk_error: bool,
    /// The line that last read a key.
    input_line: Option<u16>,
    /// BASIC is between its prompt's two entries, unless DOS has taken over there.
    prompting: bool,
    last_printed: [u8; BEFORE_BREAK_BELL.len()],
    /// What has been printed since the bell rang, while that is little.
    since_bell: Option<String>,
}

/// Whose a character is.
pub(super) enum Voice {
    Program,
    Echo,
    Error,
}

/// Whether Applesoft is in high memory: the ROM's, or a copy in the language card.
#[inline]
pub(super) fn shows_basic(machine: &Machine) -> bool {
    const JMP: u8 = 0x4C;
    machine.is_rom(address::COLD_START) || machine.peek(address::COLD_START) == JMP
}

impl Phase {
    pub(super) fn booting() -> Self {
        Self {
            booting: true,
            ..Self::default()
        }
    }

    pub(super) fn reset(&mut self) {
        *self = Self {
            prompt_stack: self.prompt_stack,
            ending: self.ending,
            ..Self::booting()
        };
    }

    /// Whether a program or a direct command is under way.
    #[inline]
    pub fn is_running(&self) -> bool {
        !self.booting && self.prompt_stack.is_none()
    }

    /// Machine code may put anything where BASIC keeps its line's number.
    pub(super) fn line(&self, machine: &Machine) -> Option<u16> {
        let memory = machine.memory();
        address::current_line(memory)
            .filter(|&line| self.is_running() && Program::in_memory(memory).line(line).is_some())
    }

    /// The same, for when BASIC itself is known to be in control.
    fn own_line(&self, machine: &Machine) -> Option<u16> {
        address::current_line(machine.memory()).filter(|_| self.is_running())
    }

    pub(super) fn begin_running(&mut self) {
        (self.booting, self.prompting, self.prompt_stack) = (false, false, None);
    }

    /// Notes that the instruction at `address` is about to run.
    pub(super) fn arrive(&mut self, machine: &Machine, address: u16) -> Option<Event> {
        match address {
            HOME => return Some(Event::Cleared),
            READ_KEY => self.input_line = self.own_line(machine),
            GETLN | GETLN1 => self.reading_line = true,
            CROUT if self.reading_line => {
                self.booting &= self.prompt_stack.is_none();
                self.reading_line = false;
                return Some(Event::Replied);
            }
            _ if !shows_basic(machine) => {}
            ERROR => return Some(self.raise(machine, false)),
            // Ctrl-C comes this way too, with the code 255.
            DISK_ERROR if machine.registers().x < 0x80 => return Some(self.raise(machine, true)),
            // Its report may go unseen, into a file that is being written.
            DISK_ERROR if !traps_errors(machine) => self.coming = Some(Ending::Break),
            PROMPT_ENTRY if self.prompting => self.prompting = false,
            WARM_PROMPT | PROMPT_ENTRY => {
                self.prompting = address == WARM_PROMPT;
                return self.reach_prompt(machine).map(Event::Prompt);
            }
            _ => {}
        }
        None
    }

    /// Notes that a code is about to be shown or printed.
    #[inline]
    pub(super) fn show(&mut self, code: u8, machine: &Machine) -> Voice {
        // DOS abandons the line when it runs a greeting or reports an error.
        self.reading_line = self.reading_line && is_echo(machine, code);
        self.prompting &= code == RETURN;
        let in_command = self.in_command;
        self.in_command &= !(0x80..0xA0).contains(&code);
        if self.reading_line || self.prompting || in_command {
            return Voice::Echo;
        }
        let is_control = (0x80..0xA0).contains(&code);
        if self.coming == Some(Ending::Error) {
            if !is_control && !self.is_disk_error && self.message.len() < MAX_MESSAGE {
                self.message.push(text::character(code));
            }
            return Voice::Error;
        }
        if code == BELL {
            self.coming = (self.last_printed == *BEFORE_BREAK_BELL).then_some(Ending::Break);
            self.since_bell = Some(String::new());
        } else if let Some(text) = &mut self.since_bell {
            text.push(if is_control {
                '\n'
            } else {
                text::character(code)
            });
            if is_control || text.len() > MAX_MESSAGE {
                self.coming = None;
            }
            self.since_bell.take_if(|text| text.len() > MAX_MESSAGE);
        }
        let [_, a, b, c, d, e] = self.last_printed;
        self.last_printed = [a, b, c, d, e, code & 0x7F];
        Voice::Program
    }

    fn raise(&mut self, machine: &Machine, is_disk_error: bool) -> Event {
        let (code, trapped) = (machine.registers().x, traps_errors(machine));
        if !trapped {
            (self.coming, self.is_disk_error) = (Some(Ending::Error), is_disk_error);
            // A bad reply to a numeric GET is raised as if in direct mode.
            self.error_line = self.own_line(machine).or(self.input_line);
            self.message = match self.disk_message() {
                _ if !is_disk_error => String::new(),
                Some(words) => words,
                None => dos::message(code),
            };
        }
        Event::Raised { code, trapped }
    }

    /// The error that a disk system has just reported, if it has.
    fn disk_message(&mut self) -> Option<String> {
        dos::reported(&self.since_bell.take()?).map(str::to_owned)
    }

    fn reach_prompt(&mut self, machine: &Machine) -> Option<End> {
        let (line, coming) = (self.own_line(machine), self.coming.take());
        let early = |cause, line| End::Early { cause, line };
        let message = std::mem::take(&mut self.message);
        let end = match (coming, self.disk_message()) {
            (Some(Ending::Error), _) if self.is_disk_error => {
                early(Cause::Disk(message), self.error_line)
            }
            (Some(Ending::Error), _) if message.is_empty() => {
                early(Cause::Error("?ERROR".into()), self.error_line)
            }
            (Some(Ending::Error), _) => early(Cause::Error(message), self.error_line),
            (Some(_), _) => early(Cause::Stop, line),
            // A command's error never reaches BASIC. A disk that lacks its greeting has failed no command.
            (None, Some(words)) if line.is_none() && !self.booting => {
                early(Cause::Disk(words), None)
            }
            (None, _) => End::Finished,
        };
        if line.is_some() {
            self.ending = Some(coming.unwrap_or(Ending::Finished));
        }
        self.prompt_stack = Some(machine.registers().s);
        (self.reading_line, self.input_line) = (false, None);
        let goes_on = end == End::Finished && !self.booting && dos::goes_on(machine);
        (!goes_on).then_some(end)
    }
}

/// Whether ONERR is in force.
pub(crate) fn traps_errors(machine: &Machine) -> bool {
    machine.peek(address::ONERR_FLAG) & 0x80 != 0
}

fn is_echo(machine: &Machine, code: u8) -> bool {
    let typed = address::INPUT_BUFFER + u16::from(machine.registers().x);
    code != RETURN
        && [typed, address::PROMPT]
            .iter()
            .any(|&cell| machine.peek(cell) == code)
}
