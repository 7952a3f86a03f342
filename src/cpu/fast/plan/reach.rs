//! Holds a varying address to a stretch of RAM round those that it has been seen to be.
//!
//! The one test that keeps it from the devices then also keeps it from page zero, the stack and the code,
//! so that what is known of those still holds after a store.

use super::program::Step;
use crate::cpu::IO_START;
use crate::cpu::fast::instruction::Mode;

const ABOVE_STACK: u16 = 0x0200;

/// `code` has the addresses of the bytes that the translation assumes, in order.
pub(super) fn of(
    &Step {
        instruction, site, ..
    }: &Step,
    code: &[u16],
) -> Option<[u16; 2]> {
    let [lowest, highest] = site.operands;
    let is_wide = !matches!(
        instruction.mode,
        Mode::ZeroPage | Mode::ZeroPageX | Mode::ZeroPageY
    );
    if !instruction.has_varying_address() || !is_wide || instruction.detours || highest >= IO_START
    {
        return None;
    }
    let (mut first, mut last) = (
        if lowest < ABOVE_STACK { 0 } else { ABOVE_STACK },
        IO_START - 1,
    );
    let (below, above) = code.split_at(code.partition_point(|&address| address < lowest));
    if instruction.writes_memory() && above.first().is_none_or(|&next| next > highest) {
        first = below.last().map_or(first, |&before| first.max(before + 1));
        last = above.first().map_or(last, |&next| last.min(next - 1));
    }
    // An index can't take it far, so there may be nothing to test.
    if instruction.rewritten == 0 && matches!(instruction.mode, Mode::AbsoluteX | Mode::AbsoluteY) {
        let base = instruction.operand();
        if base >= first && base.saturating_add(0xFF) <= last {
            return Some([base, base + 0xFF]);
        }
        // Page zero's tables are common, and the test would tell nothing new.
        if first == 0 && base < IO_START - 0xFF {
            return None;
        }
    }
    Some([first, last])
}
