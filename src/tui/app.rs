//! What each key, and the passing of time, does to the machine and its files. It knows no terminal.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use ratatui::crossterm::event::{Event as TerminalEvent, KeyEvent, KeyEventKind};

use super::console::Console;
use super::dialog::{Action, Answer, Dialog, Leaving, Saving};
use super::document::Document;
use super::draw::Scene;
use super::editor::Editor;
use super::keys::{self, Function, MENU_KEY};
use super::picker::Picker;
use crate::applesoft::Program;
use crate::debugger::{Command, Debugger, Event, Level, LiveMachine, Reply};

/// A longer answer opens over the panes.
const SHORT_ANSWER: usize = 3;
/// The time between looks at the program's file.
const FILE_INTERVAL: Duration = Duration::from_millis(200);
/// The file is left alone until typing has paused for this long, so that no key meant for the Apple answers a question.
const LULL: Duration = Duration::from_secs(1);

/// The host's files.
pub(crate) trait Files {
    /// Called as the machine runs, to keep disk images and recordings up to date.
    fn keep_up(&mut self, debugger: &mut Debugger) -> anyhow::Result<()>;
    fn read_program(&mut self, path: &Path) -> anyhow::Result<Program>;
    fn write(&mut self, path: &Path, contents: &[u8]) -> anyhow::Result<()>;
    fn save_machine(&mut self, path: &Path, debugger: &Debugger) -> anyhow::Result<()>;
}

pub(crate) struct App<'f> {
    live: LiveMachine,
    files: &'f mut dyn Files,
    document: Document,
    console: Console,
    dialog: Option<Dialog>,
    shows_panes: bool,
    /// The latest news, until the next key.
    message: String,
    until_file_look: Duration,
    has_quit: bool,
}

impl<'f> App<'f> {
    /// `path` is the file that the program was loaded from, or that the machine was if it `resumes`.
    pub fn new(
        debugger: Debugger,
        path: Option<PathBuf>,
        resumes: bool,
        files: &'f mut dyn Files,
    ) -> Self {
        let program =
            Program::read(&debugger.program_file()).unwrap_or_else(|_| debugger.program());
        let is_loaded = debugger.is_at_prompt() && !program.lines().is_empty();
        Self {
            document: match path {
                Some(path) if resumes => Document::named(path.with_extension("bas")),
                Some(path) => Document::in_file(path, program),
                None => Document::named("program.bas".into()),
            },
            live: LiveMachine::new(debugger),
            files,
            console: Console::default(),
            dialog: None,
            shows_panes: false,
            message: if is_loaded { "Type RUN, or LIST." } else { "" }.into(),
            until_file_look: FILE_INTERVAL,
            has_quit: false,
        }
    }

    pub fn into_debugger(self) -> Debugger {
        self.live.debugger
    }

    /// Whether ending now would lose changes that the user was never asked about.
    pub fn would_lose_changes(&self) -> bool {
        !self.has_quit
            && self
                .document
                .has_unsaved_changes(&self.live.debugger.program())
    }

    pub(super) fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub(super) fn is_running(&self) -> bool {
        !self.live.is_paused() && self.dialog.is_none()
    }

    pub(super) fn is_hurrying(&self) -> bool {
        self.is_running() && self.live.is_hurrying()
    }

    pub(super) fn scene(&self) -> Scene<'_> {
        Scene {
            live: &self.live,
            console: &self.console,
            dialog: self.dialog.as_ref(),
            shows_panes: self.shows_panes,
            message: &self.message,
        }
    }

    /// Lets time pass. Returns whether there may be something new to show.
    pub(super) fn tick(&mut self, elapsed: Duration) -> bool {
        let is_running = self.is_running();
        if is_running {
            let event = self.live.tick(elapsed);
            self.after_running(event);
        }
        self.until_file_look = self.until_file_look.saturating_sub(elapsed);
        let is_due = self.until_file_look.is_zero() && self.dialog.is_none();
        (is_due && self.follow_file()) || is_running
    }

    fn after_running(&mut self, event: Option<Event>) {
        if let Some(event) = event {
            let headline = self.live.debugger.headline(&event);
            if self.live.is_paused() {
                self.shows_panes = true;
                self.console.say(&headline);
            } else {
                self.report(Ok(format!("{headline} RESET (F12) returns to BASIC.")));
            }
        }
        let kept_up = self.files.keep_up(&mut self.live.debugger);
        self.report(kept_up.map(|()| String::new()));
    }

    /// Reloads the program if its file has changed. Returns whether it has.
    fn follow_file(&mut self) -> bool {
        self.until_file_look = FILE_INTERVAL;
        // RESET would lose what a program has yet to write to its disk.
        let (debugger, machine) = (&self.live.debugger, self.live.debugger.machine());
        let is_idle = debugger.is_at_prompt() && machine.is_waiting_for_key();
        if machine.disk(0).is_some() && !is_idle || !self.document.take_file_change() {
            return false;
        }
        let path = self.document.path().to_owned();
        match self.files.read_program(&path) {
            Err(error) => self.report(Err(error.context("the file was not reloaded"))),
            Ok(program) if self.document.is_as_before(&program) => {}
            Ok(program) if self.document.has_left_file(&self.live.debugger.program()) => {
                self.dialog = Some(Dialog::reload(program, path));
            }
            Ok(program) => self.act(Action::Leave(Leaving::LoadFile(program, path))),
        }
        true
    }

    /// Shows what came of something, unless that is nothing.
    fn report(&mut self, outcome: anyhow::Result<String>) {
        let text = outcome.unwrap_or_else(|error| format!("Error: {error:#}"));
        if !text.is_empty() {
            self.console.say(&text);
            self.message = text;
        }
    }

    pub(super) fn handle(&mut self, event: TerminalEvent) {
        self.document.keep_first(|| self.live.debugger.program());
        match event {
            TerminalEvent::Key(key) if key.kind != KeyEventKind::Release => {
                self.press(keys::without_alt_gr(key))
            }
            TerminalEvent::Paste(text) => self.paste(&text),
            _ => return,
        }
        self.until_file_look = LULL;
    }

    fn press(&mut self, key: KeyEvent) {
        self.message.clear();
        let is_in_menu = matches!(self.dialog, Some(Dialog::Menu { .. }));
        match self.dialog.as_mut().map(|dialog| dialog.press(key)) {
            Some(Answer::StayOpen) if is_in_menu && keys::function(key, &self.live).is_some() => {
                self.dialog = None;
                self.act(Action::PassOn(key));
            }
            Some(Answer::StayOpen) => {}
            Some(Answer::Close(action)) => {
                self.dialog = None;
                action.into_iter().for_each(|action| self.act(action));
            }
            None if keys::is_control(key, MENU_KEY) => {
                self.dialog = Some(Dialog::functions(&keys::bindings(&self.live)))
            }
            None => self.act(Action::PassOn(key)),
        }
    }

    fn paste(&mut self, text: &str) {
        match &mut self.dialog {
            Some(Dialog::Name { picker, .. }) => picker.paste(text),
            Some(Dialog::Pager { .. }) | None if self.live.is_paused() => {
                for line in self.console.paste(text) {
                    self.command(&line);
                }
            }
            Some(_) => self.report(Ok("Nothing was pasted: a question is open.".into())),
            None => {
                let pasted = self.live.paste(text).context("nothing was pasted");
                self.report(pasted.map(|()| String::new()));
            }
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Perform(function) => self.perform(function),
            Action::PassOn(key) => {
                if let Some(function) = keys::function(key, &self.live) {
                    self.perform(function);
                } else if !self.live.is_paused() {
                    let pressed = keys::press(key, &mut self.live);
                    self.report(pressed.map_err(Into::into));
                } else if let Some(line) = self.console.press(key) {
                    self.command(&line);
                }
            }
            Action::AskName(saving) => self.ask_name(saving),
            Action::Open(path) => match self.files.read_program(&path) {
                Ok(program) => self.act(Action::AskToLeave(Leaving::LoadFile(program, path))),
                Err(error) => self.ask_again(None, &path, &error),
            },
            Action::SaveAs(saving, path) if path.is_file() => {
                self.dialog = Some(Dialog::replace(saving, path))
            }
            Action::SaveAs(saving, path) | Action::Save(saving, path) => self.save(saving, path),
            Action::AskToLeave(leaving) if self.would_lose_changes() => {
                self.dialog = Some(Dialog::unsaved(leaving))
            }
            Action::AskToLeave(leaving) | Action::Leave(leaving) => self.leave(leaving),
        }
    }

    fn perform(&mut self, function: Function) {
        let is_paused = self.live.is_paused();
        match function {
            Function::Programs => self.dialog = Some(Dialog::programs()),
            Function::SaveProgram => self.ask_name(Some(Saving::Program(None))),
            Function::SaveMachine => self.ask_name(Some(Saving::Machine)),
            Function::Pause | Function::Debugger if is_paused => {
                self.shows_panes = function == Function::Pause;
                self.live.run_on();
            }
            Function::Pause | Function::Debugger => self.pause(),
            Function::Speed => self.live.full_speed ^= true,
            Function::Back => self.command("back"),
            Function::Step if self.live.debugger.level() == Level::Instruction => {
                self.command("stepi")
            }
            Function::Step => self.command("step"),
            Function::Quit => self.act(Action::AskToLeave(Leaving::Quit)),
            Function::Reset => self.live.reset(),
        }
    }

    fn pause(&mut self) {
        self.live.pause();
        self.shows_panes = true;
    }

    fn command(&mut self, line: &str) {
        self.pause();
        self.console.say(&format!("> {line}"));
        let command = line.parse::<Command>();
        let repeats = command.as_ref().is_ok_and(Command::repeats);
        self.console.repeat_on_empty_line(repeats.then_some(line));
        match command.and_then(|command| self.live.execute(&command)) {
            // The panes show where a step back has led.
            Ok((Reply::Text(_), _)) if repeats => {}
            Ok((Reply::Text(text), _)) => {
                self.console.say(&text);
                self.dialog = (text.lines().count() > SHORT_ANSWER).then(|| Dialog::pager(&text));
            }
            Ok((Reply::Resumed, event)) => self.after_running(event),
            Ok((Reply::Save(path), _)) => self.act(Action::SaveAs(Saving::Machine, path)),
            Ok((Reply::Quit, _)) => self.perform(Function::Quit),
            Err(error) => self.report(Err(error.into())),
        }
    }

    fn leave(&mut self, leaving: Leaving) {
        let is_file = matches!(leaving, Leaving::LoadFile(..));
        let (Leaving::LoadBundled(program, path) | Leaving::LoadFile(program, path)) = leaving
        else {
            return self.has_quit = true;
        };
        let loaded = self.live.debugger.load(&program).map(|()| {
            let news = format!("Loaded {}. Type RUN, or LIST.", path.display());
            self.document = if is_file {
                Document::in_file(path, program)
            } else {
                Document::named(path)
            };
            self.document.keep(self.live.debugger.program());
            news
        });
        self.live.run_on();
        self.report(loaded.map_err(Into::into));
    }

    fn ask_name(&mut self, saving: Option<Saving>) {
        let path = self.document.path();
        let editor = match saving {
            None => Editor::default(),
            Some(Saving::Program(_)) if self.live.debugger.program().lines().is_empty() => {
                return self.report(Ok("There is no program to save.".into()));
            }
            Some(Saving::Program(_)) => Editor::offering(&path.to_string_lossy()),
            Some(Saving::Machine) => {
                Editor::offering(&path.with_extension("xval").to_string_lossy())
            }
        };
        self.dialog = Some(Dialog::Name {
            saving,
            picker: Picker::new(editor),
            problem: String::new(),
        });
    }

    fn ask_again(&mut self, saving: Option<Saving>, path: &Path, error: &anyhow::Error) {
        let picker = Picker::new(Editor::offering(&path.to_string_lossy()));
        self.dialog = Some(Dialog::Name {
            saving,
            picker,
            problem: format!("{error:#}"),
        });
    }

    fn save(&mut self, saving: Saving, path: PathBuf) {
        let debugger = &self.live.debugger;
        let file = debugger.program_file();
        let (what, written) = match saving {
            Saving::Machine => ("the machine", self.files.save_machine(&path, debugger)),
            Saving::Program(_) if file.contains(&0) => (
                "the program, tokenised since no listing would hold it whole,",
                self.files.write(&path, &file),
            ),
            Saving::Program(_) => ("the program", self.files.write(&path, &file)),
        };
        if let Err(error) = written {
            return self.ask_again(Some(saving), &path, &error);
        }
        self.report(Ok(format!("Saved {what} as {}.", path.display())));
        let program = self.live.debugger.program();
        match saving {
            Saving::Machine => self.document.keep(program),
            Saving::Program(leaving) => {
                self.document = Document::in_file(path, Program::read(&file).unwrap_or(program));
                leaving.into_iter().for_each(|leaving| self.leave(leaving));
            }
        }
    }
}
