//! Catches code that works only while the packer happens to leave two pieces side by side.

use super::Fault;
use super::flow::{BRANCHES, branch_target};
use crate::assemble::Assembly;
use crate::source::Source;

/// What may end a piece besides a branch that is always taken. The JSR is one that never returns.
const ENDINGS: [&str; 5] = ["jmp", "jsr", "rts", "rti", "brk"];

/// Branches and fall-through may leave a piece only if both it and their target are pinned.
pub fn faults(source: &Source, assembly: &Assembly) -> Vec<Fault> {
    let mut owners = vec![None; 0x1_0100];
    for (line, emitted) in source.lines.iter().zip(&assembly.lines) {
        owners[emitted.address..][..emitted.bytes.len()].fill(Some(line.piece));
    }
    let is_pinned = |piece: usize| !source.pieces[piece].pins.is_empty();

    let mut faults = Vec::new();
    for (index, (line, emitted)) in source.lines.iter().zip(&assembly.lines).enumerate() {
        let (target, fault) = if BRANCHES.contains(&line.operation()) {
            (branch_target(emitted), "the branch leaves its piece")
        } else if line.is_instruction() && !ENDINGS.contains(&line.operation()) {
            (emitted.end(), "the code runs off the end of its piece")
        } else {
            continue;
        };
        let safe = |owner| owner == line.piece || is_pinned(owner) && is_pinned(line.piece);
        if !owners[target].is_some_and(safe) {
            faults.push((index, fault.into()));
        }
    }
    faults
}
