//! Runs each statement in the twin once the machine has run it, and judges the two.

use super::compare::{self, Difference};
use super::meddling::{self, Before, Meddler};
use super::witness::{Raised, Witness};
use super::{Parting, Standing};
use crate::applesoft::twin::{Code, Reach, Shown, StackChange, Step, Twin};
use crate::applesoft::{BasicError, Real, Variables, address};
use crate::audit::log::Log;
use crate::audit::tape::{Intervention, Tape};
use crate::machine::Machine;

const CTRL_D: u8 = 4;
/// With the stack pointer below this, OUT OF MEMORY means that the stack is full.
const FULL_STACK: u8 = 0x40;
/// What a ROM may keep on the stack between statements, besides loops and subroutines.
const STACK_SLACK: usize = 8;

pub(super) struct Referee<'c> {
    pub twin: Twin<'c, Real, Witness, Log<Real>>,
    code: &'c Code,
    pub statements: u64,
    pub compared: u64,
    /// How often each step has run.
    counts: Vec<u64>,
    before: Before,
    /// The stack pointer with nothing open.
    empty_stack: u8,
    /// Whether a Ctrl-D has been printed since the last RETURN.
    is_commanding: bool,
    has_meddled: bool,
    /// The first line that did something after which a difference proves nothing, and what it did.
    doubt: Option<(u16, String)>,
}

fn outside(line: u16, reason: String) -> Box<Parting> {
    Box::new(Parting {
        standing: Standing::Outside,
        line: Some(line),
        variable: None,
        reason,
        differing: 0,
    })
}

impl<'c> Referee<'c> {
    /// Begins at the machine's first statement.
    pub fn new(code: &'c Code, machine: &Machine) -> Self {
        let memory = [address::VARIABLES_START, address::HIMEM].map(|at| machine.peek_word(at));
        let witness = Witness::new(Tape::new(meddling::rnd_of(machine), memory));
        let mut before = Before::new();
        before.note(machine);
        Self {
            twin: Twin::new(code, memory, witness, Log::default()),
            code,
            statements: 0,
            compared: 0,
            counts: vec![0; code.steps.len()],
            empty_stack: before.stack,
            before,
            is_commanding: false,
            has_meddled: false,
            doubt: None,
        }
    }

    /// The machine has finished `step`, and is at its next statement or else at the prompt.
    #[inline]
    pub fn judge(
        &mut self,
        step: &Step,
        machine: &Machine,
        is_over: bool,
    ) -> Result<(), Box<Parting>> {
        let index = self.twin.position();
        let stack_before =
            (machine.registers().s != self.before.stack).then(|| self.twin.stack_bytes());
        self.twin.observer.clear();
        self.twin.world.shapes = machine.peek(machine.peek_word(address::SHAPE_TABLE));
        let mut intervention = Intervention::default();
        if let Some(&raised) = self.twin.world.errors.first() {
            intervention.instead = self.imposed_error(raised, step)?;
        }
        intervention.begin(&mut self.twin);
        let meddler = self.meddler(intervention.instead.is_some());
        if meddler.is_some() || !self.twin.world.errors.is_empty() {
            if let Some(meddler) = meddler {
                self.allow_for(meddler, step, machine, &mut intervention)?;
                if meddler.is_code() && !is_over && self.twin.world.errors.is_empty() {
                    self.allow_for_stack(stack_before, step, machine, &mut intervention)?;
                }
            }
            self.intervene(intervention, index);
        }
        self.counts[index] += 1;
        let mut steps = 1;
        while self.twin.upcoming().is_some_and(|step| step.is_remainder) {
            self.twin.step();
            steps += 1;
        }
        for reach in &self.twin.observer.reached {
            if let Reach::Undefined(reason) = *reach {
                self.doubt.get_or_insert_with(|| (step.line, reason.into()));
            }
        }
        if let Some(reason) = self.twin.lost() {
            return Err(outside(step.line, reason.into()));
        }
        if let Some((difference, count)) = self.first_difference(machine, is_over) {
            return Err(self.blame(difference, count, step, meddler, machine));
        }
        self.statements += 1;
        self.twin.world.tape.cover(steps);
        self.twin.world.clear();
        self.before.note(machine);
        Ok(())
    }

    /// The run has ended in the midst of `step`.
    pub fn judge_unfinished(&self, step: &Step, machine: &Machine) -> Result<(), Box<Parting>> {
        let damage = step
            .calls()
            .then(|| Meddler::MachineCode.damage(machine, self.code, &self.twin.store));
        match damage.flatten() {
            Some(what) => Err(outside(step.line, format!("machine code changes {what}"))),
            None => Ok(()),
        }
    }

    /// The machine's error, if no listing could foretell it: a disk's, or a full stack, whose size is each ROM's own.
    #[cold]
    fn imposed_error(
        &mut self,
        raised: Raised,
        step: &Step,
    ) -> Result<Option<BasicError>, Box<Parting>> {
        if raised.error == BasicError::OUT_OF_MEMORY && raised.stack < FULL_STACK {
            let used = self.empty_stack.saturating_sub(self.before.stack);
            if usize::from(used) > self.twin.stack_bytes() + STACK_SLACK {
                let reason =
                    "the machine's stack is fuller than the open loops and subroutines account for";
                return Err(outside(step.line, reason.into()));
            }
            self.doubt(
                step,
                "the stack runs out in the midst of a statement".into(),
            );
            return Ok(Some(raised.error));
        }
        let is_reading = step.reads_lines() || step.reads_keys();
        Ok((raised.is_from_disk && !is_reading).then_some(raised.error))
    }

    fn doubt(&mut self, step: &Step, reason: String) {
        self.doubt.get_or_insert((step.line, reason));
    }

    /// What else has had the run of memory during the step that the twin has just run.
    #[inline]
    fn meddler(&mut self, was_skipped: bool) -> Option<Meddler> {
        let log = &self.twin.observer;
        let mut meddler = None;
        if was_skipped && self.twin.world.errors[0].is_from_disk {
            (meddler, self.is_commanding) = (Some(Meddler::DiskCommand), false);
        }
        if !log.shown.is_empty() {
            self.is_commanding |= log.texts().flatten().any(|code| code & 0x7F == CTRL_D);
            meddler = self.is_commanding.then_some(Meddler::DiskCommand);
            self.is_commanding &= !matches!(log.shown.last(), Some(Shown::NewLine));
        }
        for &reach in &log.reached {
            meddler = meddler
                .filter(|meddler| meddler.is_code())
                .or(Meddler::of(reach));
        }
        meddler
    }

    fn allow_for(
        &mut self,
        meddler: Meddler,
        step: &Step,
        machine: &Machine,
        intervention: &mut Intervention,
    ) -> Result<(), Box<Parting>> {
        self.has_meddled = true;
        if let Some(what) = meddler.damage(machine, self.code, &self.twin.store) {
            return Err(outside(
                step.line,
                format!("{} changes {what}", meddler.name()),
            ));
        }
        if meddler.may_have_upset_basic(machine, &self.before) {
            self.doubt(
                step,
                format!("{} changes BASIC's own memory", meddler.name()),
            );
        }
        let twin = &self.twin;
        intervention.changes =
            meddler.changes(machine, &self.before, twin.is_trapping(), twin.world.rnd);
        let error = twin.world.errors.first().map(|raised| raised.error);
        if meddler == Meddler::MachineCode && twin.observer.raised.is_empty() {
            intervention.within = error.filter(|&error| error != BasicError::BREAK);
        }
        if error.is_some() && meddler == Meddler::MachineCode {
            self.doubt(step, "machine code raises an error".into());
        }
        Ok(())
    }

    /// `stack_before` is what the twin's frames took, if the machine's stack pointer has moved since.
    fn allow_for_stack(
        &mut self,
        stack_before: Option<usize>,
        step: &Step,
        machine: &Machine,
        intervention: &mut Intervention,
    ) -> Result<(), Box<Parting>> {
        if stack_before == Some(self.twin.stack_bytes()) {
            let change = meddling::stack_change(machine, &self.before, self.empty_stack);
            let reason = "machine code changes the stack of loops and subroutines";
            if change == Some(StackChange::Littered) {
                self.doubt(step, reason.into());
            }
            intervention.changes.stack =
                Some(change.ok_or_else(|| outside(step.line, reason.into()))?);
        }
        Ok(())
    }

    /// Completes the step at `index` with what the twin must take on trust.
    fn intervene(&mut self, mut intervention: Intervention, index: usize) {
        let twin = &mut self.twin;
        let is_break = |error| error == BasicError::BREAK;
        intervention.is_interrupted = twin
            .world
            .errors
            .iter()
            .any(|raised| is_break(raised.error))
            && !twin.observer.raised.iter().any(|raised| is_break(raised.0));
        if intervention != Intervention::default() {
            intervention.end(twin, index);
            twin.world.trusted += 1;
            twin.world
                .tape
                .add_intervention(index, self.counts[index], intervention);
        }
    }

    /// The first thing in which the two differ, and how many do.
    #[inline]
    fn first_difference(&mut self, machine: &Machine, is_over: bool) -> Option<(Difference, u64)> {
        let Twin {
            observer: log,
            world: witness,
            store,
            ..
        } = &self.twin;
        if let Some(difference) = compare::errors(log, witness) {
            return Some((difference, 1));
        }
        let variables = Variables::new(machine.memory());
        let mut differences = log
            .assigned
            .iter()
            .filter_map(|&cell| compare::variable(cell, store, variables));
        self.compared += log.assigned.len() as u64;
        if let Some(first) = differences.next() {
            return Some((first, 1 + differences.count() as u64));
        }
        if log
            .shown
            .iter()
            .any(|shown| matches!(shown, Shown::Text(_) | Shown::Number(..)))
        {
            let numbers = log
                .shown
                .iter()
                .filter(|shown| matches!(shown, Shown::Number(..)));
            self.compared += numbers.count() as u64;
            let is_tracing = machine.peek(address::TRACE_FLAG) >= 0x80;
            if let Some(difference) = compare::output(log, witness, is_tracing) {
                return Some((difference, 1));
            }
        }
        let next = (!is_over).then(|| machine.peek_word(address::TEXT_POINTER));
        (next != self.twin.upcoming().map(|step| step.site)).then(|| {
            let place = |site: Option<u16>, line: Option<u16>| match site.zip(line) {
                Some((site, line)) => format!("the one at address {site}, in line {line}"),
                None => "none".to_owned(),
            };
            let upcoming = self.twin.upcoming();
            let machine = place(next, address::current_line(machine.memory()));
            let twin = place(
                upcoming.map(|step| step.site),
                upcoming.map(|step| step.line),
            );
            (Difference::new("the next statement", machine, twin), 1)
        })
    }

    /// A difference is a disagreement only if nothing outside the twin can account for it.
    #[cold]
    fn blame(
        &self,
        difference: Difference,
        differing: u64,
        step: &Step,
        meddler: Option<Meddler>,
        machine: &Machine,
    ) -> Box<Parting> {
        let Difference {
            variable,
            subject,
            machine: on_machine,
            twin: in_twin,
        } = difference;
        let words = format!("{subject} is {on_machine} on the machine, and {in_twin} in the twin");
        let (store, log) = (&self.twin.store, &self.twin.observer);
        let bystander =
            || compare::any_variable(store, Variables::new(machine.memory()), &log.assigned);
        let excuse = if let Some(meddler) = meddler.filter(|meddler| meddler.is_code()) {
            format!("{} takes the program over", meddler.name())
        } else if let Some((line, reason)) = &self.doubt {
            return outside(
                *line,
                format!("{reason}, and then in line {} {words}", step.line),
            );
        } else if meddling::is_program_changed(machine, self.code) {
            "the program's text has been changed".into()
        } else if !machine.is_rom(address::STATEMENT) {
            "BASIC runs from the language card".into()
        } else if self.code.has_overlong_line {
            "the program has a line too long for Applesoft to step through".into()
        } else if self.has_meddled
            && let Some(what) = bystander()
        {
            format!("something other than BASIC has changed {what}")
        } else {
            return Box::new(Parting {
                standing: Standing::Disagrees,
                line: Some(step.line),
                variable,
                reason: words,
                differing,
            });
        };
        outside(step.line, excuse)
    }
}
