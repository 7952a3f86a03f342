//! Makes a plan's function callable. A build has one back end, and each offers the same `Compiled`.

#[cfg(not(feature = "jit"))]
mod absent;
#[cfg(all(feature = "jit", not(target_arch = "wasm32")))]
mod native;
#[cfg(all(feature = "jit", target_arch = "wasm32"))]
mod wasm;

#[cfg(not(feature = "jit"))]
pub(super) use absent::Compiled;
#[cfg(all(feature = "jit", not(target_arch = "wasm32")))]
pub(super) use native::Compiled;
#[cfg(all(feature = "jit", target_arch = "wasm32"))]
pub(super) use wasm::Compiled;

/// Takes the addresses of the memory block and of the table of entries, and a budget of cycles.
/// Returns the budget left. Addresses have 64 bits on every host.
pub(super) type Function = unsafe extern "C" fn(u64, u64, i64) -> i64;

/// Why generated code can't be run.
pub(super) type Failure = Box<dyn std::error::Error>;
