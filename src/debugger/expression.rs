//! What Applesoft's expressions come to on the machine being debugged.

use std::fmt;

use crate::applesoft::{Answer, BasicError, Inspect, Query, Value};
use crate::machine::Machine;

pub(super) type Expression = Query;

/// An expression's value, or why it has none. It displays as PRINT shows it, a string in quotes.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Outcome(Result<Answer, BasicError>);

impl Query {
    pub(super) fn outcome(&self, machine: &Machine) -> Outcome {
        Outcome(self.answer(machine))
    }

    pub(super) fn holds(&self, machine: &Machine) -> Result<bool, BasicError> {
        match self.answer(machine)? {
            Answer::Number(number) => Ok(!number.is_zero()),
            Answer::Text(_) => Err(BasicError::TYPE_MISMATCH),
        }
    }
}

impl Inspect for Machine {
    fn memory(&self) -> &[u8] {
        Machine::memory(self)
    }

    fn peek(&self, address: u16) -> u8 {
        Machine::peek(self, address)
    }

    fn register(&self, name: &str) -> Option<u16> {
        let registers = self.registers();
        Some(match name {
            "A" => registers.a.into(),
            "X" => registers.x.into(),
            "Y" => registers.y.into(),
            "S" => registers.s.into(),
            "P" => registers.p.into(),
            "PC" => registers.pc,
            _ => return None,
        })
    }
}

impl From<Value<'_>> for Outcome {
    fn from(value: Value<'_>) -> Self {
        Self(Ok(value.into()))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Ok(answer) => answer.fmt(f),
            Err(problem) => write!(f, "unknown ({problem})"),
        }
    }
}
