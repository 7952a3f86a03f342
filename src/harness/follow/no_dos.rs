//! Commands that a program prints for a DOS that isn't there, or isn't listening. A real II+ shows them, and
//! goes on as if all were well.

use crate::applesoft::address::COUT1;
use crate::harness::dos_buffers::DOS_VECTOR;
use crate::machine::files::{Command, Verb};
use crate::machine::{KEYIN, Machine};

pub(super) const CONTROL_D: u8 = 0x84;
const JMP: u8 = 0x4C;
/// More instructions than lie between two characters of a command, even at SPEED=0.
const CHARACTER_STEPS: usize = 200_000;
const LONGEST_COMMAND: usize = 80;
const PRINTER_ENTRY: u16 = 0xC100;

pub(super) enum Unheard {
    /// It needs files.
    Fails(String),
    /// It only gives the output to the device at this address: the screen or the printer.
    Selects(u16),
    /// It changes nothing that a program without files could notice.
    Idle,
    /// It is for the file card, from which BASIC's own PR# has taken the output.
    Bypassed,
}

/// What to make of the Ctrl-D that is about to be shown. A copy of the machine prints the rest of the line.
pub(super) fn command(machine: &Machine) -> Option<Unheard> {
    let has_dos = machine.disk(0).is_some() && machine.peek(DOS_VECTOR) == JMP;
    if has_dos || machine.is_file_card_listening() {
        return None;
    }
    let (mut ahead, mut text) = (machine.clone(), String::new());
    while let Some(character) = next_character(&mut ahead)
        && !character.is_control()
        && text.len() < LONGEST_COMMAND
    {
        text.push(character);
    }
    let number = Command::printed(&text).ok().map(|command| command.number);
    match (Command::verb_of(&text)?, number) {
        _ if machine.has_file_card() => Some(Unheard::Bypassed),
        (Verb::PrSlot, Some(0)) => Some(Unheard::Selects(COUT1)),
        (Verb::PrSlot, Some(1)) => Some(Unheard::Selects(PRINTER_ENTRY)),
        (Verb::InSlot, Some(0)) | (Verb::Mon | Verb::NoMon | Verb::MaxFiles, Some(_)) => {
            Some(Unheard::Idle)
        }
        (Verb::PrSlot | Verb::InSlot | Verb::Mon | Verb::NoMon | Verb::MaxFiles, _) => None,
        _ => Some(Unheard::Fails(text.trim().to_owned())),
    }
}

fn next_character(machine: &mut Machine) -> Option<char> {
    for _ in 0..CHARACTER_STEPS {
        machine.step();
        let registers = machine.registers();
        if registers.pc == COUT1 || machine.is_printing() {
            return Some(char::from(registers.a & 0x7F));
        } else if registers.pc == KEYIN {
            break;
        }
    }
    None
}
