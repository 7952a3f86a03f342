//! Boots a machine, loads and runs programs on it, and compares what they compute with the native twin.

mod dos_buffers;
mod equipment;
mod follow;
mod prompt;
mod record;
pub mod recording;
mod run;
pub mod study;

pub(crate) use dos_buffers::open_files;
pub use equipment::Equipment;
pub(crate) use follow::Phase;
pub use follow::{
    Cause, End, Ending, Event, Follower, Request, Statement, Statements, Watch, disk_error_message,
};
pub use prompt::{StartError, await_prompt, boot, load, start};
pub use record::{Record, RecordEnd, record, record_while};
pub(crate) use run::Transcript;
pub use run::{Batch, Host, Input, Reaction, run, session};
