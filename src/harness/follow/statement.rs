//! Which statement of the program BASIC is at.

use std::ops::Range;

use crate::applesoft::address::{self, TEXT_POINTER, word};
use crate::applesoft::{Line, Program};

/// A line's link and number.
const HEADER: usize = 4;

/// A statement, as the documented line number and text pointer give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statement {
    /// The number of its line.
    pub line: u16,
    pointer: u16,
}

impl Statement {
    /// The statement that is running in a memory image, or `None` in direct mode.
    #[inline]
    pub fn current(memory: &[u8]) -> Option<Self> {
        Some(Self {
            line: address::current_line(memory)?,
            pointer: word(memory, TEXT_POINTER),
        })
    }

    /// Whether a statement that is about to start is the first of its line.
    pub fn opens_line(self, memory: &[u8]) -> bool {
        let [low, high] = self.line.to_le_bytes();
        let mut before = &memory[..self.pointer.into()];
        loop {
            match before {
                [.., 0, _, _, a, b] if (*a, *b) == (low, high) => return true,
                [rest @ .., b' '] => before = rest,
                _ => return false,
            }
        }
    }

    /// The listing of its line, and the part that shows it. That is the whole line while the text
    /// pointer is elsewhere, as it is within READ, INPUT and FN.
    pub fn listed(self, program: &Program, memory: &[u8]) -> Option<(String, Range<usize>)> {
        let index = program
            .lines()
            .iter()
            .position(|line| line.number == self.line)?;
        let line = &program.lines()[index];
        let before: usize = program.lines()[..index].iter().map(Line::size).sum();
        let start = usize::from(word(memory, address::PROGRAM_START)) + before + HEADER;
        let offset = usize::from(self.pointer).checked_sub(start);
        let bytes = line
            .statements()
            .find(|bytes| offset.is_some_and(|at| (bytes.start..=bytes.end).contains(&at)));
        let (text, spans) = line.listing();
        let marked = match &spans[bytes.unwrap_or(0..spans.len())] {
            [] => text.len()..text.len(),
            [first, .., last] => first.start..last.end,
            [only] => only.clone(),
        };
        Some((text, marked))
    }
}
