//! xval.

pub mod applesoft;
pub mod stats;
