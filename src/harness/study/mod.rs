//! Runs a study's BASIC on the emulated machine and holds every result to the native twin's.
//!
//! A study is a list of blocks, each one `RUN` of a listing. After each subject or replicate the
//! listing calls an `RTS` at address 768; the harness stops there and reads its variables. That,
//! the error and prompt entry points and the zero-page pointers are all that it asks of a ROM.

mod block;
mod listing;
mod precision;
mod replay;
mod rig;
mod seeds;
mod selection;
mod verdict;

pub use listing::Listing;
pub use precision::Precision;
pub use replay::{Example, Replay, ReplayOptions, Seeding};
pub use rig::Rig;
pub use seeds::{FreshSeeds, SeedShortage};
pub use selection::EmulatedSelection;
pub use verdict::{Difference, Reading, Verdict};

use super::StartError;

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
    /// A listing did not run to its end with a result for each subject.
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
