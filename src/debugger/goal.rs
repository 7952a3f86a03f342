//! How far the machine is to run.

use super::frames::{Frame, Layout};
use super::traced::Traced;
use crate::applesoft::address::STATEMENT_STACK;

const JSR: u8 = 0x20;

/// The unit in which the debugger steps, and shows where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Of BASIC.
    Statement,
    /// Of the 6502.
    Instruction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Until something stops it.
    Continue,
    /// This many steps.
    Step(Level, usize),
    /// This many steps, taking a GOSUB or JSR with its whole subroutine as one.
    Next(Level, usize),
    /// To the first statement at which the stack pointer has risen to this.
    Finish(u8),
}

impl Goal {
    pub fn level(self) -> Option<Level> {
        match self {
            Self::Continue => None,
            Self::Step(level, _) | Self::Next(level, _) => Some(level),
            Self::Finish(_) => Some(Level::Statement),
        }
    }
}

/// A goal, and the way made towards it.
pub(super) struct Progress {
    pub goal: Goal,
    /// The stack pointer at the start of the current step.
    stack: u8,
    /// Whether the current step has entered a subroutine that it must see out.
    in_subroutine: bool,
}

impl Progress {
    pub fn new(goal: Goal, now: &Traced) -> Self {
        let machine = &now.machine;
        let registers = machine.registers();
        let (stack, in_subroutine) = match goal {
            Goal::Finish(stack) => (stack, true),
            Goal::Next(Level::Instruction, _) => (registers.s, machine.peek(registers.pc) == JSR),
            // From the prompt, the first statement is the next, however deep it is.
            _ if now.phase().prompt_stack.is_some() => (0, false),
            _ => (machine.peek(STATEMENT_STACK), false),
        };
        Self {
            goal,
            stack,
            in_subroutine,
        }
    }

    /// Notes that a statement or instruction of the goal's level is about to start. Returns whether
    /// the goal is reached.
    pub fn arrive<'a>(
        &mut self,
        now: &Traced,
        layout: impl FnOnce() -> Option<&'a Layout>,
    ) -> bool {
        let stack = match self.goal.level() {
            Some(Level::Instruction) => now.machine.registers().s,
            _ => now.machine.peek(STATEMENT_STACK),
        };
        if stack < self.stack {
            // A FOR deepens the stack too.
            if !self.in_subroutine && matches!(self.goal, Goal::Next(Level::Statement, _)) {
                let top =
                    layout().and_then(|layout| layout.frames(now.machine.memory(), stack).next());
                self.in_subroutine = matches!(top, Some((Frame::Gosub { .. }, _)));
            }
            if self.in_subroutine {
                return false;
            }
        }
        let rest = match self.goal {
            Goal::Step(level, count @ 2..) => Goal::Step(level, count - 1),
            Goal::Next(level, count @ 2..) => Goal::Next(level, count - 1),
            _ => return true,
        };
        *self = Self::new(rest, now);
        false
    }
}
