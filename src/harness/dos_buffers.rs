//! The chain of file buffers that DOS 3.3 keeps in memory.

use std::iter;

use crate::machine::Machine;

/// A disk system's jump to its warm start. That of DOS 3.3 lies this far into its first page.
pub(super) const DOS_VECTOR: u16 = 0x03D0;
const WARM_START: u8 = 0xBF;
const MAX_BUFFERS: usize = 16;
/// From the name of a buffer's file to the address of the next buffer's.
const NEXT_BUFFER: u16 = 36;

/// How many files DOS 3.3 has open. It is 0 under any other system.
pub(crate) fn open_files(machine: &Machine) -> usize {
    let [low, page] = machine.peek_word(DOS_VECTOR + 1).to_le_bytes();
    let buffer_at = |link| Some(machine.peek_word(link)).filter(|&name| name != 0);
    let first = buffer_at(u16::from(page) << 8).filter(|_| low == WARM_START);
    let buffers = iter::successors(first, |name| buffer_at(name.wrapping_add(NEXT_BUFFER)));
    buffers
        .take(MAX_BUFFERS)
        .filter(|&name| machine.peek(name) != 0)
        .count()
}
