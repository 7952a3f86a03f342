//! Runs a machine forwards to a goal, and backwards through its history.

use std::cell::OnceCell;

use anyhow::{Context, ensure};

use super::frames::{Frame, Layout};
use super::goal::{Goal, Level, Progress};
use super::history::{History, Input};
use super::points::{Boundary, Point, Points};
use super::saved::{SavedError, SavedMachine};
use super::statement::Statement;
use super::traced::{Ending, Traced};
use crate::applesoft::Program;
use crate::applesoft::address::{self, COUT1, PROMPT_ENTRY, STATEMENT, WARM_PROMPT};
use crate::harness::{self, StartError, Transcript};
use crate::machine::{Config, Machine, Rom, Stop};

/// Two minutes of a real II+: enough to boot a disk.
const PATIENCE: u64 = 120_000_000;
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
    /// The ROM waits for a key, and none is typed. Advancing again lets it wait.
    WaitingForKey,
    /// A JAM opcode has halted the processor.
    Jammed,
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
    /// The line of the last statement that was seen to start.
    last_line: Option<u16>,
    transcript: Option<Transcript>,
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
            last_line: None,
            transcript: None,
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
        let limit = self.machine().cycles() + PATIENCE;
        while !self.machine().is_waiting_for_key() {
            if matches!(self.now.run_until(limit), Stop::CycleLimit | Stop::Jammed) {
                break;
            }
        }
        self.forget_history();
        self.awaits_command()
            .then_some(())
            .ok_or_else(|| StartError::no_prompt(self.machine()))
    }

    /// Replaces the program and its variables, pressing RESET first unless BASIC is at its prompt.
    pub fn load(&mut self, program: &Program) -> Result<(), StartError> {
        if !self.awaits_command() {
            self.input(Input::Reset);
            self.await_prompt()?;
        }
        harness::load(&mut self.now.machine, program)?;
        self.now.phase.ending = None;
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

    /// The machine, for instruments that change nothing that it computes.
    pub(crate) fn instruments(&mut self) -> &mut Machine {
        &mut self.now.machine
    }

    /// Does something to the machine, in a way that replays can repeat.
    pub fn input(&mut self, input: Input) {
        self.history.input(&mut self.now, input);
    }

    /// What the machine has printed since the last call. The first call starts recording.
    pub fn take_output(&mut self) -> String {
        String::from_utf8_lossy(&self.transcript.get_or_insert_default().release_all()).into_owned()
    }

    /// Whether BASIC is at its prompt, rather than running a statement.
    pub fn is_at_prompt(&self) -> bool {
        self.now.phase.prompt_stack.is_some()
    }

    /// Whether the ROM is reading a whole line, as the prompt and INPUT do.
    pub fn is_reading_line(&self) -> bool {
        self.now.phase.reading_line
    }

    fn awaits_command(&self) -> bool {
        self.is_at_prompt() && self.machine().is_waiting_for_key()
    }

    /// The statement that is running or about to.
    pub(crate) fn statement(&self) -> Option<Statement> {
        Statement::current(self.machine().memory()).filter(|_| !self.is_at_prompt())
    }

    pub(crate) fn level(&self) -> Level {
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
                self.now.phase.prompt_stack.unwrap_or(running),
            )
            .collect())
    }

    /// Sets how far [`Debugger::advance`] goes.
    pub(crate) fn aim(&mut self, goal: Goal) {
        self.progress = Progress::new(goal, &self.now);
        self.level = goal.level().unwrap_or(Level::Statement);
        self.last_line = self.statement().map(|statement| statement.line);
        self.update_stops();
    }

    pub(super) fn update_stops(&mut self) {
        let stepping = self.goal().level() == Some(Level::Statement);
        self.now
            .set_stops(stepping || self.points.any(Point::is_basic));
        for (_, point) in self.points.iter() {
            if let Point::Address(address, _) = point {
                self.now.machine.stop_at(*address);
            }
        }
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
        while self.machine().cycles() < until {
            let (cycle, address) = (self.machine().cycles(), self.machine().registers().pc);
            let was_at_prompt = self.is_at_prompt();
            let limit = if singly {
                cycle
            } else {
                until.min(self.history.next_checkpoint())
            };
            let stop = self.now.run_until(limit.max(cycle + 1));
            let mut event = None;
            if self.machine().cycles() != cycle {
                if self.machine().cycles() >= self.history.next_checkpoint() {
                    self.history.checkpoint(&self.now);
                }
                event = self.examine(at_instructions.then_some(address), was_at_prompt);
            }
            if stop == Stop::Jammed {
                (event, self.level) = (Some(Event::Jammed), Level::Instruction);
            } else if stop == Stop::WaitingForKey
                && !matches!(self.goal(), Goal::Step(Level::Instruction, _))
            {
                event = event.or(Some(Event::WaitingForKey));
            }
            if event.is_some() {
                self.starting = false;
                return event;
            }
        }
        None
    }

    /// Looks at the place that the machine has just reached. `previous` is the address that it ran
    /// from, if any point acts between instructions.
    #[inline]
    fn examine(&mut self, previous: Option<u16>, was_at_prompt: bool) -> Option<Event> {
        let (machine, place) = (&self.now.machine, self.now.rom_address());
        if self.starting {
            place.filter(|&place| place == STATEMENT)?;
            (self.starting, self.last_line) = (false, None);
            self.points.refresh(machine);
        }
        let mut hits = Vec::new();
        let mut ended = None;
        let mut boundary = None;
        match place {
            Some(COUT1) => self
                .transcript
                .iter_mut()
                .for_each(|text| text.show(machine.registers().a, machine)),
            Some(STATEMENT) => {
                boundary = Statement::current(machine.memory()).map(Boundary::Statement)
            }
            Some(WARM_PROMPT | PROMPT_ENTRY) if !was_at_prompt => {
                let in_program = address::current_line(machine.memory()).is_some();
                ended = Some(Event::Prompt(self.now.phase.ending.filter(|_| in_program)));
                boundary = Some(Boundary::Prompt);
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
        ended.inspect(|_| self.level = Level::Statement)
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
        let at_prompt = |at: &Traced| at.phase.prompt_stack.is_some();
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
        (self.level, self.starting) = (level, false);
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
