//! The listing and the FOR and GOSUB stack.

use std::ops::Range;

use crate::applesoft::{Line, Real, Variables, stored_name, token};
use crate::debugger::expression::Outcome;
use crate::debugger::frames::Frame;
use crate::debugger::points::Point;
use crate::debugger::{CommandError, Debugger};

/// Lines that `list` shows on each side.
const CONTEXT: usize = 5;

/// A line of the program as it is shown.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Row {
    /// Its number.
    pub line: u16,
    /// Its listing, with the number.
    pub text: String,
    /// The bytes of `text` that are the current statement.
    pub current: Option<Range<usize>>,
    /// Whether a breakpoint is set on it.
    pub has_breakpoint: bool,
}

impl Row {
    /// The two columns before the text.
    pub fn margin(&self) -> String {
        super::margin(self.has_breakpoint, self.current.is_some())
    }

    /// The row, with the current statement underlined unless it is the whole line.
    fn plain(&self) -> String {
        let row = format!("{} {}", self.margin(), self.text);
        let start = self.text.find(' ').map_or(0, |space| space + 1);
        match self
            .current
            .clone()
            .filter(|marked| marked.start > start || marked.end < self.text.len())
        {
            None => row,
            Some(marked) => {
                let width = |text: &str| text.chars().count();
                let indent = " ".repeat(width(&self.text[..marked.start]));
                format!(
                    "{row}\n   {indent}{}",
                    "^".repeat(width(&self.text[marked]).max(1))
                )
            }
        }
    }
}

/// The lines from `before` ahead of the line `centre` (by default the current one), `count` in all.
pub fn rows(debugger: &Debugger, centre: Option<u16>, before: usize, count: usize) -> Vec<Row> {
    let memory = debugger.machine().memory();
    let (program, statement) = (debugger.program(), debugger.statement());
    let lines = program.lines();
    let centre = centre
        .or(statement.map(|statement| statement.line))
        .unwrap_or(0);
    let index = lines
        .iter()
        .position(|line| line.number >= centre)
        .unwrap_or(lines.len());
    let first = index
        .saturating_sub(before)
        .min(lines.len().saturating_sub(count));
    let row = |line: &Line| {
        let listed = statement
            .filter(|at| at.line == line.number)
            .and_then(|at| at.listed(&program, memory));
        let (text, current) = listed.map_or_else(
            || (line.to_string(), None),
            |(text, marked)| (text, Some(marked)),
        );
        let has_breakpoint = debugger
            .points
            .any(|point| matches!(point, Point::Line(at, _) if *at == line.number));
        Row {
            line: line.number,
            text,
            current,
            has_breakpoint,
        }
    };
    lines[first..].iter().take(count).map(row).collect()
}

pub(in crate::debugger) fn list(debugger: &Debugger, centre: Option<u16>) -> Vec<String> {
    rows(debugger, centre, CONTEXT, 2 * CONTEXT + 1)
        .iter()
        .map(Row::plain)
        .collect()
}

/// The current line, with its current statement marked.
pub(super) fn current(debugger: &Debugger) -> Option<String> {
    rows(debugger, None, 0, 1)
        .iter()
        .find(|row| row.current.is_some())
        .map(Row::plain)
}

/// The stored form of each word in the current line that could be a variable's name.
pub(crate) fn names_in_current_line(debugger: &Debugger) -> Vec<String> {
    let program = debugger.program();
    let line = debugger
        .statement()
        .and_then(|statement| program.line(statement.line));
    let is_separator = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"$%".contains(byte);
    let code = line.and_then(|line| line.tokens.split(|&byte| byte == token::REM).next());
    let words = code.iter().flat_map(|code| code.split(is_separator));
    words
        .map(|word| stored_name(&String::from_utf8_lossy(word)))
        .collect()
}

/// The open loops and subroutines, innermost first.
pub fn stack(debugger: &Debugger) -> Result<Vec<String>, CommandError> {
    let variables = Variables::new(debugger.machine().memory());
    let place = |line: u16| {
        if line >= 0xFF00 {
            "a direct command".to_owned()
        } else {
            format!("line {line}")
        }
    };
    let describe = |(frame, _)| match frame {
        Frame::Gosub { line } => Some(format!("GOSUB from {}", place(line))),
        Frame::For {
            line,
            variable,
            limit,
            step,
        } => {
            let variable = variables
                .simple()
                .find(|simple| simple.address == variable)?;
            let limit = limit
                .map(|limit| format!(" TO {limit}"))
                .unwrap_or_default();
            let step = step
                .filter(|&step| step != Real::ONE)
                .map(|step| format!(" STEP {step}"))
                .unwrap_or_default();
            let (name, value) = (variable.name, Outcome::from(variable.value));
            Some(format!(
                "FOR {name} = {value}{limit}{step} in {}",
                place(line)
            ))
        }
    };
    Ok(debugger
        .frames()
        .map_err(CommandError::new)?
        .into_iter()
        .map_while(describe)
        .collect())
}
