//! The ways in which a run ends.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::applesoft::{BasicError, Line};

/// How a run ended. It displays as a message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// By END, or by running off the last line.
    Finished,
    /// Before that.
    Early {
        /// Why.
        cause: Cause,
        /// The number of the line that was running, if BASIC was running a program.
        line: Option<u16>,
    },
}

/// How a program came back to BASIC's prompt: as much of an [`End`] as a saved machine keeps.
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

/// What ended a run early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The program reached STOP.
    Stop,
    /// Ctrl-C.
    Interrupt,
    /// An error that ONERR did not trap, with the ROM's message, such as `?SYNTAX ERROR IN 10`.
    Error(String),
    /// A disk system's error that ONERR did not trap, in its words, such as `END OF DATA`.
    Disk(String),
    /// The program wants a key, and the input has ended.
    OutOfInput,
    /// The machine has left BASIC for the Monitor, and the input has ended.
    InMonitor,
    /// A line of input is longer than INPUT takes.
    ReplyTooLong,
    /// The input has a character that the II+ lacks.
    Untypable(char),
    /// The cycles ran out.
    CycleLimit,
    /// An opcode at this address halted the processor.
    Jammed(u16),
    /// The program jumps to this address, which is none of the built-in ROM's entry points.
    Strayed(u16),
    /// The program uses a card, and this slot has none.
    EmptySlot(u8),
    /// The program waits for a cassette.
    NoTape,
    /// The program has printed this file command, and there is no DOS to carry it out.
    NoDos(String),
    /// The program writes to a cassette.
    NoRecorder,
    /// The disk controller keeps searching for a sector to boot from.
    NoBootSector,
    /// The same, with a disk in the format of DOS 3.2 and earlier.
    ThirteenSectors,
    /// The host was asked to stop it.
    Cancelled,
    /// The host won't do what the program asks, for the reason given.
    Refused(String),
}

impl Cause {
    /// Whether it is BASIC's SYNTAX ERROR, and not a disk system's.
    pub fn is_syntax_error(&self) -> bool {
        matches!(self, Self::Error(message) if message.contains(&BasicError::SYNTAX.to_string()))
    }
}

impl End {
    /// What ended the run early, if anything did.
    pub fn cause(&self) -> Option<&Cause> {
        match self {
            Self::Finished => None,
            Self::Early { cause, .. } => Some(cause),
        }
    }

    /// Whether the program came to an end of its own: END, STOP or its last line.
    pub fn is_normal(&self) -> bool {
        matches!(self.cause(), None | Some(Cause::Stop))
    }

    /// The line in which it was cut short.
    pub fn line(&self) -> Option<u16> {
        match self {
            Self::Finished => None,
            Self::Early { line, .. } => *line,
        }
    }

    /// A word for programs to test: `finished`, `stop`, `interrupt`, `error`, `input` or `limit`.
    pub fn name(&self) -> &'static str {
        let Some(cause) = self.cause() else {
            return "finished";
        };
        match cause {
            Cause::Stop => "stop",
            Cause::Interrupt | Cause::Cancelled => "interrupt",
            Cause::Error(_)
            | Cause::Disk(_)
            | Cause::Refused(_)
            | Cause::NoRecorder
            | Cause::ThirteenSectors
            | Cause::InMonitor
            | Cause::Jammed(_)
            | Cause::Strayed(_)
            | Cause::EmptySlot(_)
            | Cause::NoTape
            | Cause::NoDos(_)
            | Cause::NoBootSector => "error",
            Cause::OutOfInput | Cause::ReplyTooLong | Cause::Untypable(_) => "input",
            Cause::CycleLimit => "limit",
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Early { cause, line } = self else {
            return f.write_str("the program finished");
        };
        let place = |words: &str| {
            line.map(|line| format!(" {words} {line}"))
                .unwrap_or_default()
        };
        let in_line = place("in line");
        match cause {
            Cause::Stop | Cause::Interrupt => write!(f, "BREAK{}", place("IN")),
            Cause::Error(message) => f.write_str(message),
            Cause::Disk(words) | Cause::Refused(words) => write!(f, "{words}{in_line}"),
            Cause::Cancelled => write!(f, "the program was stopped from outside{in_line}"),
            Cause::OutOfInput => write!(f, "the program ran out of input{in_line}"),
            Cause::InMonitor => write!(
                f,
                "the program entered the Monitor{in_line}, by BRK or CALL, and ran out of input"
            ),
            Cause::ReplyTooLong => write!(
                f,
                "a line of input is over the {} characters that INPUT takes{in_line}",
                Line::MAX_TYPED
            ),
            Cause::Untypable(character) => write!(
                f,
                "the input has {character:?}, for which the Apple II+ has no key"
            ),
            Cause::Strayed(address) => write!(
                f,
                "the program calls ${address:04X} ({}){in_line}, which xval's ROM does not offer",
                address.cast_signed()
            ),
            Cause::EmptySlot(slot) => write!(
                f,
                "the program uses the card in slot {slot}{in_line}, and there is none"
            ),
            Cause::NoDos(command) => write!(
                f,
                "the program gives the DOS command {command}{in_line}, and there is no DOS"
            ),
            Cause::NoTape => write!(
                f,
                "the program waits for a cassette{in_line}, and there is none"
            ),
            Cause::NoRecorder => write!(
                f,
                "the program saves to a cassette{in_line}, and there is none"
            ),
            Cause::NoBootSector => f.write_str(
                "the disk does not boot: it has no readable boot sector in the 16-sector format",
            ),
            Cause::ThirteenSectors => f.write_str(
                "the disk does not boot: it is a 13-sector disk, and the controller reads 16-sector ones",
            ),
            Cause::CycleLimit => write!(f, "the program reached the cycle limit{in_line}"),
            Cause::Jammed(address) => write!(
                f,
                "the opcode at ${address:04X} jammed the processor{in_line}"
            ),
        }
    }
}
