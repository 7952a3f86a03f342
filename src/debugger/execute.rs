//! Carries out commands.

use std::path::PathBuf;

use anyhow::{Context, anyhow, bail, ensure};
use itertools::Itertools;

use super::command::{Action, Address, Command, CommandError};
use super::engine::Debugger;
use super::expression::Expression;
use super::frames::Frame;
use super::goal::{Goal, Level};
use super::history::Input;
use super::points::Point;
use super::view::{basic, code, processor, values};
use crate::applesoft::{Assignment, Line, Program, Variables, address};
use crate::cpu::{HIGH_START, IO_START};
use crate::harness::Ending;
use crate::rom;

/// What is left to do after a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Show this, which is fit for a terminal and has no final newline.
    Text(String),
    /// Call [`Debugger::advance`] until it gives an event.
    Resumed,
    /// Write [`Debugger::save`] to this file.
    Save(PathBuf),
    /// Leave.
    Quit,
}

impl Debugger {
    /// Carries out a command. An error leaves everything as it was.
    pub fn execute(&mut self, command: &Command) -> Result<Reply, CommandError> {
        self.carry_out(command).map_err(CommandError::new)
    }

    fn carry_out(&mut self, command: &Command) -> anyhow::Result<Reply> {
        let machine = self.machine();
        let text = match &command.0 {
            Action::Run(goal) => return self.start("RUN", *goal),
            Action::Go(goal) => return self.go(*goal),
            Action::Finish => return self.finish(),
            Action::Type(keys) => return self.type_line(keys),
            Action::Save(path) => return Ok(Reply::Save(path.clone())),
            Action::Quit => return Ok(Reply::Quit),
            Action::Back(level, count) => {
                self.back(level.unwrap_or(self.level), *count)?;
                self.position()
            }
            Action::ListPoints if self.points.iter().next().is_none() => {
                "There are no breakpoints or watches.".into()
            }
            Action::ListPoints => self
                .points
                .iter()
                .map(|(number, point)| point.title(*number))
                .join("\n"),
            Action::BreakLine(line, condition) => {
                self.require_line(*line)?;
                self.add(Point::Line(*line, condition.clone()))?
            }
            Action::BreakAddress(address, condition) => {
                self.add(Point::Address(self.resolve(address)?, condition.clone()))?
            }
            Action::Watch(address, expression) => {
                self.watch(address.as_ref(), expression.as_ref())?
            }
            Action::Delete(number) => self.delete(*number)?,
            Action::Print(expressions) => {
                let values = expressions
                    .iter()
                    .map(|value| values::print(value, machine));
                values.process_results(|mut values| values.join("\n"))?
            }
            Action::Let(assignment) => self.assign(assignment)?,
            Action::Variables => or_else(
                values::variables(machine)
                    .iter()
                    .map(ToString::to_string)
                    .collect(),
                "There are no variables.",
            ),
            Action::Stack => or_else(basic::stack(self)?, "No loop or subroutine is open."),
            Action::List(line) => or_else(basic::list(self, *line), "There is no program."),
            Action::Registers => processor::registers(machine).join("\n"),
            Action::Memory(address, length) => {
                processor::memory(machine, self.resolve(address)?, *length)
            }
            Action::Disassemble(address, count) => {
                let start = address
                    .as_ref()
                    .map_or(Ok(machine.registers().pc), |address| self.resolve(address))?;
                code::rows(self, start, *count).iter().join("\n")
            }
            Action::Screen => machine.screen_text().join("\n"),
            Action::Help(text) => text.clone(),
        };
        Ok(Reply::Text(text))
    }

    /// The program in memory.
    pub fn program(&self) -> Program {
        Program::in_memory(self.machine().memory())
    }

    /// The program in memory as a file: its listing if that reads back as the same bytes, or else tokenised.
    pub fn program_file(&self) -> Vec<u8> {
        let (machine, program) = (self.machine(), self.program());
        let (listing, image) = (program.to_string().into_bytes(), program.image());
        let [start, end] = [address::PROGRAM_START, address::PROGRAM_END]
            .map(|pointer| usize::from(machine.peek_word(pointer)));
        // NEW leaves one spare byte after the program; more than that is machine code.
        let appendix = machine
            .memory()
            .get(start + image.len()..end)
            .filter(|bytes| bytes.len() > 1);
        match appendix {
            None if Program::read(&listing).is_ok_and(|read| read == program) => listing,
            _ => [&image, appendix.unwrap_or_default()].concat(),
        }
    }

    fn start(&mut self, command: &str, goal: Goal) -> anyhow::Result<Reply> {
        ensure!(
            !self.program().lines().is_empty(),
            "there is no program in memory"
        );
        self.enter(command);
        self.aim(goal);
        Ok(Reply::Resumed)
    }

    fn go(&mut self, goal: Goal) -> anyhow::Result<Reply> {
        let machine = self.machine();
        // At the first prompt, a disk has yet to run its greeting.
        let has_booted = !self.now.phase().booting || machine.is_waiting_for_key();
        let is_idle = self.is_at_prompt() && has_booted && machine.keys_pending() == 0;
        if is_idle && goal.level() != Some(Level::Instruction) {
            return match self.now.phase().ending {
                None => self.start("RUN", goal),
                Some(Ending::Break) => self.start("CONT", goal),
                Some(Ending::Finished | Ending::Error) => {
                    bail!("the program has ended; `run` or `start` begins it again")
                }
            };
        }
        self.aim(goal);
        Ok(Reply::Resumed)
    }

    fn finish(&mut self) -> anyhow::Result<Reply> {
        let subroutine = self
            .frames()?
            .into_iter()
            .find(|(frame, _)| matches!(frame, Frame::Gosub { .. }));
        self.go(Goal::Finish(subroutine.context("no subroutine is open")?.1))
    }

    /// Types a line, or bare keys for a program that wants single ones. A machine that was waiting goes on.
    fn type_line(&mut self, keys: &[u8]) -> anyhow::Result<Reply> {
        let at_prompt = !self.now.phase().is_running();
        let waiting = self.is_waiting();
        let wants_keys = waiting && !self.is_reading_line() && !keys.is_empty();
        ensure!(
            keys.len() <= Line::MAX_TYPED,
            "Applesoft takes only {} characters on a line",
            Line::MAX_TYPED
        );
        self.input(Input::Type(
            [keys, if wants_keys { b"" } else { b"\n" }].concat(),
        ));
        if at_prompt {
            self.aim(Goal::Continue);
            self.runs_typed_line = true;
        }
        Ok(if at_prompt || waiting {
            Reply::Resumed
        } else {
            Reply::Text("The keys wait for the program to read them.".into())
        })
    }

    fn assign(&mut self, assignment: &Assignment) -> anyhow::Result<String> {
        let (machine, target) = (self.machine(), &assignment.target);
        let writes = assignment.writes(machine);
        let writes = writes.map_err(|problem| anyhow!("{target} can't be set: {problem}"))?;
        ensure!(
            !writes.allocates
                || self.is_at_prompt()
                || machine.registers().pc == address::STATEMENT,
            "{target} needs free memory, which the statement under way may be using; `step` first"
        );
        self.input(Input::Poke(writes.blocks));
        self.points.refresh(&self.now.machine);
        values::print(target, self.machine())
    }

    fn require_line(&self, number: u16) -> anyhow::Result<()> {
        match self
            .program()
            .lines()
            .iter()
            .map(|line| line.number)
            .min_by_key(|line| line.abs_diff(number))
        {
            None => bail!("there is no program in memory"),
            Some(nearest) if nearest != number => {
                bail!("there is no line {number}; the nearest is {nearest}")
            }
            Some(_) => Ok(()),
        }
    }

    fn add(&mut self, point: Point) -> anyhow::Result<String> {
        let number = self.points.add(point.clone())?;
        self.update_stops();
        Ok(point.title(number))
    }

    fn watch(
        &mut self,
        address: Option<&Address>,
        expression: Option<&Expression>,
    ) -> anyhow::Result<String> {
        let machine = self.machine();
        // A word such as COUNT could be either. The program's own variable comes first.
        let is_variable = |name: &str| {
            name.len() <= 2
                || self
                    .program()
                    .to_string()
                    .contains(&name.to_ascii_uppercase())
        };
        let address = match (address, expression) {
            (Some(Address::Name(name)), Some(_)) if is_variable(name) => None,
            (Some(address), Some(_)) => self.resolve(address).ok(),
            (address, _) => address.map(|address| self.resolve(address)).transpose()?,
        };
        let point = match (address, expression) {
            (Some(IO_START..HIGH_START), _) => {
                bail!("$C000 to $CFFF are devices, which hold no value to watch")
            }
            (Some(address), _) => Point::Byte(address, machine.peek(address)),
            (None, expression) => {
                let expression = expression.context("there is nothing to watch")?;
                let variables = Variables::new(machine.memory());
                let unset = expression
                    .as_variable()
                    .filter(|name| variables.get(name).is_none());
                let array = unset.filter(|name| variables.array(name).is_some());
                if let Some(name) =
                    array.or(expression.as_array().filter(|_| expression.is_array()))
                {
                    bail!("{name} is an array; watch an element, such as {name}(1)");
                }
                Point::Value(expression.clone(), expression.outcome(machine))
            }
        };
        self.add(point)
    }

    fn delete(&mut self, number: Option<usize>) -> anyhow::Result<String> {
        let removed = self.points.remove(number);
        ensure!(!removed.is_empty(), "there is no such breakpoint or watch");
        self.update_stops();
        Ok(removed
            .iter()
            .map(|(number, point)| format!("{} is deleted.", point.title(*number)))
            .join("\n"))
    }

    fn resolve(&self, address: &Address) -> anyhow::Result<u16> {
        let name = match address {
            Address::Number(number) => return Ok(*number),
            Address::Name(name) => name,
        };
        let found = if self.rom.is_built_in() {
            rom::address_of(name)
        } else {
            code::entry_point(name)
        };
        found.with_context(|| match u16::from_str_radix(name, 16) {
            Ok(number) => {
                format!("nothing is named `{name}`; for the address, write ${number:04X}")
            }
            Err(_) if self.rom.is_built_in() => format!("the ROM has nothing named `{name}`"),
            Err(_) => {
                format!("`{name}` is not a documented entry point, and this ROM has no other names")
            }
        })
    }
}

fn or_else(rows: Vec<String>, if_none: &str) -> String {
    if rows.is_empty() {
        if_none.to_owned()
    } else {
        rows.join("\n")
    }
}
