//! xval.

pub mod applesoft;
#[doc(hidden)]
pub mod cli;
pub mod cpu;
pub mod disk;
pub mod harness;
pub mod machine;
pub mod report;
pub mod rom;
pub mod stats;
pub mod table;
