//! Hardware that the machine lacks. A real II+ hangs when a program calls for it; a command must not.

use std::ops::Range;

use super::Cause;
use crate::applesoft::address::INPUT_HOOK;
use crate::machine::Machine;
use crate::machine::files::TROUBLE;

const WRITE_TAPE: u16 = 0xFECD;
const READ_TAPE: u16 = 0xFEFD;
const PRINTER_SLOT: u8 = 1;
const DISK_SLOT: u8 = 6;
const BOOT_ROM: Range<u16> = 0xC600..0xC700;
/// The boot ROM tries for ever, but finds any sector that is there in a twentieth of this.
const BOOT_CYCLES: u64 = 32_000_000;

/// The address that `PR#` and `IN#` call for a slot.
fn slot_entry(slot: u8) -> u16 {
    u16::from_be_bytes([0xC0 | slot, 0])
}

/// Every address at which a program may call for missing hardware.
pub(super) fn entries() -> impl Iterator<Item = u16> {
    (1..=7)
        .map(slot_entry)
        .chain([READ_TAPE, WRITE_TAPE, TROUBLE])
}

/// What is missing, if the machine is about to run the code at `address`.
pub(super) fn at(machine: &Machine, address: u16) -> Option<Cause> {
    match address {
        READ_TAPE if machine.is_rom(address) => Some(Cause::NoTape),
        WRITE_TAPE if machine.is_rom(address) => Some(Cause::NoRecorder),
        TROUBLE => Some(Cause::Refused(machine.file_trouble()?.to_owned())),
        _ => match (1..=7).find(|&slot| slot_entry(slot) == address)? {
            PRINTER_SLOT if machine.has_printer() => (machine.peek_word(INPUT_HOOK) == address)
                .then(|| Cause::Refused("the program asks the printer in slot 1 for input".into())),
            DISK_SLOT
                if (0..2).any(|drive| machine.disk(drive).is_some()) || machine.has_file_card() =>
            {
                None
            }
            slot => Some(Cause::EmptySlot(slot)),
        },
    }
}

/// The cycle since which the machine has always been found in the disk controller's ROM.
#[derive(Clone, Default)]
pub(super) struct Boot(Option<u64>);

impl Boot {
    #[inline]
    pub fn has_failed(&mut self, machine: &Machine) -> bool {
        if !BOOT_ROM.contains(&machine.registers().pc) || machine.has_file_card() {
            self.0 = None;
            return false;
        }
        let now = machine.cycles();
        self.0.get_or_insert(now);
        self.0.take_if(|since| now - *since > BOOT_CYCLES).is_some()
    }
}

pub(super) fn boot_failure(machine: &Machine) -> Cause {
    match machine.disk(0) {
        Some(disk) if disk.has_thirteen_sectors() => Cause::ThirteenSectors,
        _ => Cause::NoBootSector,
    }
}
