//! What the host knows of Applesoft BASIC.

mod real;
mod rnd;

pub use real::{ArithmeticError, Real};
pub use rnd::{Orbit, Rnd};
