//! The ways in which a run ends.

use std::fmt;

/// The longest line that INPUT takes whole.
pub(super) const MAX_REPLY: u8 = crate::applesoft::Line::MAX_TYPED as u8;

/// How a run ended. It displays as a message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// By END, or by running off the last line.
    Finished,
    /// Before that.
    Early {
        /// Why.
        cause: Cause,
        /// The number of the line that was running.
        line: Option<u16>,
    },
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
    /// The program uses a card, and this slot has none.
    EmptySlot(u8),
    /// The program waits for a cassette.
    NoTape,
    /// The disk controller keeps searching for a sector to boot from.
    NoBootSector,
}

impl End {
    /// A word for programs to test: `finished`, `stop`, `interrupt`, `error`, `input` or `limit`.
    pub fn name(&self) -> &'static str {
        let Self::Early { cause, .. } = self else {
            return "finished";
        };
        match cause {
            Cause::Stop => "stop",
            Cause::Interrupt => "interrupt",
            Cause::Error(_)
            | Cause::InMonitor
            | Cause::Jammed(_)
            | Cause::EmptySlot(_)
            | Cause::NoTape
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
            Cause::OutOfInput => write!(f, "the program ran out of input{in_line}"),
            Cause::InMonitor => write!(
                f,
                "the program entered the Monitor{in_line}, by BRK or CALL, and ran out of input"
            ),
            Cause::ReplyTooLong => write!(
                f,
                "a line of input is over the {MAX_REPLY} characters that INPUT takes{in_line}"
            ),
            Cause::Untypable(character) => write!(
                f,
                "the input has {character:?}, for which the Apple II+ has no key"
            ),
            Cause::EmptySlot(slot) => write!(
                f,
                "the program uses the card in slot {slot}{in_line}, and there is none"
            ),
            Cause::NoTape => write!(
                f,
                "the program waits for a cassette{in_line}, and there is none"
            ),
            Cause::NoBootSector => f.write_str(
                "the disk does not boot: it has no readable boot sector in the 16-sector format",
            ),
            Cause::CycleLimit => write!(f, "the program reached the cycle limit{in_line}"),
            Cause::Jammed(address) => write!(
                f,
                "the opcode at ${address:04X} jammed the processor{in_line}"
            ),
        }
    }
}
