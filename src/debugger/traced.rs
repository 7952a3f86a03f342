//! A machine, with the little about BASIC that its memory doesn't tell.

use serde::{Deserialize, Serialize};

use crate::applesoft::address::{
    self, COUT1, CROUT, DISK_ERROR, ERROR, GETLN, GETLN1, PROMPT_ENTRY, STATEMENT, WARM_PROMPT,
};
use crate::machine::{Machine, MachineState, Stop};

const ALWAYS_WATCHED: [u16; 8] = [
    COUT1,
    CROUT,
    DISK_ERROR,
    ERROR,
    GETLN,
    GETLN1,
    WARM_PROMPT,
    PROMPT_ENTRY,
];
const RETURN: u8 = 0x8D;
const BREAK_MESSAGE: &[u8; 6] = b"BREAK\x07";

/// How a program came back to BASIC's prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// By END, or by running off the last line.
    Finished,
    /// By STOP or Ctrl-C, so CONT goes on.
    Break,
    /// By an error that ONERR did not trap.
    Error,
}

/// What BASIC is doing. It follows from execution alone, so a replay arrives at the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Phase {
    /// While BASIC is at its prompt, the stack pointer with which it got there.
    pub prompt_stack: Option<u8>,
    /// The ROM is reading a whole line, not one key.
    pub reading_line: bool,
    /// How the program last ended, if it has run.
    pub ending: Option<Ending>,
    /// What has been seen of an ending that is on its way to the prompt.
    pub coming: Option<Ending>,
    last_printed: [u8; BREAK_MESSAGE.len()],
}

/// A moment to return to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Moment {
    pub machine: MachineState,
    #[serde(default)]
    pub phase: Phase,
}

#[derive(Clone)]
pub(super) struct Traced {
    pub machine: Machine,
    pub phase: Phase,
    stops_at_statements: bool,
}

impl Traced {
    pub fn new(machine: Machine) -> Self {
        let mut traced = Self {
            machine,
            phase: Phase::default(),
            stops_at_statements: false,
        };
        traced.set_stops(false);
        traced
    }

    /// Sets the stops that the phase needs, and if asked one at every statement.
    pub fn set_stops(&mut self, at_statements: bool) {
        ALWAYS_WATCHED
            .into_iter()
            .for_each(|address| self.machine.stop_at(address));
        self.stops_at_statements = at_statements;
        self.update_statement_stop();
    }

    fn update_statement_stop(&mut self) {
        if self.stops_at_statements || self.phase.prompt_stack.is_some() {
            self.machine.stop_at(STATEMENT);
        } else {
            self.machine.clear_stop(STATEMENT);
        }
    }

    pub fn moment(&self) -> Moment {
        Moment {
            machine: self.machine.state(),
            phase: self.phase,
        }
    }

    pub fn restore(&mut self, moment: &Moment) {
        self.machine.restore(&moment.machine);
        self.phase = moment.phase;
        self.update_statement_stop();
    }

    /// The address of the next instruction, if it is the ROM's and not the language card's.
    #[inline]
    pub fn rom_address(&self) -> Option<u16> {
        Some(self.machine.registers().pc).filter(|&pc| self.machine.is_rom(pc))
    }

    /// As [`Machine::run_until`]. It may return without having moved.
    #[inline]
    pub fn run_until(&mut self, cycle: u64) -> Stop {
        let before = self.machine.cycles();
        let stop = self.machine.run_until(cycle);
        if self.machine.cycles() != before {
            self.observe();
        }
        stop
    }

    #[inline]
    fn observe(&mut self) {
        match self.rom_address() {
            Some(STATEMENT) if self.phase.prompt_stack.is_some() => {
                self.phase.prompt_stack = None;
                self.update_statement_stop();
            }
            Some(COUT1) => self.note_character(self.machine.registers().a),
            Some(GETLN | GETLN1) => self.phase.reading_line = true,
            Some(CROUT) => self.phase.reading_line = false,
            Some(ERROR) => self.note_error(),
            // Ctrl-C comes this way too, with the code 255.
            Some(DISK_ERROR) if self.machine.registers().x < 0x80 => self.note_error(),
            Some(WARM_PROMPT | PROMPT_ENTRY) => self.reach_prompt(),
            _ => {}
        }
    }

    fn note_error(&mut self) {
        if self.machine.peek(address::ONERR_FLAG) & 0x80 == 0 {
            self.phase.coming = Some(Ending::Error);
        }
    }

    fn note_character(&mut self, code: u8) {
        let phase = &mut self.phase;
        phase.last_printed.rotate_left(1);
        phase.last_printed[BREAK_MESSAGE.len() - 1] = code & 0x7F;
        if phase.last_printed == *BREAK_MESSAGE {
            phase.coming = phase.coming.or(Some(Ending::Break));
        } else if code == RETURN {
            phase.coming = phase.coming.filter(|&coming| coming == Ending::Error);
        }
    }

    fn reach_prompt(&mut self) {
        let ending = self.phase.coming.take().unwrap_or(Ending::Finished);
        let in_program = address::current_line(self.machine.memory()).is_some();
        if self.phase.prompt_stack.is_none() && in_program {
            self.phase.ending = Some(ending);
        }
        self.phase.prompt_stack = Some(self.machine.registers().s);
        self.update_statement_stop();
    }

    /// The number of the program line whose statement is just about to start.
    #[inline]
    pub fn starting_line(&self) -> Option<u16> {
        self.rom_address().filter(|&pc| pc == STATEMENT)?;
        address::current_line(self.machine.memory())
    }
}
