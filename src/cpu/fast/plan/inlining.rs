//! Which calls get their own copy of the subroutine, so that its return has one destination.

use std::collections::{BTreeSet, HashMap};

use super::program::{Program, Step};
use crate::cpu::fast::instruction::Op;

const MAX_SIZE: usize = 120;
const MAX_DEPTH: usize = 4;
/// A copy must be entered this often, as a share of all instructions run, for each instruction in it.
const CALLS_PER_INSTRUCTION_COPIED: f64 = 1.5e-5;

pub(super) struct Inliner<'a> {
    program: &'a Program<'a>,
    /// For each call looked at, the size of its copy if it gets one.
    decisions: HashMap<u16, Option<usize>>,
}

impl<'a> Inliner<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        Self {
            program,
            decisions: HashMap::new(),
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
        let affordable =
            call.site.count as f64 / self.program.total as f64 / CALLS_PER_INSTRUCTION_COPIED;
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
            if !seen.insert(pc) || self.program.count(pc) == 0 {
                continue;
            }
            let step = self
                .program
                .only(pc)
                .filter(|step| !step.site.touched_devices)?;
            let instruction = step.instruction;
            size += 1;
            match instruction.op {
                Op::RTS => {
                    returns |= step
                        .site
                        .targets
                        .iter()
                        .any(|&(target, _)| target == caller)
                }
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
