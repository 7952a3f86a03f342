//! Loading and saving, with the questions that keep work from being lost.

use std::path::{Path, PathBuf};

use super::app::App;
use super::dialog::Dialog;
use super::editor::Editor;
use crate::applesoft::Program;
use crate::applesoft::address::{PROGRAM_END, PROGRAM_START};
use crate::debugger::Debugger;
use crate::machine::Machine;

/// The host's files.
pub(crate) trait Files {
    /// Called as the machine runs, to keep disk images and recordings up to date.
    fn keep_up(&mut self, debugger: &mut Debugger) -> anyhow::Result<()>;
    fn read_program(&mut self, path: &Path) -> anyhow::Result<Program>;
    fn write(&mut self, path: &Path, contents: &[u8]) -> anyhow::Result<()>;
    fn save_machine(&mut self, path: &Path, debugger: &Debugger) -> anyhow::Result<()>;
}

/// Something that would lose the program in memory.
#[derive(Clone)]
pub(super) enum Deed {
    Quit,
    Load(Program, PathBuf),
}

#[derive(Clone)]
pub(super) enum Saving {
    /// With what to do once it is safe.
    Program(Option<Deed>),
    Machine,
}

/// The program in memory as a file: its listing if that reads back as the same bytes, or else tokenised.
pub(crate) fn program_file(machine: &Machine) -> Vec<u8> {
    let program = Program::in_memory(machine.memory());
    let (listing, image) = (program.to_string().into_bytes(), program.image());
    let [start, end] =
        [PROGRAM_START, PROGRAM_END].map(|pointer| usize::from(machine.peek_word(pointer)));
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

impl App<'_> {
    /// Whether the program has changed since it was loaded or saved.
    pub(super) fn has_unsaved_changes(&self) -> bool {
        let program = self.debugger.program();
        !program.lines().is_empty()
            && self
                .kept_program
                .as_ref()
                .is_some_and(|kept| *kept != program)
    }

    /// Whether ending now would lose changes that the user was never asked about.
    pub fn would_lose_changes(&self) -> bool {
        !self.has_quit && self.has_unsaved_changes()
    }

    pub(super) fn ask_before(&mut self, deed: Deed) {
        if self.has_unsaved_changes() {
            self.dialog = Some(Dialog::Unsaved(deed))
        } else {
            self.carry_out(deed)
        }
    }

    pub(super) fn carry_out(&mut self, deed: Deed) {
        let Deed::Load(program, path) = deed else {
            return self.has_quit = true;
        };
        let loaded = self.debugger.load(&program).map(|()| {
            (self.kept_program, self.program_path) = (Some(self.debugger.program()), path);
            format!("Loaded {}. Type RUN, or LIST.", self.program_path.display())
        });
        self.run_on();
        self.report(loaded.map_err(Into::into));
    }

    pub(super) fn open(&mut self, path: PathBuf) {
        match self.files.read_program(&path) {
            Ok(program) => self.ask_before(Deed::Load(program, path)),
            Err(error) => self.ask_again(None, &path, &error),
        }
    }

    pub(super) fn ask_name(&mut self, saving: Saving) {
        let path = match saving {
            Saving::Program(_) if self.debugger.program().lines().is_empty() => {
                return self.report(Ok("There is no program to save.".into()));
            }
            Saving::Program(_) => self.program_path.clone(),
            Saving::Machine => self.program_path.with_extension("xval"),
        };
        let editor = Editor::with(&path.to_string_lossy());
        self.dialog = Some(Dialog::Name {
            saving: Some(saving),
            editor,
            problem: String::new(),
        });
    }

    fn ask_again(&mut self, saving: Option<Saving>, path: &Path, error: &anyhow::Error) {
        self.dialog = Some(Dialog::Name {
            saving,
            editor: Editor::with(&path.to_string_lossy()),
            problem: format!("{error:#}"),
        });
    }

    pub(super) fn save_as(&mut self, saving: Saving, path: PathBuf) {
        if path.is_file() {
            self.dialog = Some(Dialog::Replace { saving, path })
        } else {
            self.save(saving, path)
        }
    }

    pub(super) fn save(&mut self, saving: Saving, path: PathBuf) {
        let (what, written) = match saving {
            Saving::Program(_) => {
                let file = program_file(self.debugger.machine());
                let what = if file.contains(&0) {
                    "the program, tokenised since no listing would hold it whole,"
                } else {
                    "the program"
                };
                (what, self.files.write(&path, &file))
            }
            Saving::Machine => (
                "the machine",
                self.files.save_machine(&path, &self.debugger),
            ),
        };
        if let Err(error) = written {
            return self.ask_again(Some(saving), &path, &error);
        }
        self.kept_program = Some(self.debugger.program());
        self.report(Ok(format!("Saved {what} as {}.", path.display())));
        if let Saving::Program(deed) = saving {
            self.program_path = path;
            deed.into_iter().for_each(|deed| self.carry_out(deed));
        }
    }
}
