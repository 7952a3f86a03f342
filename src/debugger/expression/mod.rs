//! Applesoft expressions, worked out by the host so that the machine is left as it is.

mod evaluate;
mod parse;

use std::fmt;

use crate::applesoft::{Real, printable};

/// A parsed expression. It displays as it was written, in capitals.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Expression {
    text: String,
    root: Node,
}

#[derive(Clone, Debug, PartialEq)]
enum Node {
    Constant(Outcome),
    Register(Register),
    /// A simple variable: its stored name, and the two bytes that stand for that in memory.
    Variable(String, [u8; 2]),
    Element(String, Vec<Node>),
    /// A function or a sign, by its keyword.
    Unary(&'static str, Box<Node>),
    Binary(Operator, Box<[Node; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Register {
    A,
    X,
    Y,
    S,
    P,
    Pc,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Or,
    And,
    /// Whether it holds for less, equal and greater.
    Relation([bool; 3]),
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

/// What an expression comes to. It displays as PRINT shows it, a string in quotes.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Outcome {
    Number(Real),
    Text(Vec<u8>),
    Failure(String),
}

impl Expression {
    /// The stored name, if the expression is one simple variable.
    pub fn as_variable(&self) -> Option<&str> {
        if let Node::Variable(name, _) = &self.root {
            Some(name)
        } else {
            None
        }
    }

    /// The array's stored name, if the expression is one element.
    pub fn as_element(&self) -> Option<&str> {
        if let Node::Element(name, _) = &self.root {
            Some(name)
        } else {
            None
        }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "\"{}\"", printable(text)),
            Self::Failure(problem) => write!(f, "unknown ({problem})"),
        }
    }
}
