//! Records a running program's values and counts its random numbers, with no change to the program.
//!
//! ```
//! use xval::applesoft::Program;
//! use xval::harness::recording::{Probes, Recorder, Value};
//! use xval::harness::{self, Event, Follower};
//! use xval::machine::{Config, Rom};
//!
//! let mut machine = harness::boot(&Rom::built_in(), Config::default())?;
//! harness::load(&mut machine, &Program::read(b"10 FOR I = 1 TO 3\n20 NEXT")?)?;
//! harness::start(&mut machine)?;
//! let probes = Probes::parse(["20: I / 4"])?;
//! let (mut recorder, mut follower) = (Recorder::new(probes), Follower::running(&mut machine));
//! follower.watch(&mut machine, recorder.watch());
//! let mut events = std::iter::repeat_with(|| follower.advance(&mut machine, u64::MAX));
//! let event = events.find(|event| matches!(event, Event::Statement(_))).unwrap();
//! let row = recorder.notice(&event, &machine).unwrap();
//! assert!(matches!(row.values[..], [Value::Number(quarter)] if quarter.to_f64() == 0.25));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod probes;
mod recorder;
mod rnd_start;
mod spool;
mod table;

pub use probes::{ProbeError, Probes, When};
pub use recorder::{Coverage, Recorder, Row, Value};
pub use rnd_start::RndStart;
pub use spool::{RowWriter, Rows, Spool, Store};
pub use table::{Labels, Table};
