//! Hardware that the machine lacks. A real II+ hangs when a program calls for it; a command must not.

use super::Cause;
use crate::machine::Machine;

const READ_TAPE: u16 = 0xFEFD;
const DISK_SLOT: u8 = 6;

/// The address that `PR#` and `IN#` call for a slot.
fn slot_entry(slot: u8) -> u16 {
    u16::from_be_bytes([0xC0 | slot, 0])
}

/// Every address at which a program may call for missing hardware.
pub(super) fn entries() -> impl Iterator<Item = u16> {
    (1..=7).map(slot_entry).chain([READ_TAPE])
}

/// What is missing, if the machine is about to run the code at `address`.
pub(super) fn at(machine: &Machine, address: u16) -> Option<Cause> {
    if address == READ_TAPE && machine.is_rom(address) {
        return Some(Cause::NoTape);
    }
    let slot = (1..=7).find(|&slot| slot_entry(slot) == address)?;
    let has_card = slot == DISK_SLOT && (0..2).any(|drive| machine.disk(drive).is_some());
    (!has_card).then_some(Cause::EmptySlot(slot))
}
