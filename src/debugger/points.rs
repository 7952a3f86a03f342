//! Breakpoints and watches.

use std::fmt;

use anyhow::ensure;

use super::expression::{Expression, Outcome};
use crate::harness::Statement;
use crate::machine::Machine;

const MAX_POINTS: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Point {
    /// The first statement of a line.
    Line(u16, Option<Expression>),
    /// An instruction.
    Address(u16, Option<Expression>),
    /// A value that is compared between statements.
    Value(Expression, Outcome),
    /// A byte that is compared between instructions.
    Byte(u16, u8),
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line, _) => write!(f, "line {line}")?,
            Self::Address(address, _) | Self::Byte(address, _) => write!(f, "${address:04X}")?,
            Self::Value(expression, _) => write!(f, "{expression}")?,
        }
        match self {
            Self::Line(_, Some(condition)) | Self::Address(_, Some(condition)) => {
                write!(f, " if {condition}")
            }
            _ => Ok(()),
        }
    }
}

impl Point {
    pub fn title(&self, number: usize) -> String {
        match self {
            Self::Line(..) | Self::Address(..) => format!("Breakpoint {number} at {self}"),
            Self::Value(..) | Self::Byte(..) => format!("Watch {number} on {self}"),
        }
    }

    /// Whether it acts between statements, rather than between instructions.
    pub fn is_basic(&self) -> bool {
        matches!(self, Self::Line(..) | Self::Value(..))
    }

    /// Whether it stops the machine here, and if so what there is to add to its title.
    #[inline]
    fn test(&mut self, machine: &Machine, at: Boundary) -> Option<String> {
        let memory = machine.memory();
        let condition = match (self, at) {
            (Self::Line(line, condition), Boundary::Statement(statement))
                if statement.line == *line && statement.opens_line(memory) =>
            {
                condition
            }
            (Self::Address(address, condition), Boundary::Instruction)
                if machine.registers().pc == *address =>
            {
                condition
            }
            (Self::Value(expression, old), Boundary::Statement(_) | Boundary::Prompt) => {
                let new = expression.outcome(machine);
                return (new != *old)
                    .then(|| format!(": was {}, now {new}", std::mem::replace(old, new.clone())));
            }
            (Self::Byte(address, old), Boundary::Instruction) => {
                let new = machine.peek(*address);
                return (new != *old).then(|| {
                    format!(": was ${:02X}, now ${new:02X}", std::mem::replace(old, new))
                });
            }
            _ => return None,
        };
        match condition
            .as_ref()
            .map_or(Ok(true), |condition| condition.holds(machine))
        {
            Ok(holds) => holds.then(String::new),
            Err(problem) => Some(format!(", which can't be worked out: {problem}")),
        }
    }
}

/// A kind of place at which points are tested.
#[derive(Clone, Copy)]
pub(super) enum Boundary {
    Instruction,
    Statement(Statement),
    Prompt,
}

/// The points, by their numbers.
#[derive(Default)]
pub(super) struct Points {
    points: Vec<(usize, Point)>,
    last_number: usize,
}

impl Points {
    pub fn add(&mut self, point: Point) -> anyhow::Result<usize> {
        ensure!(
            self.points.len() < MAX_POINTS,
            "there are already {MAX_POINTS} breakpoints and watches, which is the limit"
        );
        self.last_number += 1;
        self.points.push((self.last_number, point));
        Ok(self.last_number)
    }

    /// Removes the point with this number, or all.
    pub fn remove(&mut self, number: Option<usize>) -> Vec<(usize, Point)> {
        self.points
            .extract_if(.., |(own, _)| number.is_none_or(|number| number == *own))
            .collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &(usize, Point)> {
        self.points.iter()
    }

    pub fn any(&self, test: impl Fn(&Point) -> bool) -> bool {
        self.points.iter().any(|(_, point)| test(point))
    }

    /// Takes all that is watched as it now is.
    pub fn refresh(&mut self, machine: &Machine) {
        self.refresh_values(machine);
        for (_, point) in &mut self.points {
            if let Point::Byte(address, old) = point {
                *old = machine.peek(*address);
            }
        }
    }

    /// Takes the watched BASIC values as they now are.
    pub fn refresh_values(&mut self, machine: &Machine) {
        for (_, point) in &mut self.points {
            if let Point::Value(expression, old) = point {
                *old = expression.outcome(machine);
            }
        }
    }

    /// Adds a line to `hits` for each point that stops the machine here. `culprit` says what ran last.
    #[inline]
    pub fn test(
        &mut self,
        machine: &Machine,
        at: Boundary,
        culprit: impl Fn() -> String,
        hits: &mut Vec<String>,
    ) {
        for (number, point) in &mut self.points {
            if let Some(detail) = point.test(machine, at) {
                let is_watch = matches!(point, Point::Value(..) | Point::Byte(..));
                hits.push(
                    point.title(*number)
                        + &detail
                        + &if is_watch { culprit() } else { String::new() },
                );
            }
        }
    }
}
