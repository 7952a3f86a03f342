//! The integration tests, as one binary.

mod fit;
mod fitter;
mod program_files;
mod real;
mod selection;
mod simulate;
mod support;
mod table;
