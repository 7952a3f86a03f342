//! Programs in files, in every form that people have them.

mod rows;
mod text;
mod tokenised;

use std::ops::Range;

use super::{Diagnostic, Line, Mark, Program};

pub(super) use rows::split_rows;
pub(super) use text::{MAX_LINE_NUMBER, Typed};

/// A program together with the text that it came from, so that messages can point into its file.
#[derive(Clone, Debug)]
pub struct Source {
    program: Program,
    /// The row that gave each of the program's lines.
    rows: Vec<Row>,
    warnings: Vec<Diagnostic>,
    /// How many rows were dropped, of which `warnings` has the first.
    pub(super) replaced: usize,
    notes: Vec<Diagnostic>,
}

/// What becomes of a listing's small letters in quotes, DATA and remarks. Elsewhere they are always capitals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Case {
    /// They become capitals, as if typed on a II+.
    #[default]
    Folded,
    /// They stay, as programs that hold data or machine code as text need.
    Kept,
}

/// One row of a text file, or of a tokenised file's listing.
#[derive(Clone, Debug)]
pub(super) struct Row {
    /// Counted from 1.
    pub position: usize,
    pub text: String,
}

impl Row {
    pub fn mark(&self, columns: Range<usize>, label: impl Into<String>) -> Mark {
        Mark {
            row: self.position,
            text: self.text.clone(),
            columns,
            label: label.into(),
        }
    }

    /// Underlines all but the blanks at the ends.
    pub fn mark_all(&self, label: impl Into<String>) -> Mark {
        let indent = self.text.chars().take_while(|c| c.is_whitespace()).count();
        self.mark(indent..indent + self.text.trim().chars().count(), label)
    }
}

impl Source {
    /// The largest file that is read: many times the longest listing that fits in 48K.
    pub const MAX_FILE_SIZE: usize = 4 << 20;

    /// Reads the contents of a file.
    ///
    /// It may be a listing (UTF-8, UTF-16 with a byte-order mark, or Apple text with the high bit set) or a
    /// tokenised program (bare, after DOS 3.3's length, or in AppleSingle).
    pub fn read(file: &[u8]) -> Result<Self, Diagnostic> {
        Self::read_with(file, Case::Folded)
    }

    /// The same, with a choice of letter case.
    pub fn read_with(file: &[u8], case: Case) -> Result<Self, Diagnostic> {
        if file.len() > Self::MAX_FILE_SIZE {
            let megabytes = Self::MAX_FILE_SIZE >> 20;
            return Err(Diagnostic::new(format!(
                "the file is over {megabytes} MB, too big to be a program for 48K"
            )));
        }
        let (file, stored) = tokenised::open(file)?;
        let source = match stored {
            Some(stored) => Self::from_stored(stored)?,
            None => text::parse(&text::decode(file)?, case)?,
        };
        if source.rows.is_empty() {
            return Err(Diagnostic::new("the file holds no program lines"));
        }
        Ok(source)
    }

    fn from_stored(stored: tokenised::Stored) -> Result<Self, Diagnostic> {
        let rows = listed_rows(&stored.lines);
        Self::new(stored.lines, stored.appendix, rows, Vec::new())
    }

    fn new(
        lines: Vec<Line>,
        appendix: Vec<u8>,
        rows: Vec<Row>,
        warnings: Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let size = lines.iter().map(Line::size).sum::<usize>() + appendix.len();
        match Program::new(lines, appendix) {
            Ok(program) => Ok(Self {
                program,
                rows,
                warnings,
                replaced: 0,
                notes: Vec::new(),
            }),
            Err(index) => {
                let mut error =
                    Diagnostic::new("the program is too big for 48K of memory").help(format!(
                        "it takes {size} bytes, and program and variables must share {}",
                        Program::MAX_SIZE
                    ));
                error.marks.extend(
                    rows.get(index)
                        .map(|row| row.mark_all("memory runs out here")),
                );
                Err(error)
            }
        }
    }

    /// The program.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The program, without its text.
    pub fn into_program(self) -> Program {
        self.program
    }

    /// The rows that loading dropped, as typing them would have: a line is replaced by a later one with its number.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Where the file could have been read in another way, such as rows that LIST had wrapped.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.notes
    }

    /// A message that points at the line with this number, or at the whole file if there is none.
    pub fn diagnostic(&self, message: impl Into<String>, line: Option<u16>) -> Diagnostic {
        let row = self.lines().find(|(stored, _)| Some(stored.number) == line);
        Diagnostic {
            marks: row.iter().map(|(_, row)| row.mark_all("")).collect(),
            ..Diagnostic::new(message)
        }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = (&Line, &Row)> {
        self.program.lines().iter().zip(&self.rows)
    }
}

/// The program with its listing as its text.
impl From<Program> for Source {
    fn from(program: Program) -> Self {
        Self {
            rows: listed_rows(program.lines()),
            program,
            warnings: Vec::new(),
            replaced: 0,
            notes: Vec::new(),
        }
    }
}

fn listed_rows(lines: &[Line]) -> Vec<Row> {
    (1..)
        .zip(lines)
        .map(|(position, line)| Row {
            position,
            text: line.to_string(),
        })
        .collect()
}
