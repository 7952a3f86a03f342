//! What the debugger shows, as plain text and as data, for any front end.

pub mod basic;
pub mod code;
pub mod processor;
pub mod values;

use itertools::Itertools;
use serde::Serialize;

use super::points::Point;
use super::{Debugger, Ending, Event, Level};
use crate::applesoft::{BasicError, explain_syntax_error};
use crate::harness::{Cause, End};

/// A breakpoint or a watch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PointRow {
    /// What `delete` takes.
    pub number: usize,
    /// Such as `Breakpoint 1 at line 110 if S=7`.
    pub title: String,
    /// The line, if it is a breakpoint in the program.
    pub line: Option<u16>,
}

impl Debugger {
    /// The breakpoints and watches.
    pub fn points(&self) -> Vec<PointRow> {
        let row = |(number, point): &(usize, Point)| PointRow {
            number: *number,
            title: point.title(*number),
            line: if let Point::Line(line, _) = point {
                Some(*line)
            } else {
                None
            },
        };
        self.points.iter().map(row).collect()
    }

    /// Where the machine is, at the level of the last stop.
    pub fn position(&self) -> String {
        match (self.level(), basic::current(self)) {
            (Level::Statement, Some(statement)) => statement,
            (Level::Statement, None) if self.is_at_prompt() => "BASIC is at its prompt.".into(),
            _ => {
                let machine = self.machine();
                let instruction = code::rows(self, machine.registers().pc, 1).pop();
                format!(
                    "{}\n{}",
                    instruction.iter().format(""),
                    processor::summary(machine)
                )
            }
        }
    }

    /// What happened, without the position. Empty where the position says all.
    pub fn headline(&self, event: &Event) -> String {
        let line = match self.end() {
            Some(End::Early { line, .. }) if *event != Event::WaitingForKey => *line,
            _ => self.now.follower.line(self.machine()),
        };
        let in_line = line
            .map(|line| format!(" in line {line}"))
            .unwrap_or_default();
        match event {
            Event::Arrived | Event::Prompt(None) => String::new(),
            Event::Hit(points) => points.join("\n"),
            Event::Prompt(Some(Ending::Finished)) => "The program has finished.".into(),
            Event::Prompt(Some(Ending::Break)) => {
                format!("The program has stopped{in_line}; `continue` goes on.")
            }
            Event::Prompt(Some(Ending::Error)) => {
                let is_disk_error = |end: &&End| matches!(end.cause(), Some(Cause::Disk(_)));
                let words = self
                    .end()
                    .filter(is_disk_error)
                    .map(|end| format!(" with {end}"));
                format!(
                    "The program has failed{}; `back` returns to the statement.{}",
                    words.unwrap_or_default(),
                    self.explanation().unwrap_or_default()
                )
            }
            Event::WaitingForKey => format!("The program is waiting for input{in_line}."),
            Event::Jammed | Event::Stuck(_) => self
                .end()
                .map(|end| (self.wording)(end))
                .map(sentence)
                .unwrap_or_default(),
        }
    }

    /// What `check` says of the line, on a row of its own, if the program has stopped with a syntax error.
    fn explanation(&self) -> Option<String> {
        let End::Early {
            cause: Cause::Error(message),
            line,
        } = self.end()?
        else {
            return None;
        };
        let line = line.filter(|_| message.contains(&BasicError::SYNTAX.to_string()))?;
        let why = explain_syntax_error(&self.program().into(), line)?;
        Some(format!(
            "\nNote: {} ({}).",
            why.message,
            why.marks.first()?.label
        ))
    }
}

fn sentence(words: String) -> String {
    let mut text = words + ".";
    text[..1].make_ascii_uppercase();
    text
}

/// The two columns before a line or an instruction.
pub(crate) fn margin(has_breakpoint: bool, is_current: bool) -> String {
    let mark = |on: bool, mark: char| if on { mark } else { ' ' };
    format!("{}{}", mark(has_breakpoint, '*'), mark(is_current, '>'))
}
