//! Jumps, loops, subroutines and errors.

use std::cmp::Ordering;

use super::{Arithmetic, Cell, Code, Name, Observer, Reach, Shown, Twin, World};
use crate::applesoft::BasicError;
use crate::applesoft::evaluate::{Evaluate, Result, Scope};
use crate::applesoft::syntax::{Jump, Loop, Variable};

/// The bytes of the machine's stack that a loop and a subroutine take, and that there are.
const LOOP_BYTES: usize = 18;
const SUBROUTINE_BYTES: usize = 7;
const STACK_BYTES: usize = 256;

/// An open loop or subroutine, with the step at which it goes on.
#[derive(Clone, Copy)]
pub(super) enum Frame<N> {
    Loop {
        name: Name,
        limit: N,
        step: N,
        /// How the limit stands to the variable once the loop is over.
        end: Ordering,
        body: usize,
        passes: u64,
    },
    Subroutine(usize),
}

/// The state of ONERR.
pub(super) struct Trap<N> {
    pub is_armed: bool,
    pub handler: Option<Jump>,
    /// The step that RESUME repeats, and whether its error was blamed on another line.
    failed: Option<(usize, bool)>,
    /// The frames that were open at the last error. A handler can't see them until it repairs the stack.
    hidden: Vec<Frame<N>>,
    /// Whether nothing can have overwritten those frames since.
    is_intact: bool,
}

impl<N> Default for Trap<N> {
    fn default() -> Self {
        Self {
            is_armed: false,
            handler: None,
            failed: None,
            hidden: Vec::new(),
            is_intact: false,
        }
    }
}

impl Jump {
    #[inline]
    fn step(self) -> Result<usize> {
        match (self.target, self.line) {
            (Some(target), _) => Ok(target as usize),
            (_, Some(_)) => Err(BasicError::UNDEFINED_STATEMENT),
            (_, None) => Err(BasicError::SYNTAX),
        }
    }
}

impl<N: Arithmetic, W: World, O: Observer<N>> Twin<'_, N, W, O> {
    /// Where each open subroutine returns to, outermost first.
    pub fn subroutines(&self) -> impl Iterator<Item = usize> {
        self.frames.iter().filter_map(|frame| match frame {
            Frame::Subroutine(back) => Some(*back),
            Frame::Loop { .. } => None,
        })
    }

    /// The bytes of the machine's stack that the open loops and subroutines take.
    pub fn stack_bytes(&self) -> usize {
        let hidden = self.trap.hidden.iter().filter(|_| self.trap.is_intact);
        let size = |frame: &Frame<N>| match frame {
            Frame::Loop { .. } => LOOP_BYTES,
            Frame::Subroutine(_) => SUBROUTINE_BYTES,
        };
        self.frames.iter().chain(hidden).map(size).sum()
    }

    pub fn is_trapping(&self) -> bool {
        self.trap.is_armed
    }

    /// Every ROM runs out of stack before this does, each at a depth of its own.
    #[inline]
    fn push(&mut self, frame: Frame<N>) -> Result<()> {
        if self.frames.len() >= STACK_BYTES / LOOP_BYTES && self.stack_bytes() >= STACK_BYTES {
            return Err(BasicError::OUT_OF_MEMORY);
        }
        self.frames.push(frame);
        Ok(())
    }

    #[inline]
    pub(super) fn go_to(&mut self, jump: Jump) -> Result<()> {
        self.next = jump.step()?;
        Ok(())
    }

    #[inline]
    pub(super) fn go_sub(&mut self, jump: Jump) -> Result<()> {
        let target = jump.step()?;
        // RETURN skips whatever is left of the statement.
        let remainder = self.upcoming().is_some_and(|step| step.is_remainder);
        self.push(Frame::Subroutine(self.next + usize::from(remainder)))?;
        self.next = target;
        Ok(())
    }

    pub(super) fn choose(&mut self, way: u16, jumps: &[Jump], is_gosub: bool) -> Result<()> {
        let chosen = usize::from(way)
            .checked_sub(1)
            .filter(|&at| at < jumps.len());
        self.observer.chose(chosen.map_or(0, |_| way as u8));
        let passed = &jumps[..chosen.unwrap_or(jumps.len())];
        match chosen {
            _ if passed.iter().any(|jump| jump.line.is_none()) => Err(BasicError::SYNTAX),
            Some(at) if is_gosub => self.go_sub(jumps[at]),
            Some(at) => self.go_to(jumps[at]),
            None => Ok(()),
        }
    }

    /// Drops the innermost subroutine with its loops, and gives the step that it returns to.
    #[inline]
    pub(super) fn drop_subroutine(&mut self) -> Result<usize> {
        for (index, frame) in self.frames.iter().enumerate().rev() {
            if let Frame::Subroutine(back) = *frame {
                self.frames.truncate(index);
                return Ok(back);
            }
        }
        Err(BasicError::RETURN_WITHOUT_GOSUB)
    }

    /// The loop on a variable, or the innermost, within the innermost subroutine.
    #[inline(always)]
    fn find_loop(&self, variable: Option<Cell>) -> Option<usize> {
        for (index, frame) in self.frames.iter().enumerate().rev() {
            let Frame::Loop { name, .. } = *frame else {
                break;
            };
            if variable.is_none_or(|cell| cell == Cell::simple(name)) {
                return Some(index);
            }
        }
        None
    }

    pub(super) fn open_loop(&mut self, parts: &Loop) -> Result<()> {
        let (name, cell) = (parts.name, Cell::simple(parts.name));
        self.store.create(name, 0)?;
        let first = self.number(&parts.first)?;
        self.assign(cell, first)?;
        if let Some(old) = self.find_loop(Some(cell)) {
            self.frames.truncate(old);
        }
        let limit = self.number(&parts.last)?.to_limit()?;
        let step = match &parts.step {
            Some(step) => self.number(step)?.stored()?,
            None => 1.into(),
        };
        self.push(Frame::Loop {
            name,
            limit,
            step,
            end: N::from(0).compare(step)?,
            body: self.next,
            passes: 0,
        })
    }

    pub(super) fn next_of(&mut self, variables: &[Variable]) -> Result<()> {
        if variables.is_empty() {
            return self.step_loop(None).map(drop);
        }
        for variable in variables {
            let cell = self.locate(variable)?;
            if self.step_loop(Some(cell))? {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether the loop goes round again.
    #[inline(always)]
    fn step_loop(&mut self, variable: Option<Cell>) -> Result<bool> {
        let index = self
            .find_loop(variable)
            .ok_or(BasicError::NEXT_WITHOUT_FOR)?;
        self.frames.truncate(index + 1);
        let Frame::Loop {
            name,
            limit,
            step,
            end,
            body,
            ref mut passes,
        } = self.frames[index]
        else {
            return Err(BasicError::NEXT_WITHOUT_FOR);
        };
        *passes += 1;
        let passes = *passes;
        let old = self.simple(name);
        let value = (old + step).stored()?;
        self.observer.summed(old, value);
        self.store.set(Cell::simple(name), value);
        self.observer.assigned(Cell::simple(name));
        let goes_on = limit.compare(value)? != end;
        if goes_on {
            self.next = body;
        } else {
            self.frames.pop();
            self.observer.left_loop(passes);
        }
        Ok(goes_on)
    }

    pub(super) fn finish(&mut self) {
        self.next = self.code.steps.len();
    }

    /// CLEAR.
    pub(super) fn clear(&mut self) {
        self.store.clear();
        self.functions.clear();
        self.data.0 = Code::ORIGIN;
        self.empty_stack();
    }

    pub(super) fn empty_stack(&mut self) {
        self.frames.clear();
        self.trap.is_intact = false;
    }

    pub(super) fn repair_stack(&mut self) {
        if !std::mem::take(&mut self.trap.is_intact) {
            let reason = "it goes back to loops and subroutines that may have been overwritten";
            self.observer.reached(Reach::Undefined(reason));
        }
        self.frames.clone_from(&self.trap.hidden);
    }

    pub(super) fn resume(&mut self) -> Result<()> {
        let Some((failed, was_blamed)) = self.trap.failed else {
            return Err(self.give_up("RESUME comes before any error"));
        };
        if was_blamed
            && self
                .code
                .steps
                .get(failed)
                .is_some_and(|step| !step.opens_line)
        {
            let reason = "RESUME goes on under another line's number";
            self.observer.reached(Reach::Undefined(reason));
        }
        self.repair_stack();
        self.next = failed;
        Ok(())
    }

    /// Deals with the error of the step at `index`.
    #[cold]
    pub fn raise(&mut self, error: BasicError, index: usize) {
        let (step, blamed) = (self.code.steps.get(index), self.blamed.take());
        self.strings.clear();
        self.calls = 0;
        self.finish();
        if error == BasicError::UNKNOWABLE {
            return;
        }
        if error == BasicError::BAD_REPLY && !self.trap.is_armed {
            self.observer.show(Shown::Dialogue(b"?REENTER\r"));
            self.next = index;
            return;
        }
        let line = blamed.or(step.map(|step| step.line));
        self.observer
            .raised(error, line.filter(|&line| line != super::items::NO_LINE));
        if !self.trap.is_armed {
            return;
        }
        // Only an error within a statement leaves litter on the stack, over the open frames.
        let trap = &mut self.trap;
        trap.hidden.clone_from(&self.frames);
        trap.is_intact = !step.is_some_and(|step| step.is_remainder);
        if trap.is_intact {
            self.frames.clear();
        }
        trap.failed = Some((index, blamed.is_some()));
        match trap.handler.and_then(|handler| handler.step().ok()) {
            Some(handler) => self.next = handler,
            None => self.lost = Some("an error is trapped, and ONERR names no line that exists"),
        }
    }
}
