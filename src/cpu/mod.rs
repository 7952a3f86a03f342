//! The NMOS 6502, on two cores behind one interface.
//!
//! [`Cpu`] runs a program in an Apple II's address space with either [`Core`]. Both leave the same
//! registers, memory, device accesses and cycle count at every stop.

mod address_set;
mod decimal;
mod fast;
mod memory;
mod processor;
mod reference;
mod registers;

pub use fast::translation_failure;
pub use memory::{Access, Devices, HIGH_SIZE, HIGH_START, IO_START, LATCH, Memory};
pub use processor::{Core, Cpu, Pause};
pub use reference::{Bus, Reference};
pub use registers::{Registers, flag};
