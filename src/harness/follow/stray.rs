//! Jumps into xval's ROM at addresses where it has nothing of what Apple's has.
//!
//! The processor reports those from RAM. BASIC's CALL jumps from the ROM itself, so it gets a stop.
//! Another ROM has neither check, since nothing is known of it.

use std::sync::LazyLock;

use crate::machine::Machine;
use crate::rom;

/// The pair in which BASIC leaves an address that it has evaluated.
const TARGET: u16 = 0x50;

/// The instruction with which CALL leaves.
static CALL_JUMP: LazyLock<Option<u16>> = LazyLock::new(|| rom::address_of("call_address"));

fn is_stray(address: u16) -> bool {
    !rom::is_entry_point(address)
}

/// Has the machine stop at stray jumps. Returns the address at which it must stop too, for [`called`].
pub(super) fn guard(machine: &mut Machine) -> Option<u16> {
    let is_ours = machine.rom().is_built_in();
    machine.stop_on_stray(is_ours.then_some(is_stray));
    CALL_JUMP.filter(|_| is_ours)
}

/// The address that CALL is about to jump to, if that is a stray jump.
pub(super) fn called(machine: &Machine) -> Option<u16> {
    Some(machine.peek_word(TARGET)).filter(|&target| machine.is_rom(target) && is_stray(target))
}
