//! The state of a sitting at the machine, and what each key does to it. It knows no terminal.

use std::path::PathBuf;
use std::time::Duration;

use ratatui::crossterm::event::{Event as TerminalEvent, KeyEvent, KeyEventKind};

use super::console::Console;
use super::dialog::Dialog;
use super::keys::{self, Function, Keys};
use super::pace::Pace;
use super::storage::{Deed, Files, Saving};
use crate::applesoft::Program;
use crate::debugger::{Command, Debugger, Event, Goal, Level, Reply};

/// A step that takes fewer cycles is done before the next key is looked at, so that key is the debugger's.
const QUICK_STEP: u64 = 20_000_000;
/// With more keys than this waiting at the prompt, they are a paste, which is taken at full speed.
const MANY_KEYS: usize = 40;

pub(crate) struct App<'f> {
    pub(super) debugger: Debugger,
    pub(super) files: &'f mut dyn Files,
    pub(super) keys: Keys,
    pub(super) pace: Pace,
    pub(super) console: Console,
    pub(super) dialog: Option<Dialog>,
    pub(super) paused: bool,
    pub(super) shows_panes: bool,
    /// The latest news, until the next key.
    pub(super) message: String,
    /// The program as it was last loaded or saved, or else at the first key, since a disk may load one.
    pub(super) kept_program: Option<Program>,
    /// The file to offer for it.
    pub(super) program_path: PathBuf,
    pub(super) has_quit: bool,
}

impl<'f> App<'f> {
    pub fn new(
        debugger: Debugger,
        program_path: Option<PathBuf>,
        files: &'f mut dyn Files,
    ) -> Self {
        let is_loaded = debugger.is_at_prompt() && !debugger.program().lines().is_empty();
        Self {
            keys: Keys::default(),
            pace: Pace::default(),
            console: Console::default(),
            dialog: None,
            paused: false,
            shows_panes: false,
            message: if is_loaded {
                "Type RUN, or LIST.".into()
            } else {
                String::new()
            },
            program_path: program_path.unwrap_or_else(|| "program.bas".into()),
            has_quit: false,
            kept_program: None,
            debugger,
            files,
        }
    }

    pub fn into_debugger(self) -> Debugger {
        self.debugger
    }

    pub(super) fn is_running(&self) -> bool {
        !self.paused && self.dialog.is_none()
    }

    /// Whether the machine should run as fast as it can. Waiting for a key faster gains nothing.
    pub(super) fn is_hurrying(&self) -> bool {
        let machine = self.debugger.machine();
        let is_pasting = machine.keys_pending() > MANY_KEYS && self.debugger.is_at_prompt();
        let is_wanted =
            self.pace.full_speed || is_pasting || self.debugger.goal() != Goal::Continue;
        self.is_running() && is_wanted && !machine.is_waiting_for_key()
    }

    /// Runs the machine for the time that has passed, or for one slice if it is hurrying.
    pub(super) fn tick(&mut self, elapsed: Duration) {
        if self.is_running() {
            let before = self.debugger.machine().cycles();
            self.run_for(self.pace.cycles_due(elapsed, self.is_hurrying()));
            self.pace
                .measure(self.debugger.machine().cycles() - before, elapsed);
        }
    }

    fn run_for(&mut self, cycles: u64) {
        self.keys.deliver(&mut self.debugger);
        let until = self.debugger.machine().cycles() + cycles;
        while let Some(event) = self.debugger.advance(until) {
            match event {
                Event::WaitingForKey if self.debugger.machine().is_waiting_for_key() => break,
                Event::WaitingForKey => continue,
                Event::Stuck(_) if self.debugger.goal() == Goal::Continue => {
                    let hint = self.debugger.headline(&event);
                    self.report(Ok(format!("{hint} RESET returns to BASIC.")));
                    break;
                }
                Event::Prompt(_) if self.debugger.goal() == Goal::Continue => continue,
                _ => self.pause(),
            }
            self.console.say(&self.debugger.headline(&event));
            break;
        }
        let kept_up = self.files.keep_up(&mut self.debugger);
        self.report(kept_up.map(|()| String::new()));
    }

    fn pause(&mut self) {
        (self.paused, self.shows_panes) = (true, true);
    }

    pub(super) fn run_on(&mut self) {
        self.debugger.aim(Goal::Continue);
        self.paused = false;
    }

    /// Shows what came of something, unless that is nothing.
    pub(super) fn report(&mut self, outcome: anyhow::Result<String>) {
        let text = outcome.unwrap_or_else(|error| format!("Error: {error:#}"));
        if !text.is_empty() {
            self.console.say(&text);
            self.message = text;
        }
    }

    pub(super) fn handle(&mut self, event: TerminalEvent) {
        self.kept_program
            .get_or_insert_with(|| self.debugger.program());
        match event {
            TerminalEvent::Key(key) if key.kind != KeyEventKind::Release => self.press(key),
            TerminalEvent::Paste(text) => self.paste(&text),
            _ => {}
        }
    }

    fn press(&mut self, key: KeyEvent) {
        self.message.clear();
        if let Some(dialog) = self.dialog.take()
            && self.answer(dialog, key)
        {
            return;
        }
        if let Some(function) = keys::function(key) {
            self.perform(function);
        } else if !self.paused {
            let pressed = self.keys.press(key, &mut self.debugger);
            self.report(pressed);
        } else if let Some(line) = self.console.press(key) {
            self.command(&line);
        }
    }

    fn paste(&mut self, text: &str) {
        match &mut self.dialog {
            Some(Dialog::Name { editor, .. }) => editor.insert(text),
            Some(Dialog::Pager { .. }) | None if self.paused => {
                for line in self.console.paste(text) {
                    self.command(&line);
                }
            }
            Some(_) => self.report(Ok("Nothing was pasted: a question is open.".into())),
            None => {
                let pasted = keys::paste(text, &mut self.debugger);
                self.report(pasted);
            }
        }
    }

    fn perform(&mut self, function: Function) {
        match function {
            Function::Programs => self.dialog = Some(Dialog::Menu { selected: 0 }),
            Function::SaveProgram => self.ask_name(Saving::Program(None)),
            Function::SaveMachine => self.ask_name(Saving::Machine),
            Function::Pause if self.paused => self.run_on(),
            Function::Pause => self.pause(),
            Function::Speed => self.pace.full_speed ^= true,
            Function::Back => self.command("back"),
            Function::Step if self.debugger.level() == Level::Instruction => self.command("stepi"),
            Function::Step => self.command("step"),
            Function::Debugger if self.shows_panes && self.paused => {
                self.shows_panes = false;
                self.run_on();
            }
            Function::Debugger => self.pause(),
            Function::Quit => self.ask_before(Deed::Quit),
            Function::Reset => {
                self.keys.reset(&mut self.debugger);
                self.run_on();
            }
        }
    }

    fn command(&mut self, line: &str) {
        self.pause();
        self.console.say(&format!("> {line}"));
        let command = line.parse::<Command>();
        self.console
            .repeat_on_empty_line(command.as_ref().is_ok_and(Command::repeats).then_some(line));
        let reply =
            command.and_then(|command| Ok((self.debugger.execute(&command)?, command.repeats())));
        match reply {
            // The panes show where a step back has led.
            Ok((Reply::Text(_), true)) => {}
            Ok((Reply::Text(text), false)) => self.dialog = self.console.show(&text),
            Ok((Reply::Resumed, _)) => {
                self.paused = false;
                self.run_for(if self.debugger.goal() == Goal::Continue {
                    0
                } else {
                    QUICK_STEP
                });
            }
            Ok((Reply::Save(path), _)) => self.save_as(Saving::Machine, path),
            Ok((Reply::Quit, _)) => self.ask_before(Deed::Quit),
            Err(error) => self.report(Err(error)),
        }
    }
}
