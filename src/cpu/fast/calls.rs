//! What translated code calls, to reach a device or memory that is switched out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use crate::cpu::address_space::{Access, AddressSpace, Devices};
use crate::cpu::memory::IO_START;
use crate::cpu::reference::Bus;

/// Takes the address space, an address, the budget left at the access, the address of a dummy read that
/// comes a cycle earlier, and one more number. There is no dummy read if the two addresses are equal as
/// given; only their low 16 bits reach the bus.
pub(super) type Call = unsafe extern "C" fn(u64, u64, i64, u64, u64) -> u64;

/// The devices' window is divided into rows of 16 addresses.
pub(super) const ROW_SHIFT: u32 = 4;
const ROWS: usize = 256;

/// One kind of access.
#[derive(Clone, Copy)]
pub(super) struct Accessors {
    pub anywhere: Call,
    /// The same for an address in each row, with the decoding of the soft switches already done.
    pub by_row: &'static [Call; ROWS],
}

#[derive(Clone, Copy)]
pub(super) struct Calls {
    pub read: Accessors,
    /// Takes the byte.
    pub write: Accessors,
    /// Reads for a loop that goes on while the top bit is as given, all at once if the device can. Takes, in
    /// its low two bytes, the cycles of a pass and that bit. Returns the byte and, above it, the cycles waited.
    pub poll: Accessors,
    /// Reads nothing. Takes, in its low three bytes, a number of passes, the cycles of each, and a top bit.
    /// Returns how many of them can be left out, since the budget has room and each would only find that bit.
    pub outlast: Call,
}

macro_rules! accessors {
    ($in_row:ident, $writes:literal) => {
        accessors!($in_row, $writes, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($in_row:ident, $writes:literal, $($row:literal)*) => {
        Accessors {
            anywhere: anywhere::<D, $writes>,
            by_row: &const {
                let mut rows = [anywhere::<D, $writes> as Call; ROWS];
                $(rows[$row] = $in_row::<D, $writes, $row>;)*
                rows
            },
        }
    };
}

impl Calls {
    /// They may be called only with the pointer that `Unit::<D>::run` passes.
    pub fn to<D: Devices>() -> Self {
        Self {
            read: accessors!(in_row, false),
            write: accessors!(in_row, true),
            poll: accessors!(poll, false),
            outlast: outlast::<D>,
        }
    }
}

/// Runs `work` on the address space, at the cycle when so much of the budget is `left`.
///
/// # Safety
/// `space` must be the pointer that `Unit::<D>::run` has passed.
#[inline(always)]
unsafe fn within<D: Devices>(
    space: u64,
    left: i64,
    work: impl FnOnce(&mut AddressSpace<D>, u64) -> u64,
) -> u64 {
    // SAFETY: `Unit::run` has an exclusive borrow of an `AddressSpace<D>` at this address, and neither it
    // nor the translated code touches that until this returns.
    let space =
        unsafe { &mut *std::ptr::with_exposed_provenance_mut::<AddressSpace<D>>(space as usize) };
    let cycle = space.deadline.wrapping_sub(left.cast_unsigned());
    // A panic can't unwind through translated code.
    catch_unwind(AssertUnwindSafe(|| work(space, cycle))).unwrap_or_else(|panic| {
        space.panic = Some(Mutex::new(panic));
        space.pause();
        0
    })
}

#[inline(never)]
unsafe extern "C" fn anywhere<D: Devices, const WRITES: bool>(
    space: u64,
    address: u64,
    left: i64,
    dummy: u64,
    value: u64,
) -> u64 {
    let work = |space: &mut AddressSpace<D>, cycle| {
        if dummy != address {
            space.read(dummy as u16, cycle - 1);
        }
        if WRITES {
            space.write(address as u16, value as u8, cycle);
            0
        } else {
            space.read_upper(address as u16, cycle).into()
        }
    };
    // SAFETY: as for any `Call`.
    unsafe { within(space, left, work) }
}

/// The address if it is in that row, in a form from which the compiler can tell the row.
#[inline(always)]
fn switch_in(row: u16, address: u64) -> u16 {
    IO_START | row << ROW_SHIFT | address as u16 & ((1 << ROW_SHIFT) - 1)
}

unsafe extern "C" fn in_row<D: Devices, const WRITES: bool, const ROW: u16>(
    space: u64,
    address: u64,
    left: i64,
    dummy: u64,
    value: u64,
) -> u64 {
    let switch = switch_in(ROW, address);
    let work = |space: &mut AddressSpace<D>, cycle| {
        if dummy != address {
            space.read_upper(switch, cycle - 1);
        }
        if !WRITES {
            return space.read_upper(switch, cycle).into();
        }
        space.write_device(switch, value as u8, cycle);
        0
    };
    // SAFETY: as for any `Call`.
    unsafe {
        if dummy as u16 == switch {
            within(space, left, work)
        } else {
            anywhere::<D, WRITES>(space, address, left, dummy, value)
        }
    }
}

unsafe extern "C" fn poll<D: Devices, const WRITES: bool, const ROW: u16>(
    space: u64,
    address: u64,
    left: i64,
    dummy: u64,
    terms: u64,
) -> u64 {
    let (switch, [period, top_bit, ..]) = (switch_in(ROW, address), terms.to_le_bytes());
    let work = |space: &mut AddressSpace<D>, cycle| {
        let first = Access {
            address: switch,
            cycle,
        };
        let answer = |byte: u8, waited: u32| u64::from(waited) << 8 | u64::from(byte);
        if top_bit == 0
            && let Some((byte, waited)) = space.devices.poll(first, period.into(), patience(left))
        {
            return answer(byte, waited);
        }
        let waited =
            steady_passes(&space.devices, first, left, period, top_bit) * u32::from(period);
        answer(space.read_upper(switch, cycle + u64::from(waited)), waited)
    };
    // SAFETY: as for any `Call`.
    unsafe {
        if dummy == address && address as u16 == switch {
            within(space, left, work)
        } else {
            anywhere::<D, WRITES>(space, address, left, dummy, 0)
        }
    }
}

unsafe extern "C" fn outlast<D: Devices>(
    space: u64,
    address: u64,
    left: i64,
    dummy: u64,
    terms: u64,
) -> u64 {
    let [passes, period, top_bit, ..] = terms.to_le_bytes();
    let work = |space: &mut AddressSpace<D>, cycle| {
        let first = Access {
            address: address as u16,
            cycle,
        };
        let steady = steady_passes(&space.devices, first, left, period, top_bit);
        steady.min(passes.into()).into()
    };
    // SAFETY: as for any `Call`.
    if dummy == address {
        unsafe { within(space, left, work) }
    } else {
        0
    }
}

/// How long a call may wait.
#[inline(always)]
fn patience(left: i64) -> u32 {
    left.clamp(0, u32::MAX.into()) as u32
}

/// The passes of a loop, within the budget, whose reads would only find the top bit as given.
#[inline(always)]
fn steady_passes(devices: &impl Devices, first: Access, left: i64, period: u8, top_bit: u8) -> u32 {
    match devices.steady(first, top_bit != 0) {
        0 => 0,
        cycles => cycles.min(patience(left)) / u32::from(period),
    }
}
