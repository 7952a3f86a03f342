//! Applesoft's grammar: stored lines to a tree, for the checker, the debugger and the twin.
//!
//! Applesoft finds a fault only on reaching it, after doing all that stands before it. So parsing
//! never fails: a syntax error or a mismatch of types becomes a [`Failure`] node where it lies.

mod expressions;
mod name;
mod parser;
mod statements;
mod tree;

pub(crate) use name::{Kind, Name};
pub(crate) use parser::{Mention, Notes, Parser, Role, numeral};
pub(crate) use tree::*;
