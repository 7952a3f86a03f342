//! The integration tests, as one binary.

mod cases;
mod check;
mod fit;
mod fitter;
mod picture;
mod program_files;
mod real;
mod replay;
mod running;
mod selection;
mod selection_emulated;
mod simulate;
mod support;
mod table;
