//! What the host knows of Applesoft: its numbers, tokens, programs and variables.

pub mod address;
mod characters;
mod check;
mod diagnostic;
mod draws;
mod file;
mod highlight;
mod listing;
mod program;
mod real;
mod renumber;
mod rnd;
pub mod token;
mod tokenise;
mod variables;

pub use characters::{printable, typed};
pub use check::{Finding, Trap, check};
pub use diagnostic::{Diagnostic, Mark, Severity};
pub use draws::{DrawCount, Draws};
pub use file::{Case, Source};
pub use highlight::{Highlight, HighlightKind, highlight};
pub use program::{Line, Program};
pub use real::{ArithmeticError, Real};
pub use renumber::renumber;
pub use rnd::{Orbit, Repeats, Rnd};
pub use tokenise::tokenise;
pub use variables::{Array, Value, Variable, Variables, stored_name};
