//! The Apple II+: memory, keyboard, video, speaker and cards around a 6502.
//!
//! A [`Machine`] takes keys and yields text, pixels and cycle counts. It does no I/O of its own.

mod apple2;
mod board;
mod cards;
pub mod clock;
mod disk;
pub mod files;
mod game_port;
mod keyboard;
mod language_card;
mod printer;
mod rom;
mod scanner;
pub mod speaker;
mod switches;
pub mod text;
pub mod video;

pub use apple2::{Config, KEYIN, Machine, MachineState, Stop};
pub use disk::DiskActivity;
pub(crate) use printer::PRINT_HEAD;
pub use rom::{DumpError, Rom};
pub use switches::VideoSwitches;
