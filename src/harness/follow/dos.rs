//! What a disk system does behind BASIC's back: it reports errors in its own words, and acts at the prompt.

use crate::applesoft::address::{INPUT_HOOK, PROMPT_ENTRY, STATEMENT, WARM_PROMPT};
use crate::machine::files::MESSAGES;
use crate::machine::{KEYIN, Machine};

/// The messages that ProDOS adds to those of DOS 3.3.
const PRODOS: [&str; 8] = [
    "NO DEVICE CONNECTED",
    "PATH NOT FOUND",
    "INVALID PARAMETER",
    "DIRECTORY FULL",
    "FILE NOT OPEN",
    "DUPLICATE FILE NAME",
    "FILE BUSY",
    "FILE(S) STILL OPEN",
];
/// Instructions in which a disk system reads a line of a file, from a standing start, many times over.
const LOOK_AHEAD: usize = 4_000_000;
/// A system that has crashed may restart BASIC for ever, and each restart would look ahead anew.
const MAX_RESTARTS: u8 = 3;

/// DOS 3.3's words for an error code.
pub fn message(code: u8) -> String {
    let words = MESSAGES.get(usize::from(code).wrapping_sub(1));
    words.map_or_else(|| format!("disk error {code}"), ToString::to_string)
}

/// The message, if what was printed after a bell is a disk system's report of an error.
pub(super) fn reported(since_bell: &str) -> Option<&'static str> {
    let mut messages = MESSAGES.into_iter().chain(PRODOS);
    messages.find(|&words| since_bell.trim() == words)
}

/// Whether a disk system will act on the prompt that BASIC is about to show, with no key pressed. That is
/// how it runs a program that it has loaded, and the lines of an EXEC file. A copy of the machine tries it.
pub(super) fn goes_on(machine: &Machine) -> bool {
    let has_system = machine.disk(0).is_some() || machine.has_file_card();
    if !has_system || machine.peek_word(INPUT_HOOK) == KEYIN {
        return false;
    }
    let mut ahead = machine.clone();
    let mut own_prompts = u8::from(machine.registers().pc == WARM_PROMPT);
    let mut restarts = 0;
    for _ in 0..LOOK_AHEAD {
        ahead.step();
        match ahead.registers().pc {
            pc if !ahead.is_rom(pc) => {}
            KEYIN => return false,
            PROMPT_ENTRY if own_prompts > 0 => own_prompts -= 1,
            WARM_PROMPT if restarts < MAX_RESTARTS => restarts += 1,
            WARM_PROMPT | PROMPT_ENTRY | STATEMENT => return true,
            _ => {}
        }
    }
    true
}
