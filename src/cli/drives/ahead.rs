//! Running a copy of the machine on to a moment at which its disks are fit to be saved.

use crate::harness::open_files;
use crate::machine::{DiskActivity, Machine};

/// Where Applesoft fetches the next byte of its program, as it must before another statement can start.
const CHRGET: u16 = 0xB1;
const STACK: u16 = 0x0100;
const COUT: u16 = 0xFDED;
/// Has DOS take the hooks back.
const RECONNECT: u16 = 0x03EA;

/// In cycles: longer than it takes to format a disk or to save all of memory, and than DOS works with the motor off.
const LONGEST_COMMAND: u64 = 60_000_000;
const LONGEST_REST: u64 = 200_000;

/// The machine once DOS has finished the command under way, and no later.
///
/// Half a sector would be unreadable, and half a SAVE neither the old file nor the new. A program in machine
/// code that keeps the motor turning is taken at the end of the sector.
pub(super) fn after_disk_command(machine: &Machine) -> Machine {
    let mut ahead = machine.clone();
    ahead.discard_typed_keys();
    let is_writing = |machine: &Machine| machine.disk_activity() == DiskActivity::Writing;
    step_until(&mut ahead, LONGEST_COMMAND, |machine| !is_writing(machine));
    let after_sector = ahead.clone();
    let is_over = |machine: &Machine| {
        machine.disk_activity() == DiskActivity::Stopped
            || is_in_basic(machine) && !is_writing(machine)
    };
    step_until(&mut ahead, LONGEST_COMMAND, is_over).map_or(after_sector, |()| ahead)
}

/// The machine as if its program gave a CLOSE now. Until then, DOS keeps an open file's end and extent in memory.
pub(super) fn with_files_closed(machine: &Machine) -> Option<Machine> {
    let (mut start, open) = (machine.clone(), open_files(machine));
    if open == 0 {
        return None;
    }
    step_until(&mut start, LONGEST_REST, is_in_basic)?;
    call(&mut start, RECONNECT, 0)?;
    // DOS may be at the start of a line, about to echo a key, or in mid-line.
    ["", "\x04", "\r"].into_iter().find_map(|lead| {
        let print = |machine: &mut Machine, text: &str| {
            text.bytes()
                .try_for_each(|byte| call(machine, COUT, byte | 0x80))
        };
        let mut ahead = start.clone();
        print(&mut ahead, lead)?;
        // It must not have ended a command that the program had begun.
        let is_harmless = (0..2).all(|drive| ahead.disk(drive) == start.disk(drive));
        print(&mut ahead, "\x04CLOSE\r")?;
        (is_harmless && open_files(&ahead) < open).then_some(ahead)
    })
}

fn is_in_basic(machine: &Machine) -> bool {
    machine.registers().pc == CHRGET || machine.is_waiting_for_key()
}

/// Calls a routine with `a`. It fails if that goes to BASIC or waits for a key instead of returning.
fn call(machine: &mut Machine, routine: u16, a: u8) -> Option<()> {
    let (before, mut registers) = (machine.registers(), machine.registers());
    for byte in before.pc.wrapping_sub(1).to_be_bytes() {
        machine.poke(STACK + u16::from(registers.s), &[byte]);
        registers.s = registers.s.wrapping_sub(1);
    }
    (registers.pc, registers.a) = (routine, a);
    machine.set_registers(registers);
    let is_back = |machine: &Machine| {
        let now = machine.registers();
        (now.pc, now.s) == (before.pc, before.s)
    };
    step_until(machine, LONGEST_COMMAND, |machine| {
        is_back(machine) || is_in_basic(machine)
    })?;
    is_back(machine).then_some(())
}

/// Stepping leaves the stops and the translated code alone.
fn step_until(machine: &mut Machine, cycles: u64, holds: impl Fn(&Machine) -> bool) -> Option<()> {
    let limit = machine.cycles() + cycles;
    while !holds(machine) {
        let before = machine.cycles();
        machine.step();
        if machine.cycles() >= limit || machine.cycles() == before {
            return None;
        }
    }
    Some(())
}
