//! Makes a plan's function callable. A build has one back end, and each offers the same `Compiled`.

#[cfg(not(feature = "jit"))]
mod absent;
#[cfg(all(feature = "jit", not(target_arch = "wasm32")))]
mod native;
#[cfg(all(feature = "jit", target_arch = "wasm32"))]
mod wasm;
#[cfg(all(feature = "jit", not(target_arch = "wasm32")))]
mod x64;

#[cfg(not(feature = "jit"))]
pub(super) use absent::Compiled;
#[cfg(all(feature = "jit", not(target_arch = "wasm32")))]
pub(super) use native::Compiled;
#[cfg(all(feature = "jit", target_arch = "wasm32"))]
pub(super) use wasm::Compiled;

use super::calls::Calls;
use crate::cpu::memory::{ADDRESSES, HIGH_SIZE};

/// What a function relies on, besides its arguments.
#[derive(Clone, Copy)]
pub(super) struct Linkage<'a> {
    pub rom: &'a [u8; HIGH_SIZE],
    /// Its table of entries, which must stay where it is for as long as the function is called.
    pub entries: &'a [u32; ADDRESSES],
    pub calls: Calls,
}

/// Takes the address of the address space, which has 64 bits on every host, and the number of an entry.
pub(super) type Function = unsafe extern "C" fn(u64, u64);

/// Why generated code can't be run.
pub(super) type Failure = Box<dyn std::error::Error>;
