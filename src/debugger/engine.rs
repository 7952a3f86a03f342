//! Runs a machine forwards to a goal, and backwards through its history.

use std::cell::OnceCell;

use anyhow::{Context, ensure};

use super::frames::{Frame, Layout};
use super::goal::{Goal, Level, Progress};
use super::history::{History, Input};
use super::points::{Boundary, Point, Points};
use super::saved::{SavedError, SavedMachine};
use super::traced::Traced;
use crate::applesoft::Program;
use crate::applesoft::address;
use crate::harness::{self, Cause, End, Ending, Request, StartError, Statement, Transcript};
use crate::machine::{Config, Machine, Rom};

/// Two minutes of a real II+: enough to boot a disk.
const BOOT_CYCLES: u64 = 120_000_000;
const CTRL_X: u8 = 0x18;

/// Why [`Debugger::advance`] stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The steps that were asked for are done.
    Arrived,
    /// Breakpoints or watches, with a line about each.
    Hit(Vec<String>),
    /// BASIC is back at its prompt, after a program or, with `None`, a direct command.
    Prompt(Option<Ending>),
    /// The ROM or a program's loop waits for a key, and none is typed. Advancing again lets it wait.
    WaitingForKey,
    /// A JAM opcode has halted the processor.
    Jammed,
    /// The machine has been asked for what it lacks, such as a card. Advancing again does what a real one would.
    Stuck(End),
}

/// A machine under control: see the [module](super) for an example.
pub struct Debugger {
    pub(super) now: Traced,
    pub(super) rom: Rom,
    pub(super) points: Points,
    /// Whether the ROM is xval's own, of any release, and so free to be copied into a saved machine.
    rom_is_free: bool,
    /// The level of the last stop or step.
    pub(super) level: Level,
    history: History,
    progress: Progress,
    layout: OnceCell<Option<Layout>>,
    /// The debugger's own RUN or CONT is on its way in, unseen by breakpoints and the transcript.
    starting: bool,
    /// A command that was typed ahead is still to be read, so an earlier prompt is no place to stop.
    pub(super) runs_typed_line: bool,
    /// The last event was a wait for a key, and none has come since.
    was_waiting: bool,
    /// How the last program or command ended.
    end: Option<End>,
    pub(super) wording: fn(&End) -> String,
    /// The line of the last statement that was seen to start.
    last_line: Option<u16>,
    transcript: Option<Transcript>,
    paper: Option<Transcript>,
}

impl Debugger {
    /// Takes over a machine that was just switched on with `rom`.
    pub fn new(machine: Machine, rom: &Rom) -> Self {
        let now = Traced::new(machine);
        Self {
            rom: rom.clone(),
            rom_is_free: rom.is_built_in(),
            points: Points::default(),
            level: Level::Statement,
            history: History::starting_at(&now),
            progress: Progress::new(Goal::Continue, &now),
            layout: OnceCell::new(),
            starting: false,
            runs_typed_line: false,
            was_waiting: false,
            end: None,
            wording: End::to_string,
            last_line: None,
            transcript: None,
            paper: None,
            now,
        }
    }

    /// Switches a machine on, and runs it to BASIC's prompt.
    pub fn boot(rom: &Rom, config: Config) -> Result<Self, StartError> {
        let mut debugger = Self::new(Machine::new(rom, config), rom);
        debugger.await_prompt()?;
        Ok(debugger)
    }

    /// Resumes a saved machine. `rom` is needed if it was saved with a ROM other than xval's own.
    pub fn resume(
        saved: &SavedMachine,
        rom: Option<&Rom>,
        config: Config,
    ) -> Result<Self, SavedError> {
        let rom = saved.rom(rom)?;
        let mut debugger = Self::new(Machine::new(&rom, config), &rom);
        debugger.rom_is_free |= saved.own_rom().is_some();
        debugger.now.restore(saved.moment());
        debugger.forget_history();
        Ok(debugger)
    }

    /// The whole machine as it is now.
    pub fn save(&self) -> SavedMachine {
        SavedMachine::new(self.now.moment(), &self.rom, self.rom_is_free)
    }

    /// Runs, passing breakpoints, until BASIC awaits a command.
    pub fn await_prompt(&mut self) -> Result<(), StartError> {
        let Traced { machine, follower } = &mut self.now;
        let outcome = follower.await_prompt(machine, BOOT_CYCLES);
        self.forget_history();
        outcome
    }

    /// Replaces the program and its variables, pressing RESET first unless BASIC is at its prompt.
    pub fn load(&mut self, program: &Program) -> Result<(), StartError> {
        if !self.awaits_command() {
            self.input(Input::Reset);
            self.await_prompt()?;
        }
        harness::load(&mut self.now.machine, program)?;
        self.now.follower.forget_ending();
        self.forget_history();
        Ok(())
    }

    /// Makes this the earliest moment that `back` can reach.
    pub fn forget_history(&mut self) {
        self.history = History::starting_at(&self.now);
        self.points.refresh(&self.now.machine);
    }

    /// The machine.
    pub fn machine(&self) -> &Machine {
        &self.now.machine
    }

    /// The machine, for instruments that change nothing that it computes, such as a
    /// [`Microphone`](crate::machine::speaker::Microphone). After any other change, call [`Debugger::forget_history`].
    pub fn instruments(&mut self) -> &mut Machine {
        &mut self.now.machine
    }

    /// Does something to the machine, in a way that replays can repeat.
    pub fn input(&mut self, input: Input) {
        self.was_waiting = false;
        self.history.input(&mut self.now, input);
    }

    /// What the machine has printed since the last call. The first call starts recording.
    pub fn take_output(&mut self) -> String {
        String::from_utf8_lossy(&self.transcript.get_or_insert_default().release_all()).into_owned()
    }

    /// The same for the printer alone, whose text is no part of that output from the first call on.
    pub fn take_paper(&mut self) -> Vec<u8> {
        self.paper.get_or_insert_default().release_all()
    }

    /// Whether BASIC is at its prompt, rather than running a statement.
    pub fn is_at_prompt(&self) -> bool {
        self.now.phase().prompt_stack.is_some()
    }

    /// Whether the ROM is reading a whole line, as the prompt and INPUT do.
    pub fn is_reading_line(&self) -> bool {
        self.now.phase().reading_line
    }

    /// Whether the machine can get no further without a key.
    pub fn is_waiting(&self) -> bool {
        self.was_waiting || self.machine().is_waiting_for_key()
    }

    /// How the last program or command ended, after [`Event::Prompt`].
    pub fn end(&self) -> Option<&End> {
        self.end.as_ref()
    }

    /// Lets a front end add its own advice to a [headline](Debugger::headline) about what the machine lacks.
    pub fn word_ends_with(&mut self, wording: fn(&End) -> String) {
        self.wording = wording;
    }

    fn awaits_command(&self) -> bool {
        self.is_at_prompt() && self.machine().is_waiting_for_key()
    }

    /// The statement that is running or about to.
    pub fn statement(&self) -> Option<Statement> {
        Statement::current(self.machine().memory()).filter(|_| self.now.phase().is_running())
    }

    /// The level of the last stop or step.
    pub fn level(&self) -> Level {
        self.level
    }

    pub(crate) fn goal(&self) -> Goal {
        self.progress.goal
    }

    /// The open loops and subroutines, innermost first, each with the stack pointer that closes it.
    pub(super) fn frames(&self) -> anyhow::Result<Vec<(Frame, u8)>> {
        let layout = self
            .layout
            .get_or_init(|| Layout::learn(&self.rom))
            .as_ref();
        let layout = layout
            .context("this ROM keeps its loops and subroutines in a form that xval can't read")?;
        let machine = self.machine();
        let running = machine
            .peek(address::STATEMENT_STACK)
            .max(machine.registers().s);
        Ok(layout
            .frames(
                machine.memory(),
                self.now.phase().prompt_stack.unwrap_or(running),
            )
            .collect())
    }

    /// Sets how far [`Debugger::advance`] goes.
    pub(crate) fn aim(&mut self, goal: Goal) {
        self.runs_typed_line = false;
        self.progress = Progress::new(goal, &self.now);
        self.level = goal.level().unwrap_or(Level::Statement);
        self.last_line = self.statement().map(|statement| statement.line);
        self.update_stops();
    }

    /// Removes every breakpoint and watch, and numbers the next from 1.
    pub fn forget_points(&mut self) {
        self.points = Points::default();
        self.update_stops();
    }

    pub(super) fn update_stops(&mut self) {
        let stepping = self.goal().level() == Some(Level::Statement);
        let addresses = self.points.iter().filter_map(|(_, point)| match point {
            Point::Address(address, _) => Some(*address),
            _ => None,
        });
        self.now.watch(
            stepping || self.points.any(Point::is_basic),
            addresses.collect(),
        );
    }

    /// Types RUN or CONT, from wherever the machine is.
    pub(super) fn enter(&mut self, command: &str) {
        let machine = self.machine();
        if !self.is_at_prompt() || machine.keys_pending() > 0 {
            self.input(Input::Reset);
        } else if machine.is_waiting_for_key() && machine.registers().x > 0 {
            // X counts the characters of a line that is half typed.
            self.input(Input::Type(vec![CTRL_X]));
        }
        self.input(Input::Type(format!("{command}\n").into_bytes()));
        self.starting = true;
    }

    /// Runs towards the goal of the last command. Returns `None` if it gets to the cycle `until` first.
    pub fn advance(&mut self, until: u64) -> Option<Event> {
        let stepping = self.goal().level() == Some(Level::Instruction);
        let singly = stepping || self.points.any(|point| matches!(point, Point::Byte(..)));
        let at_instructions = self.points.any(|point| !point.is_basic());
        self.was_waiting = false;
        while self.machine().cycles() < until {
            let (cycle, address) = (self.machine().cycles(), self.machine().registers().pc);
            let was_running = self.now.phase().is_running();
            let limit = if singly {
                cycle
            } else {
                until.min(self.history.next_checkpoint())
            };
            let seen = self.now.run_until(limit.max(cycle + 1));
            let has_moved = self.machine().cycles() != cycle;
            if has_moved && self.machine().cycles() >= self.history.next_checkpoint() {
                self.history.checkpoint(&self.now);
            }
            let previous = at_instructions.then_some(address);
            // Statements come by the million, so no event is moved unless there is one.
            let event = if has_moved
                && let Some(found) = self.examine(seen.as_ref(), previous, was_running)
            {
                self.hindrance(seen.as_ref(), Some(found))
            } else if matches!(
                seen,
                Some(harness::Event::Stuck(_) | harness::Event::Wants(_))
            ) {
                self.hindrance(seen.as_ref(), None)
            } else {
                continue;
            };
            if event.is_some() {
                self.starting = false;
                return event;
            }
        }
        None
    }

    /// What to report, given what has been `found`, if the machine is stuck or wants a key.
    fn hindrance(&mut self, seen: Option<&harness::Event>, found: Option<Event>) -> Option<Event> {
        match seen {
            Some(harness::Event::Stuck(end)) => {
                self.end = Some(end.clone());
                if matches!(end.cause(), Some(Cause::Jammed(_))) {
                    self.level = Level::Instruction;
                    return Some(Event::Jammed);
                }
                Some(Event::Stuck(end.clone()))
            }
            Some(harness::Event::Wants(request))
                if (*request != Request::Poll || self.now.follower.is_stalling())
                    && !matches!(self.goal(), Goal::Step(Level::Instruction, _)) =>
            {
                self.now.follower.note_keys();
                self.was_waiting = found.is_none();
                found.or(Some(Event::WaitingForKey))
            }
            _ => found,
        }
    }

    /// Looks at the place that the machine has just reached. `previous` is the address that it ran
    /// from, if any point acts between instructions.
    #[inline]
    fn examine(
        &mut self,
        seen: Option<&harness::Event>,
        previous: Option<u16>,
        was_running: bool,
    ) -> Option<Event> {
        use harness::Event::{Echoed, Printed, Prompt, Reported};
        let (machine, phase) = (&self.now.machine, self.now.phase());
        if self.starting {
            phase.is_running().then_some(())?;
            (self.starting, self.last_line) = (false, None);
            self.points.refresh(machine);
        }
        let mut hits = Vec::new();
        let mut ended = None;
        let mut boundary = None;
        match seen {
            Some(&Printed(code)) if self.paper.is_some() && machine.is_printing() => {
                (self.paper.iter_mut()).for_each(|text| text.show(code, machine));
            }
            Some(&(Printed(code) | Echoed(code) | Reported(code))) => {
                (self.transcript.iter_mut()).for_each(|text| text.show(code, machine));
            }
            Some(&harness::Event::Statement(statement)) => {
                boundary = Some(Boundary::Statement(statement))
            }
            Some(Prompt(end)) if was_running || *end != End::Finished => {
                let in_program = was_running && address::current_line(machine.memory()).is_some();
                let has_typed_line = self.runs_typed_line && machine.keys_pending() > 0;
                ended = (!has_typed_line).then_some(phase.ending.filter(|_| in_program));
                (boundary, self.end) = (Some(Boundary::Prompt), Some(end.clone()));
            }
            _ => {}
        }
        if let Some(boundary) = boundary {
            match self.last_line {
                Some(line) => self.points.test(
                    machine,
                    boundary,
                    || format!(", after line {line}"),
                    &mut hits,
                ),
                // What direct commands change, RUN above all, is no news.
                None => {
                    self.points.refresh_values(machine);
                    self.points.test(machine, boundary, String::new, &mut hits);
                }
            }
            self.last_line = if let Boundary::Statement(statement) = boundary {
                Some(statement.line)
            } else {
                None
            };
        }
        let basic_hits = hits.len();
        if let Some(address) = previous {
            self.points.test(
                machine,
                Boundary::Instruction,
                || format!(", after ${address:04X}"),
                &mut hits,
            );
        }
        if !hits.is_empty() {
            self.level = if hits.len() > basic_hits {
                Level::Instruction
            } else {
                Level::Statement
            };
            return Some(Event::Hit(hits));
        }
        let level = self.goal().level();
        let is_step = level == Some(Level::Instruction)
            || level.is_some() && matches!(boundary, Some(Boundary::Statement(_)));
        let layout = || {
            self.layout
                .get_or_init(|| Layout::learn(&self.rom))
                .as_ref()
        };
        if is_step && self.progress.arrive(&self.now, layout) {
            self.level = level?;
            return Some(Event::Arrived);
        }
        let ending = ended?;
        self.level = Level::Statement;
        Some(Event::Prompt(ending))
    }

    /// Goes `count` steps back, or as far as is known.
    pub(super) fn back(&mut self, level: Level, count: usize) -> anyhow::Result<()> {
        let cycle = match level {
            Level::Statement => self
                .history
                .statement_before(&self.now, count)
                .context("there is no earlier statement")?,
            Level::Instruction => self
                .history
                .instruction_before(&self.now, count)
                .context("there is no earlier instruction")?,
        };
        let visit = self.history.revisit(&self.now, cycle);
        let program = |at: &Traced| Program::in_memory(at.machine.memory());
        let at_prompt = |at: &Traced| at.phase().prompt_stack.is_some();
        let typed_since =
            self.history.has_input_since(cycle) || visit.past.machine.keys_pending() > 0;
        ensure!(
            !(typed_since || at_prompt(&visit.past)) || program(&visit.past) == program(&self.now),
            "the program has been edited since then, and going back would lose that"
        );
        let has_same_disk = |drive| visit.past.machine.disk(drive) == self.machine().disk(drive);
        ensure!(
            (0..2).all(has_same_disk),
            "a disk has been written to since then, and going back would lose that"
        );
        self.history.return_to(&mut self.now, &visit);
        self.points.refresh(&self.now.machine);
        (self.level, self.starting, self.was_waiting) = (level, false, false);
        self.end_output_line();
        Ok(())
    }

    /// Tells the transcript that something else has been shown after its text.
    pub(crate) fn end_output_line(&mut self) {
        self.transcript
            .iter_mut()
            .for_each(Transcript::assume_new_line);
    }
}
