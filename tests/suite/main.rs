//! The integration tests, as one binary.

mod fitter;
mod real;
mod support;
