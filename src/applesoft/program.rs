//! A tokenised program, and its layout in memory.

use super::address::{self, word};
use super::{Diagnostic, Source};

/// Bytes of a stored line besides its tokens: the link, the number and the closing zero.
const LINE_OVERHEAD: usize = 5;
/// The zero link that ends a program.
const END_MARK: [u8; 2] = [0, 0];

/// One numbered line. It displays as its listing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The line's number.
    pub number: u16,
    /// Tokens and seven-bit text, without the closing zero.
    pub tokens: Vec<u8>,
}

impl Line {
    /// The most tokens in a line of a listing: Applesoft steps through a line, overhead and all, with an eight-bit index.
    pub const MAX_TOKENS: usize = u8::MAX as usize - LINE_OVERHEAD;

    /// The most characters that Applesoft takes from one typed line.
    pub const MAX_TYPED: usize = 239;

    /// How many bytes the line takes in memory.
    pub fn size(&self) -> usize {
        self.tokens.len() + LINE_OVERHEAD
    }
}

/// A tokenised Applesoft program that fits in 48K. It displays as its listing.
///
/// ```
/// let program = xval::applesoft::Program::read(b"20 goto 10\r\n10 ?\"hi\"\r\n")?;
/// assert_eq!(program.to_string(), "10 PRINT \"HI\"\n20 GOTO 10\n");
/// # Ok::<(), xval::applesoft::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    lines: Vec<Line>,
    appendix: Vec<u8>,
}

impl Program {
    /// The most bytes that a program can take: all RAM from $0801 up, less the byte that keeps LOMEM below HIMEM.
    pub const MAX_SIZE: usize = (address::RAM_END - address::PROGRAM) as usize - 1;

    /// Reads a program from the contents of a file of any form that [`Source::read`] takes.
    pub fn read(file: &[u8]) -> Result<Self, Diagnostic> {
        Source::read(file).map(Source::into_program)
    }

    /// The program in a machine's memory, as far as it can be followed.
    pub fn in_memory(memory: &[u8]) -> Self {
        let start = usize::from(word(memory, address::PROGRAM_START));
        let stored = memory.get(start..).unwrap_or_default();
        let stored = &stored[..stored.len().min(Self::MAX_SIZE - END_MARK.len())];
        Self {
            lines: stored_lines(stored).map(|(_, line)| line).collect(),
            appendix: Vec::new(),
        }
    }

    /// Fails with the index of the first line that does not fit (the last, if it is the appendix that doesn't).
    pub(super) fn new(lines: Vec<Line>, appendix: Vec<u8>) -> Result<Self, usize> {
        let mut size = END_MARK.len();
        for (index, line) in lines.iter().enumerate() {
            size += line.size();
            if size > Self::MAX_SIZE {
                return Err(index);
            }
        }
        if size + appendix.len() > Self::MAX_SIZE {
            return Err(lines.len().saturating_sub(1));
        }
        Ok(Self { lines, appendix })
    }

    /// The lines, in the order in which they are stored.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// What a saved program carries after its last line, usually machine code.
    pub fn appendix(&self) -> &[u8] {
        &self.appendix
    }

    /// The line with this number.
    pub fn line(&self, number: u16) -> Option<&Line> {
        self.lines.iter().find(|line| line.number == number)
    }

    /// The program's bytes as they lie in memory from [`address::PROGRAM`] on: a bare tokenised file.
    pub fn image(&self) -> Vec<u8> {
        let mut image = Vec::new();
        for line in &self.lines {
            let next = address::PROGRAM + (image.len() + line.size()) as u16;
            image.extend(next.to_le_bytes());
            image.extend(line.number.to_le_bytes());
            image.extend(&line.tokens);
            image.push(0);
        }
        image.extend(END_MARK);
        image.extend(&self.appendix);
        image
    }
}

/// Each whole line at the start of `bytes`, with its link.
///
/// Like Applesoft's LOAD, this finds a line's end by its closing zero, and the program's end by a link whose high byte is zero.
pub(super) fn stored_lines(mut bytes: &[u8]) -> impl Iterator<Item = (u16, Line)> {
    std::iter::from_fn(move || {
        let (header, rest) = bytes
            .split_first_chunk::<4>()
            .filter(|(header, _)| header[1] != 0)?;
        let length = rest.iter().position(|&byte| byte == 0)?;
        bytes = &rest[length + 1..];
        Some((
            word(header, 0),
            Line {
                number: word(header, 2),
                tokens: rest[..length].to_vec(),
            },
        ))
    })
}
