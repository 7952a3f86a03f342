//! What a follower reports, and what it can be asked to report besides.

use super::{End, Statement};

/// Something that BASIC has done, or is just about to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The cycles that were allowed are used up.
    Tick,
    /// A [watched](Watch::statements) statement of the program is about to run.
    Statement(Statement),
    /// The instruction at a [watched](Watch::addresses) address, or at a stop that the caller set, is about to run.
    Address(u16),
    /// The program is about to show this code, which may be a control character.
    Printed(u8),
    /// The same for a prompt, or the echo of a key.
    Echoed(u8),
    /// The same for BASIC's report of an error.
    Reported(u8),
    /// The text window is about to be cleared.
    Cleared,
    /// A line has been entered, as a reply or a command.
    Replied,
    /// BASIC or a disk system has raised an error.
    Raised {
        /// What `PEEK(222)` would give.
        code: u8,
        /// Whether ONERR takes it.
        trapped: bool,
    },
    /// The machine wants keys, and none is typed. Going on lets it wait.
    Wants(Request),
    /// A program or a command is over, and BASIC is about to show its prompt.
    Prompt(End),
    /// The machine has been asked for what it can't do. Going on does what a real one would, which is usually to hang.
    Stuck(End),
}

/// What the program is asking for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// It is waiting for a line, as INPUT does.
    Line,
    /// It is waiting for one key, as GET does, or in a loop that nothing else can end.
    Key,
    /// It has looked at the keyboard, and will go on with or without a key.
    Poll,
}

/// The events that are reported only on request, since each costs a brief stop.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Watch {
    /// Which give [`Event::Statement`].
    pub statements: Statements,
    /// Those that give [`Event::Address`], unless they give another event. A slot whose entry is watched
    /// counts as having a card.
    pub addresses: Vec<u16>,
}

/// Some of a program's statements. The one after a THEN counts as part of its IF.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Statements {
    /// None.
    #[default]
    None,
    /// The first of each of these lines.
    Lines(Vec<u16>),
    /// All.
    All,
}

impl Statements {
    #[inline]
    pub(super) fn include(&self, statement: Statement, memory: &[u8]) -> bool {
        match self {
            Self::None => false,
            Self::Lines(lines) => lines.contains(&statement.line) && statement.opens_line(memory),
            Self::All => true,
        }
    }
}
