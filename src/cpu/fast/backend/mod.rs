//! Makes a plan's function callable. A build has one back end, and each offers the same `Compiled` and `COSTS`.

#[cfg_attr(not(feature = "jit"), path = "absent.rs")]
#[cfg_attr(all(feature = "jit", target_arch = "wasm32"), path = "wasm/mod.rs")]
// The unit tests use Cranelift on every host, so that both native back ends are tested on this kind.
#[cfg_attr(
    all(feature = "jit", target_arch = "x86_64", unix, not(test)),
    path = "x64/mod.rs"
)]
#[cfg_attr(
    all(
        feature = "jit",
        not(target_arch = "wasm32"),
        any(test, not(all(target_arch = "x86_64", unix)))
    ),
    path = "cranelift.rs"
)]
mod chosen;

pub(super) use chosen::{COSTS, Compiled};

use super::calls::Calls;
use crate::cpu::memory::{ADDRESSES, HIGH_SIZE};

/// What translation takes.
pub(super) struct Costs {
    /// In interpreted instructions: for each instruction, and for a unit however small.
    pub instruction: f64,
    pub unit: f64,
    /// In instructions. It bounds the memory.
    pub largest_unit: usize,
}

/// What a function relies on, besides its arguments.
#[derive(Clone, Copy)]
pub(super) struct Linkage<'a> {
    pub rom: &'a [u8; HIGH_SIZE],
    /// Its table of entries, which must stay where it is for as long as the function is called.
    pub entries: &'a [u32; ADDRESSES],
    pub calls: Calls,
}

/// Takes the address of the address space, which has 64 bits on every host, and the number of an entry.
pub(super) type Callable = unsafe extern "C" fn(u64, u64);

/// Why generated code can't be run.
pub(super) type Failure = Box<dyn std::error::Error>;
