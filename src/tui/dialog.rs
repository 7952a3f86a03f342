//! Questions and long answers, which open over the screen and hold the machine still.

use std::path::PathBuf;

use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Constraint;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Padding};

use super::keys::{self, Binding, Function, MENU_KEY};
use super::picker::Picker;
use super::rows::{self, wrap};
use crate::applesoft::Program;
use crate::harness::study::Listing;
use crate::stats::Model;
use crate::text::printable;

const WIDTH: u16 = 66;
const PAGE: usize = 18;
/// Lines that are shown of why a file failed.
const PROBLEM_LINES: usize = 9;
type Bundled = (&'static str, fn() -> Listing);
const BUNDLED: [Bundled; 3] = [
    ("The 1986 study, with a linear source", || {
        Listing::replay(Model::Linear)
    }),
    ("The 1986 study, with a threshold source", || {
        Listing::replay(Model::Threshold)
    }),
    (
        "The 2011 comparison of model-selection methods",
        Listing::selection,
    ),
];

/// Something that would lose the program in memory.
#[derive(Clone)]
pub(super) enum Leaving {
    Quit,
    LoadBundled(Program, PathBuf),
    LoadFile(Program, PathBuf),
}

#[derive(Clone)]
pub(super) enum Saving {
    /// With what to do once it is safe.
    Program(Option<Leaving>),
    Machine,
}

/// What a dialog asks to have done.
#[derive(Clone)]
pub(super) enum Action {
    Perform(Function),
    /// The key is not the dialog's, but the Apple's or the command line's.
    PassOn(KeyEvent),
    /// Ask for a file: to save to, or with `None` to open.
    AskName(Option<Saving>),
    Open(PathBuf),
    /// Ask first if the file exists.
    SaveAs(Saving, PathBuf),
    Save(Saving, PathBuf),
    /// Ask first if there are unsaved changes.
    AskToLeave(Leaving),
    Leave(Leaving),
}

pub(super) enum Dialog {
    /// Each item has a key, a name and an action.
    Menu {
        title: &'static str,
        items: Vec<(char, String, Action)>,
        selected: usize,
    },
    /// `problem` is why the last try failed.
    Name {
        saving: Option<Saving>,
        picker: Picker,
        problem: String,
    },
    Question {
        title: &'static str,
        text: String,
        keys: &'static str,
        yes: Action,
        no: Option<Action>,
    },
    Pager {
        lines: Vec<String>,
        top: usize,
    },
}

/// What becomes of a dialog that is given a key.
pub(super) enum Answer {
    StayOpen,
    Close(Option<Action>),
}

impl Dialog {
    pub fn functions(bindings: &[Binding]) -> Self {
        let item = |own: &Binding| {
            let name = format!("{:16}F{}", own.name, own.number);
            (own.letter, name, Action::Perform(own.function))
        };
        Self::Menu {
            title: "Menu",
            items: bindings.iter().map(item).collect(),
            selected: 0,
        }
    }

    pub fn programs() -> Self {
        let bundled = BUNDLED.into_iter().map(|(name, listing)| {
            let listing = listing();
            (
                name,
                Action::AskToLeave(Leaving::LoadBundled(listing.program, listing.name.into())),
            )
        });
        let items = ('1'..).zip(bundled.chain([("A file...", Action::AskName(None))]));
        Self::Menu {
            title: "Programs",
            items: items
                .map(|(key, (name, action))| (key, name.to_owned(), action))
                .collect(),
            selected: 0,
        }
    }

    pub fn replace(saving: Saving, path: PathBuf) -> Self {
        Self::Question {
            title: "Replace",
            text: format!("{} exists. Replace it?", path.display()),
            keys: "Y replaces, N renames, Esc cancels",
            no: Some(Action::AskName(Some(saving.clone()))),
            yes: Action::Save(saving, path),
        }
    }

    pub fn unsaved(leaving: Leaving) -> Self {
        Self::Question {
            title: "Unsaved changes",
            text: "The program has unsaved changes. Save them first?".into(),
            keys: "Y saves, N discards, Esc cancels",
            yes: Action::AskName(Some(Saving::Program(Some(leaving.clone())))),
            no: Some(Action::Leave(leaving)),
        }
    }

    pub fn reload(program: Program, path: PathBuf) -> Self {
        Self::Question {
            title: "The file has changed",
            text: format!(
                "{} has changed, and so has the program here. Reload the file, and lose the edits made here?",
                path.display()
            ),
            keys: "Y reloads, N keeps the edits",
            yes: Action::Leave(Leaving::LoadFile(program, path)),
            no: None,
        }
    }

    pub fn pager(text: &str) -> Self {
        Self::Pager {
            lines: text.lines().map(printable).collect(),
            top: 0,
        }
    }

    pub fn press(&mut self, key: KeyEvent) -> Answer {
        let close = |action: &Action| Answer::Close(Some(action.clone()));
        if key.code == KeyCode::Esc || keys::is_control(key, 'c') {
            return Answer::Close(None);
        }
        match (self, key.code) {
            (Self::Pager { top, .. }, KeyCode::Up) => *top = top.saturating_sub(1),
            (Self::Pager { top, .. }, KeyCode::PageUp) => *top = top.saturating_sub(PAGE),
            (Self::Pager { top, lines }, code @ (KeyCode::Down | KeyCode::PageDown)) => {
                let step = if code == KeyCode::Down { 1 } else { PAGE };
                *top = last_top(lines).min(*top + step);
            }
            (Self::Pager { .. }, KeyCode::Enter) => return Answer::Close(None),
            // Any other key starts the next command.
            (Self::Pager { .. }, _) => return close(&Action::PassOn(key)),
            (Self::Menu { .. }, _) if keys::is_control(key, MENU_KEY) => {
                return close(&Action::PassOn(key));
            }
            (Self::Menu { selected, .. }, KeyCode::Up) => *selected = selected.saturating_sub(1),
            (
                Self::Menu {
                    selected, items, ..
                },
                KeyCode::Down,
            ) => *selected = (items.len() - 1).min(*selected + 1),
            (
                Self::Menu {
                    selected, items, ..
                },
                KeyCode::Enter,
            ) => return close(&items[*selected].2),
            (Self::Menu { items, .. }, KeyCode::Char(pressed)) => {
                if let Some((.., action)) = items
                    .iter()
                    .find(|(own, ..)| own.eq_ignore_ascii_case(&pressed))
                {
                    return close(action);
                }
            }
            (Self::Name { saving, picker, .. }, _) => match (picker.press(key), saving) {
                (Some(path), Some(saving)) => return close(&Action::SaveAs(saving.clone(), path)),
                (Some(path), None) => return close(&Action::Open(path)),
                (None, _) => {}
            },
            (Self::Question { yes, .. }, KeyCode::Char('y' | 'Y')) => return close(yes),
            (Self::Question { no, .. }, KeyCode::Char('n' | 'N')) => {
                return Answer::Close(no.take());
            }
            _ => {}
        }
        Answer::StayOpen
    }

    pub fn draw(&self, frame: &mut Frame) {
        let screen = frame.area();
        let (width, padding) = match self {
            Self::Pager { .. } => (screen.width, 0),
            _ => (WIDTH, 1),
        };
        let room = width - 2 - 2 * padding;
        let (title, keys, lines): (_, _, Vec<Line>) = match self {
            Self::Menu {
                title,
                items,
                selected,
            } => {
                let row = |(index, (key, name, _)): (usize, &(char, String, Action))| {
                    let row = Line::raw(format!("{key}  {name}"));
                    if index == *selected {
                        row.reversed()
                    } else {
                        row
                    }
                };
                (
                    *title,
                    "Enter chooses, Esc cancels",
                    items.iter().enumerate().map(row).collect(),
                )
            }
            Self::Name {
                saving,
                picker,
                problem,
            } => {
                let title = match saving {
                    Some(Saving::Program(_)) => "Save the program",
                    Some(Saving::Machine) => "Save the whole machine",
                    None => "Load a program",
                };
                let problem = problem.lines().take(PROBLEM_LINES);
                let problem = problem
                    .flat_map(|line| wrap(&printable(line), room))
                    .map(Line::yellow);
                let lines = picker.rows(room).into_iter().chain(problem).collect();
                (
                    title,
                    "Arrows pick, Tab completes, Enter accepts, Esc cancels",
                    lines,
                )
            }
            Self::Question {
                title, text, keys, ..
            } => (*title, *keys, wrap(&printable(text), room)),
            Self::Pager { lines, top } => {
                let shown = lines[*top..].iter().take(screen.height.into());
                (
                    "Answer",
                    "Arrows scroll, Esc closes",
                    shown.flat_map(|line| wrap(line, room)).collect(),
                )
            }
        };
        let block = Block::bordered()
            .title(format!(" {title} ").bold())
            .title_bottom(Line::raw(format!(" {keys} ")).right_aligned())
            .padding(Padding::horizontal(padding));
        let area = screen.centered(
            Constraint::Length(width),
            Constraint::Length(lines.len() as u16 + 2),
        );
        frame.render_widget(Clear, area);
        frame.render_widget(&block, area);
        rows::draw(frame, block.inner(area), lines);
    }
}

/// The line from which the rest make a page, even in a narrow window.
fn last_top(lines: &[String]) -> usize {
    let mut rows = 0;
    let overflows = lines.iter().rposition(|line| {
        rows += wrap(line, WIDTH).len();
        rows > PAGE
    });
    overflows.map_or(0, |index| (index + 1).min(lines.len() - 1))
}
