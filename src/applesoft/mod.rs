//! What the host knows of Applesoft: its numbers, tokens, programs and variables.

pub mod address;
mod arithmetic;
mod characters;
mod check;
mod diagnostic;
mod draws;
mod error;
mod evaluate;
mod file;
mod highlight;
mod listing;
mod program;
mod query;
mod real;
mod renumber;
mod rnd;
mod syntax;
pub mod token;
mod tokenise;
pub(crate) mod twin;
mod variables;

pub use characters::{printable, typed};
pub use check::{Finding, Findings, Trap, check, explain_syntax_error};
pub use diagnostic::{Diagnostic, Mark, Severity};
pub use draws::{DrawCount, Draws};
pub use error::BasicError;
pub use file::{Case, Source};
pub use highlight::{Highlight, HighlightKind, highlight};
pub use program::{Line, Program};
pub(crate) use query::Assignment;
pub use query::{Answer, Inspect, Query, QueryError};
pub use real::{ArithmeticError, Real};
pub use renumber::renumber;
pub use rnd::{Orbit, Repeats, Rnd};
pub use tokenise::tokenise;
pub use variables::{Array, Value, Variable, Variables, stored_name};
