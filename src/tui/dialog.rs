//! Questions and long answers, which open over the screen and hold the machine still.

use std::path::PathBuf;

use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Constraint;
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Padding, Paragraph};

use super::app::App;
use super::editor::Editor;
use super::storage::{Deed, Saving};
use crate::harness::study::Listing;
use crate::report::text::printable;
use crate::stats::Model;

const WIDTH: u16 = 66;
const PAGE: usize = 18;
type Bundled = (&'static str, fn() -> Listing);
const MENU: [Bundled; 3] = [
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

pub(super) enum Dialog {
    /// The bundled programs, and after them a file.
    Menu {
        selected: usize,
    },
    /// A file's name: to save to, or with no `saving` to open. `problem` is why the last try failed.
    Name {
        saving: Option<Saving>,
        editor: Editor,
        problem: String,
    },
    Replace {
        saving: Saving,
        path: PathBuf,
    },
    Unsaved(Deed),
    Pager {
        lines: Vec<String>,
        top: usize,
    },
}

impl App<'_> {
    /// Gives a dialog a key, and puts it back if it stays open. Returns whether it used the key up.
    pub(super) fn answer(&mut self, dialog: Dialog, key: KeyEvent) -> bool {
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        match (dialog, key.code) {
            (_, KeyCode::Esc) => {}
            (_, KeyCode::Char('c')) if is_control => {}
            (Dialog::Pager { lines, top }, code) => {
                let top = match code {
                    KeyCode::Up => top.saturating_sub(1),
                    KeyCode::Down => top + 1,
                    KeyCode::PageUp => top.saturating_sub(PAGE),
                    KeyCode::PageDown => top + PAGE,
                    // Any other key starts the next command.
                    _ => return code == KeyCode::Enter,
                };
                self.dialog = Some(Dialog::Pager {
                    top: top.min(lines.len().saturating_sub(PAGE)),
                    lines,
                });
            }
            (Dialog::Menu { selected }, KeyCode::Up) => {
                self.dialog = Some(Dialog::Menu {
                    selected: selected.saturating_sub(1),
                })
            }
            (Dialog::Menu { selected }, KeyCode::Down) => {
                self.dialog = Some(Dialog::Menu {
                    selected: MENU.len().min(selected + 1),
                })
            }
            (Dialog::Menu { selected }, KeyCode::Enter) => self.choose(selected),
            (Dialog::Menu { .. }, KeyCode::Char(digit @ '1'..='4')) => {
                self.choose(digit as usize - '1' as usize)
            }
            (Dialog::Name { saving, editor, .. }, KeyCode::Enter)
                if !editor.text().trim().is_empty() =>
            {
                let path = PathBuf::from(editor.text().trim());
                match saving {
                    Some(saving) => self.save_as(saving, path),
                    None => self.open(path),
                }
            }
            (
                Dialog::Name {
                    saving,
                    mut editor,
                    problem,
                },
                _,
            ) => {
                editor.press(key);
                self.dialog = Some(Dialog::Name {
                    saving,
                    editor,
                    problem,
                });
            }
            (Dialog::Replace { saving, path }, KeyCode::Char('y' | 'Y')) => self.save(saving, path),
            (Dialog::Replace { saving, .. }, KeyCode::Char('n' | 'N')) => self.ask_name(saving),
            (Dialog::Unsaved(deed), KeyCode::Char('y' | 'Y')) => {
                self.ask_name(Saving::Program(Some(deed)))
            }
            (Dialog::Unsaved(deed), KeyCode::Char('n' | 'N')) => self.carry_out(deed),
            (dialog, _) => self.dialog = Some(dialog),
        }
        true
    }

    fn choose(&mut self, index: usize) {
        match MENU.get(index).map(|(_, listing)| listing()) {
            Some(listing) => self.ask_before(Deed::Load(listing.program, listing.name.into())),
            None => {
                self.dialog = Some(Dialog::Name {
                    saving: None,
                    editor: Editor::default(),
                    problem: String::new(),
                })
            }
        }
    }
}

impl Dialog {
    pub fn draw(&self, frame: &mut Frame) {
        let screen = frame.area();
        let mut width = WIDTH;
        let (title, keys, lines): (_, _, Vec<Line>) = match self {
            Self::Menu { selected } => {
                let names = MENU.iter().map(|(name, _)| *name).chain(["A file..."]);
                let row = |(index, name)| {
                    let row = Line::raw(format!("{}  {name}", index + 1));
                    if index == *selected {
                        row.reversed()
                    } else {
                        row
                    }
                };
                (
                    "Programs",
                    "Enter loads, Esc cancels",
                    names.enumerate().map(row).collect(),
                )
            }
            Self::Name {
                saving,
                editor,
                problem,
            } => {
                let title = match saving {
                    Some(Saving::Program(_)) => "Save the program",
                    Some(Saving::Machine) => "Save the whole machine",
                    None => "Load a program",
                };
                let mut lines = vec![editor.line("File: ", WIDTH - 4)];
                lines.extend(
                    problem
                        .lines()
                        .take(PAGE / 2)
                        .flat_map(|line| super::draw::wrap(&printable(line), WIDTH - 4)),
                );
                (title, "Enter accepts, Esc cancels", lines)
            }
            Self::Replace { path, .. } => {
                let question = format!(
                    "{} exists. Replace it?",
                    printable(&path.display().to_string())
                );
                (
                    "Replace",
                    "Y replaces, N renames, Esc cancels",
                    super::draw::wrap(&question, WIDTH - 4),
                )
            }
            Self::Unsaved(_) => {
                let question = Line::raw("The program has unsaved changes. Save them first?");
                (
                    "Unsaved changes",
                    "Y saves, N discards, Esc cancels",
                    vec![question],
                )
            }
            Self::Pager { lines, top } => {
                let shown = lines[*top..].iter().take(usize::from(screen.height - 2));
                let shown: Vec<_> = shown
                    .flat_map(|line| super::draw::wrap(line, screen.width - 2))
                    .collect();
                width = screen.width;
                ("Answer", "Arrows scroll, Esc closes", shown)
            }
        };
        let block = Block::bordered()
            .title(format!(" {title} ").bold())
            .title_bottom(Line::raw(format!(" {keys} ")).right_aligned());
        let block = if width == WIDTH {
            block.padding(Padding::horizontal(1))
        } else {
            block
        };
        let area = screen.centered(
            Constraint::Length(width),
            Constraint::Length(lines.len() as u16 + 2),
        );
        frame.render_widget(Clear, area);
        frame.render_widget(Paragraph::new(lines).block(block), area);
    }
}
