//! What translated code calls, to reach a device or memory that is switched out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use crate::cpu::address_space::{Access, AddressSpace, Devices};

use crate::cpu::reference::Bus;

/// Takes the address space, an address, the budget left at the access, the address of a dummy read that
/// comes a cycle earlier, and a byte to write or, for a poll, the cycles of its loop. There is no dummy read if the two addresses are equal as
/// given; only their low 16 bits reach the bus. Returns the byte read and, above it, the cycles that a poll has waited.
type Call = unsafe extern "C" fn(u64, u64, i64, u64, u64) -> u64;

#[derive(Clone, Copy)]
pub(super) struct Calls {
    pub read: Call,
    pub write: Call,
    /// Reads for a loop that waits for the top bit, all at once if the device can.
    pub poll: Call,
}

impl Calls {
    /// They may be called only with the pointer that `Unit::<D>::run` passes.
    pub fn to<D: Devices>() -> Self {
        Self {
            read: access::<D, READ>,
            write: access::<D, WRITE>,
            poll: access::<D, POLL>,
        }
    }
}

const READ: u8 = 0;
const WRITE: u8 = 1;
const POLL: u8 = 2;

unsafe extern "C" fn access<D: Devices, const KIND: u8>(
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
        match KIND {
            WRITE => {
                space.write(address as u16, value as u8, cycle);
                0
            }
            POLL if dummy == address && left > 0 => {
                let (first, patience) = (
                    Access {
                        address: address as u16,
                        cycle,
                    },
                    left.try_into().unwrap_or(u32::MAX),
                );
                match space.devices.poll(first, value as u32, patience) {
                    Some((byte, waited)) => u64::from(waited) << 8 | u64::from(byte),
                    None => space.read(first.address, cycle).into(),
                }
            }
            _ => space.read_upper(address as u16, cycle).into(),
        }
    };
    // A panic can't unwind through translated code.
    catch_unwind(AssertUnwindSafe(on_bus)).unwrap_or_else(|panic| {
        space.panic = Some(Mutex::new(panic));
        space.pause();
        0
    })
}
