//! Which calls get their own copy of the subroutine, so that its return has one destination.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::program::{Program, Step};
use crate::cpu::fast::instruction::Op;

const MAX_SIZE: usize = 120;
const MAX_DEPTH: usize = 4;
/// A copy must be expected to run this often for each instruction in it.
const CALLS_PER_INSTRUCTION_COPIED: f32 = 8000.0;
/// And this often, as a share of all instructions: however long the run, copies crowd the host's caches.
const SHARE_PER_INSTRUCTION_COPIED: f32 = 4e-5;

pub(super) struct Inliner<'a> {
    program: &'a Program<'a>,
    /// For each call looked at, the size of its copy if it gets one.
    decisions: FxHashMap<u16, Option<usize>>,
}

impl<'a> Inliner<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        Self {
            program,
            decisions: FxHashMap::default(),
        }
    }

    pub fn inlines(&mut self, call: Step) -> bool {
        self.copy_size(call, 0).is_some()
    }

    fn copy_size(&mut self, call: Step, depth: usize) -> Option<usize> {
        let callee = call.callee().filter(|_| depth < MAX_DEPTH)?;
        let pc = call.instruction.pc;
        if let Some(&decision) = self.decisions.get(&pc) {
            return decision;
        }
        // Until it is decided, a call counts as not inlined, which stops recursion.
        self.decisions.insert(pc, None);
        let crowding = self.program.total_weight * SHARE_PER_INSTRUCTION_COPIED;
        let affordable = call.weight / CALLS_PER_INSTRUCTION_COPIED.max(crowding);
        let decision = self.body_size(
            callee,
            call.instruction.end(),
            MAX_SIZE.min(affordable as usize),
            depth,
        );
        self.decisions.insert(pc, decision);
        decision
    }

    /// The size of a subroutine that stays in translated code and returns to `caller`, if within `limit`.
    fn body_size(&mut self, start: u16, caller: u16, limit: usize, depth: usize) -> Option<usize> {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        let (mut size, mut returns) = (0, false);
        while let Some(pc) = pending.pop() {
            if !seen.insert(pc)
                || self.program.at(pc).is_empty() && !self.program.stops.traps.contains(pc)
            {
                continue;
            }
            let step = self.program.only(pc)?;
            let instruction = step.instruction;
            size += 1;
            match instruction.op {
                Op::RTS => returns |= step.targets().iter().any(|&(target, _)| target == caller),
                _ if instruction.has_computed_target() => return None,
                Op::JSR => {
                    size += self.copy_size(step, depth + 1)?;
                    pending.push(instruction.end());
                }
                Op::JMP => pending.push(instruction.operand()),
                _ if instruction.is_branch() => {
                    pending.extend((step.taken_share() > 0.0).then(|| instruction.branch_target()));
                    pending.extend((step.taken_share() < 1.0).then(|| instruction.end()));
                }
                _ => pending.push(instruction.end()),
            }
            if size > limit {
                return None;
            }
        }
        returns.then_some(size)
    }
}
