//! Boots a machine, loads and runs programs on it, and compares what they compute with the native twin.

mod prompt;
mod record;
mod run;
pub mod study;

pub use prompt::{StartError, await_prompt, boot, load, start};
pub use record::{Record, RecordEnd, record};
pub(crate) use run::Transcript;
pub use run::{Batch, Cause, End, Host, Input, Request, run, session};
