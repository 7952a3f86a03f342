//! A debugger from BASIC line down to 6502 cycle, which also runs backwards.
//!
//! Its BASIC level reads only documented memory and entry points, so it works on any compatible ROM.
//! It does no I/O: `xval debug` and `xval machine` are two faces of it.
//!
//! ```
//! use xval::applesoft::Program;
//! use xval::debugger::{Debugger, Reply};
//! use xval::machine::{Config, Rom};
//!
//! let mut debugger = Debugger::boot(&Rom::built_in(), Config::default())?;
//! debugger.load(&Program::read(b"10 FOR I = 1 TO 9\n20 S = S + I\n30 NEXT")?)?;
//! debugger.execute(&"break 30 if I = 4".parse()?)?;
//! assert_eq!(debugger.execute(&"run".parse()?)?, Reply::Resumed);
//! debugger.advance(u64::MAX);
//! debugger.execute(&"back".parse()?)?;
//! let Reply::Text(text) = debugger.execute(&"print S".parse()?)? else { unreachable!() };
//! assert!(text.starts_with("S = 6\n"));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod command;
mod engine;
mod execute;
mod expression;
mod frames;
mod goal;
mod history;
mod live;
mod points;
mod profile;
mod saved;
mod traced;
pub mod view;

pub use command::{Command, CommandError};
pub use engine::{Debugger, Event};
pub use execute::Reply;
pub(crate) use goal::Goal;
pub use goal::Level;
pub use history::Input;
pub use live::{LiveMachine, TypingError};
pub use profile::{LineShare, Profile, Profiler, RoutineShare};
pub use saved::{SavedError, SavedMachine};

pub use crate::harness::Ending;
