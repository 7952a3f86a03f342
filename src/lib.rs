//! Replays Collyer's 1986 cross-validation study on an emulated Apple II+, checks it bit for bit
//! against a native twin, and offers the method for new data.
//!
//! | To | Start at |
//! |---|---|
//! | Replay the study | [`harness::study`] |
//! | Simulate a design, or fit your own data | [`stats::simulate`], [`table`] and [`stats::fit`] |
//! | Run an Applesoft program | [`applesoft::Program`] and [`harness::run`] |
//! | Ask whether its results depend on the machine | [`audit`] |
//! | Stop it, look inside and step back | [`debugger`] |
//! | Compute as Applesoft does | [`applesoft::Real`] and [`applesoft::Rnd`] |
//! | Drive the machine, or the 6502 alone | [`machine::Machine`] or [`cpu::Cpu`] |
//!
//! ```
//! use xval::machine::{Config, Machine, Rom, Stop};
//!
//! let mut apple = Machine::new(&Rom::built_in(), Config::default());
//! apple.type_keys("PRINT 7^2\n");
//! assert_eq!(apple.run_for(10_000_000), Stop::WaitingForKey);
//! assert!(apple.screen_text().contains(&"49.0000001".to_owned()));
//! ```

#![warn(missing_docs)]
#![deny(unsafe_code)]
#![cfg_attr(not(test), deny(clippy::disallowed_methods))]
// What only the command or a back end calls is checked in the default build.
#![cfg_attr(
    not(all(feature = "cli", feature = "jit")),
    allow(dead_code, unused_imports)
)]

pub mod applesoft;
pub mod audit;
mod cancel;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod cpu;
pub mod debugger;
pub mod disk;
pub mod harness;
pub mod machine;
pub mod report;
pub mod rom;
pub mod stats;
pub mod table;
mod text;
#[cfg(feature = "cli")]
mod tui;

// Here the fast core uses Cranelift, whatever the host.
#[cfg(test)]
extern crate self as xval;
#[cfg(all(test, feature = "jit"))]
#[path = "../tests/suite/cpu"]
mod with_cranelift {
    mod agreement;
    mod programs;
}

pub use cancel::{Cancel, Cancelled};
