//! Designs, fits, criteria and summaries: the native twin, which never consults the machine.

mod cell;
mod criteria;
mod design;
pub mod fit;
mod fitter;
mod lanes;
mod model;
mod number;
mod parallel;
mod power_on;
mod published;
mod random;
pub(crate) mod rnd_survey;
pub mod selection;
pub mod simulate;
mod specimen;
mod tally;
mod twin;
mod versus_paper;

pub use cell::{Cell, Columns, Estimate, Posterior};
pub use criteria::{Criteria, Criterion};
pub use design::{Design, DesignError};
pub use fitter::{Fits, Fitter, Scores};
pub use model::{Line, Model, Threshold};
pub use number::{Number, Scalar};
pub use power_on::{PowerOnState, PowerOnStudy};
pub use published::Printed;
pub use rnd_survey::{RndCycle, RndSequence, RndState, RndSurvey};
pub use specimen::Specimen;
pub use tally::Tally;
pub use twin::Twin;
pub use versus_paper::{PrintedValue, Size, VersusPaper};

/// The most angles that a simulation or a table may have: every hundredth of a degree, and more.
const MAX_ANGLES: usize = 20_000;
/// No angle, time or parameter may be larger, so that sums of squares can't overflow.
pub(crate) const MAX_VALUE: f64 = 1e12;
