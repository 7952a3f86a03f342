//! Studies: many runs of BASIC programs, each on a machine of its own.
//!
//! [`Study`] is anyone's. The two bundled ones, [`ReplayOptions`] and [`EmulatedSelection`], make their runs
//! in the same way and call them blocks. They record at each `CALL 768`, and hold every value to a native twin's.

mod block;
mod file;
mod fresh;
mod listing;
mod precision;
mod replay;
mod results;
mod rig;
mod run;
mod seeds;
mod selection;
mod sweep;
mod verdict;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use file::StudyFile;
pub use listing::Listing;
pub use precision::Precision;
pub use replay::{Example, Replay, ReplayOptions, Seeding};
pub use results::{StudyResults, StudyRun};
pub use rig::Rig;
pub use seeds::{FreshSeeds, SeedShortage};
pub use selection::EmulatedSelection;
pub use sweep::{Seeds, Study};
pub use verdict::{Difference, PackedValue, PackedValue as Reading, Verdict};

use super::StartError;
use super::recording::ProbeError;

/// Why a study gave no results.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StudyError {
    /// The options ask for something that cannot be run.
    #[error("{0}")]
    Options(String),
    /// The study needs more fresh random numbers than `RND` has.
    #[error(transparent)]
    Seeds(#[from] SeedShortage),
    /// The ROM did not boot, or a listing did not fit.
    #[error(transparent)]
    Start(#[from] StartError),
    /// Something can't be recorded.
    #[error(transparent)]
    Probe(#[from] ProbeError),
    /// The recorded rows could not be stored.
    #[error("{0}")]
    Store(String),
    /// It was stopped from outside.
    #[error(transparent)]
    Cancelled(#[from] crate::Cancelled),
    /// A bundled study's listing did not run to its end with a result for each subject.
    #[error("{listing} failed in block {block} ({conditions}): {cause}")]
    Program {
        /// The listing's file name.
        listing: String,
        /// The first block that failed, counted from 1 over the whole study.
        block: usize,
        /// What that block was given.
        conditions: String,
        /// What went wrong.
        cause: String,
    },
}

impl From<std::io::Error> for StudyError {
    fn from(error: std::io::Error) -> Self {
        StudyError::Store(error.to_string())
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
