//! Catches code that works only while the packer happens to leave two pieces side by side.

use crate::assemble::{Assembly, Emitted};
use crate::source::Source;

const BRANCHES: [&str; 8] = ["bpl", "bmi", "bvc", "bvs", "bcc", "bcs", "bne", "beq"];
/// What may end a piece besides a branch that is always taken. The JSR is one that never returns.
const ENDINGS: [&str; 5] = ["jmp", "jsr", "rts", "rti", "brk"];

/// Branches and fall-through may leave a piece only if both it and their target are pinned.
pub fn pieces_stand_alone(source: &Source, assembly: &Assembly) -> Result<(), String> {
    let mut owners = vec![None; 0x1_0100];
    for (line, emitted) in source.lines.iter().zip(&assembly.lines) {
        owners[emitted.address..][..emitted.bytes.len()].fill(Some(line.piece));
    }
    let is_pinned = |piece: usize| !source.pieces[piece].pins.is_empty();

    let mut faults = Vec::new();
    for (index, line) in source.lines.iter().enumerate() {
        let Emitted { address, bytes } = &assembly.lines[index];
        let Some(&last_byte) = bytes.last() else {
            continue;
        };
        let (next, operation) = (address + bytes.len(), line.operation());
        let (target, fault) = if BRANCHES.contains(&operation) {
            (
                next.wrapping_add_signed((last_byte as i8).into()),
                "the branch leaves its piece",
            )
        } else if ENDINGS.contains(&operation) || !is_mnemonic(operation) {
            continue;
        } else {
            (next, "the code runs off the end of its piece")
        };
        let safe = |owner| owner == line.piece || is_pinned(owner) && is_pinned(line.piece);
        if !owners[target].is_some_and(safe) {
            faults.push(format!("{}: {fault}", source.place(index)));
        }
    }
    if faults.is_empty() {
        Ok(())
    } else {
        Err(faults.join("\n"))
    }
}

/// Directives and the rules that lay out data all have other lengths, or a `#`.
fn is_mnemonic(operation: &str) -> bool {
    operation.len() == 3 && !operation.starts_with('#')
}
