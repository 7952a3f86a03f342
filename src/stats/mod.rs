//! Designs, fits, criteria and summaries: the native twin, which never consults the machine.

mod cell;
mod design;
mod fitter;
mod model;
mod number;
mod tally;

pub use cell::{Cell, Columns, Estimate, Posterior};
pub use design::{Design, DesignError};
pub use fitter::{Fits, Fitter, Scores};
pub use model::{Line, Model, Threshold};
pub use number::{Number, Scalar};
pub use tally::Tally;
