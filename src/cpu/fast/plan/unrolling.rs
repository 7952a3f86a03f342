//! Short counted loops, whose every pass can get its own copy, with the index a constant in each.

use super::program::{Program, Step};
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::instruction::{Mode, Op};

const MAX_PASSES: usize = 16;
const MAX_SIZE: usize = 200;
/// Instructions allowed between loading the index and the loop.
const MAX_PREAMBLE: usize = 4;
/// The loop's closing branch must be expected to run this often for each instruction copied.
const PASSES_PER_INSTRUCTION_COPIED: f32 = 5000.0;
/// And this often, as a share of all instructions.
const SHARE_PER_INSTRUCTION_COPIED: f32 = 1e-5;

#[derive(Clone, Copy, Debug)]
pub(super) struct CountedLoop {
    pub start: u16,
    /// The address of the branch back to the start.
    pub closing: u16,
    pub passes: usize,
}

/// The loop that counts from the constant which `load` puts in an index register.
///
/// A wrong guess costs only speed: each copy of the closing branch still makes its test.
pub(super) fn counted_from(program: &Program, load: Step) -> Option<CountedLoop> {
    let first = load.instruction;
    let index = match (first.op, first.mode, first.rewritten) {
        (Op::LDX, Mode::Immediate, 0) => Cell::X,
        (Op::LDY, Mode::Immediate, 0) => Cell::Y,
        _ => return None,
    };
    let following = std::iter::successors(program.only(first.end()), |step| {
        program.only(step.instruction.end())
    });
    let mut run: Vec<Step> = Vec::new();
    for step in following.take(MAX_SIZE / 2) {
        if matches!(step.instruction.op, Op::JSR | Op::JMP | Op::RTS) || step.instruction.uses_bus()
        {
            return None;
        }
        run.push(step);
        if step.instruction.is_branch() && step.instruction.branch_target() <= step.instruction.pc {
            break;
        }
    }
    let [body @ .., count, closing] = run.as_slice() else {
        return None;
    };
    let start = closing
        .instruction
        .is_branch()
        .then(|| closing.instruction.branch_target())?;
    let preamble = body
        .iter()
        .position(|step| step.instruction.pc == start)
        .filter(|&length| length <= MAX_PREAMBLE)?;
    if body
        .iter()
        .any(|step| step.instruction.writes().contains(index))
    {
        return None;
    }
    let change = match (count.instruction.op, index) {
        (Op::DEX, Cell::X) | (Op::DEY, Cell::Y) => -1,
        (Op::INX, Cell::X) | (Op::INY, Cell::Y) => 1,
        _ => return None,
    };
    let ends = |value: i8| match closing.instruction.op {
        Op::BNE => value == 0,
        Op::BPL => value < 0,
        Op::BMI => value >= 0,
        _ => false,
    };
    let passes = (1..=MAX_PASSES).find(|&pass| {
        ends(
            first.bytes[1]
                .cast_signed()
                .wrapping_add(change * pass as i8),
        )
    })?;
    let size = passes * (run.len() - preamble);
    let crowding = program.total_weight * SHARE_PER_INSTRUCTION_COPIED;
    let affordable = closing.weight / PASSES_PER_INSTRUCTION_COPIED.max(crowding);
    (size <= MAX_SIZE.min(affordable as usize)).then_some(CountedLoop {
        start,
        closing: closing.instruction.pc,
        passes,
    })
}
