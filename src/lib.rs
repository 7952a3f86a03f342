//! xval.

pub mod applesoft;
pub mod stats;
pub mod table;
