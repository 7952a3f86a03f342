//! Finding a moment at which the disks are fit to be saved.

use crate::machine::{DiskActivity, Machine};

/// Where Applesoft fetches the next byte of its program, as it must before another statement can start.
const CHRGET: u16 = 0xB1;
/// Longer than it takes to format a disk or to save all of memory.
const LONGEST_COMMAND: u64 = 60_000_000;

/// A copy of the machine, run on until DOS has finished the command under way, and no further.
///
/// Half a sector would be unreadable, and half a SAVE neither the old file nor the new. A program in machine
/// code that keeps the motor turning is taken at the end of the sector.
pub(super) fn after_disk_command(machine: &Machine) -> Machine {
    let (mut ahead, mut after_sector) = (machine.clone(), None);
    let limit = machine.cycles() + LONGEST_COMMAND;
    while ahead.cycles() < limit {
        let (activity, cycles) = (ahead.disk_activity(), ahead.cycles());
        if activity != DiskActivity::Writing {
            let is_over = ahead.registers().pc == CHRGET || ahead.is_waiting_for_key();
            if is_over || activity == DiskActivity::Stopped {
                return ahead;
            }
            after_sector.get_or_insert_with(|| ahead.clone());
        }
        ahead.step();
        if ahead.cycles() == cycles {
            break;
        }
    }
    after_sector.unwrap_or(ahead)
}
