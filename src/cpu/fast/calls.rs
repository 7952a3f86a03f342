//! What translated code calls, to reach a device or memory that is switched out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use crate::cpu::address_space::{AddressSpace, Devices};
use crate::cpu::reference::Bus;

/// Takes the address space, an address, the budget left at the access, the address of a dummy read that
/// comes a cycle earlier, and a byte to write. There is no dummy read if the two addresses are equal as
/// given; only their low 16 bits reach the bus. Returns the byte read.
type Call = unsafe extern "C" fn(u64, u64, i64, u64, u64) -> u64;

#[derive(Clone, Copy)]
pub(super) struct Calls {
    pub read: Call,
    pub write: Call,
}

impl Calls {
    /// They may be called only with the pointer that `Unit::<D>::run` passes.
    pub fn to<D: Devices>() -> Self {
        Self {
            read: access::<D, false>,
            write: access::<D, true>,
        }
    }
}

unsafe extern "C" fn access<D: Devices, const WRITES: bool>(
    space: u64,
    address: u64,
    left: i64,
    dummy: u64,
    value: u64,
) -> u64 {
    // SAFETY: `Unit::run` has an exclusive borrow of an `AddressSpace<D>` at this address, and neither it
    // nor the translated code touches that until this returns.
    let space =
        unsafe { &mut *std::ptr::with_exposed_provenance_mut::<AddressSpace<D>>(space as usize) };
    let cycle = space.deadline.wrapping_sub(left.cast_unsigned());
    let on_bus = || {
        if dummy != address {
            space.read(dummy as u16, cycle - 1);
        }
        if WRITES {
            space.write(address as u16, value as u8, cycle);
            0
        } else {
            space.read_upper(address as u16, cycle)
        }
    };
    // A panic can't unwind through translated code.
    catch_unwind(AssertUnwindSafe(on_bus)).map_or_else(
        |panic| {
            space.panic = Some(Mutex::new(panic));
            space.pause();
            0
        },
        u64::from,
    )
}
