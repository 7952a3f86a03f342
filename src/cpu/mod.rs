//! The NMOS 6502, on two cores behind one interface.
//!
//! [`Cpu`] runs a program in an Apple II's address space with either [`Core`]. Both leave the same
//! registers, memory, device accesses and cycle count at every stop.

mod address_set;
mod address_space;
mod decimal;
mod fast;
mod interpreter;
mod memory;
mod modes;
pub(crate) mod opcodes;
mod processor;
mod reference;
mod registers;
mod stops;

pub use address_space::{Access, Devices};
pub use fast::{TranslationStatistics, translation_failure};
pub use memory::{HIGH_RAM_SIZE, HIGH_SIZE, HIGH_START, HighMap, IO_START, LATCH, Memory};
pub use processor::{Core, Cpu, Pause};
pub use reference::{Bus, Reference};
pub use registers::{Registers, flag};
