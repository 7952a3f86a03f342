//! The integration tests, as one binary.

mod fitter;
mod program_files;
mod real;
mod support;
