//! A file's name being chosen: typed, or picked from the folder that has been typed so far.

use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, PathBuf, is_separator};

use itertools::Itertools;
use ratatui::crossterm::event::{KeyCode, KeyEvent};
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::editor::Editor;
use super::rows::MORE;
use crate::text::{count, printable};

/// Names that show at once.
const PAGE: usize = 10;

struct Entry {
    /// A folder's ends in a separator.
    name: String,
    path: PathBuf,
}

impl Entry {
    fn is_folder(&self) -> bool {
        self.name.ends_with(MAIN_SEPARATOR)
    }
}

pub(super) struct Picker {
    editor: Editor,
    /// The typed folder that `entries` are of.
    folder: Option<String>,
    /// Folders first, and then by name.
    entries: Vec<Entry>,
    /// Among those that match what is typed.
    selected: Option<usize>,
}

impl Picker {
    pub fn new(editor: Editor) -> Self {
        let mut picker = Self {
            editor,
            folder: None,
            entries: Vec::new(),
            selected: None,
        };
        picker.refresh();
        picker
    }

    /// What is typed, as a folder and the start of a name in it.
    fn typed(&self) -> (&str, &str) {
        let text = self.editor.text().trim_start();
        text.split_at(text.rfind(is_separator).map_or(0, |at| at + 1))
    }

    fn refresh(&mut self) {
        self.selected = None;
        let folder = self.typed().0.to_owned();
        if self.folder.as_ref() == Some(&folder) {
            return;
        }
        let path = path_of(&folder);
        let listed = path.join(".").read_dir().into_iter().flatten().flatten();
        let names = listed.map(|entry| entry.file_name()).chain(["..".into()]);
        let entries = names.map(|name| {
            let (path, mut name) = (path.join(&name), name.to_string_lossy().into_owned());
            name.extend(path.is_dir().then_some(MAIN_SEPARATOR));
            Entry { name, path }
        });
        self.entries = entries
            .sorted_by_cached_key(|entry| (!entry.is_folder(), entry.name.to_lowercase()))
            .collect();
        self.folder = Some(folder);
    }

    fn matches(&self) -> Vec<&Entry> {
        let start = if self.editor.is_offer() {
            ""
        } else {
            self.typed().1
        }
        .to_lowercase();
        let is_hidden =
            |name: &str| start.is_empty() && name.starts_with('.') && !name.starts_with("..");
        let fits = |entry: &&Entry| {
            entry.name.to_lowercase().starts_with(&start) && !is_hidden(&entry.name)
        };
        self.entries.iter().filter(fits).collect()
    }

    pub fn paste(&mut self, text: &str) {
        self.editor.insert(text);
        self.refresh();
    }

    /// Returns the file that the key chooses, if it does.
    pub fn press(&mut self, key: KeyEvent) -> Option<PathBuf> {
        let matches = self.matches();
        let (last, text) = (matches.len().checked_sub(1), self.editor.text().trim());
        let down = |rows| last.min(Some(self.selected.map_or(rows - 1, |at| at + rows)));
        let picked = self.selected.map(|at| matches[at]);
        match (key.code, picked) {
            (KeyCode::Down, _) => self.selected = down(1),
            (KeyCode::PageDown, _) => self.selected = down(PAGE),
            (KeyCode::Up, _) => self.selected = self.selected.and_then(|at| at.checked_sub(1)),
            (KeyCode::PageUp, _) => self.selected = self.selected.map(|at| at.saturating_sub(PAGE)),
            (KeyCode::Enter, Some(entry)) if !entry.is_folder() => return Some(entry.path.clone()),
            (KeyCode::Enter | KeyCode::Tab, Some(entry)) => self.complete(entry.name.clone()),
            (KeyCode::Tab, None) if matches.len() == 1 => self.complete(matches[0].name.clone()),
            (KeyCode::Tab, None) => self.selected = down(1),
            (KeyCode::Enter, None) if text.is_empty() || text.ends_with(is_separator) => {}
            (KeyCode::Enter, None) if path_of(text).is_dir() => self.paste(MAIN_SEPARATOR_STR),
            (KeyCode::Enter, None) => return Some(path_of(text)),
            _ => {
                self.editor.press(key);
                self.refresh();
            }
        }
        None
    }

    fn complete(&mut self, name: String) {
        self.editor = Editor::with(&(self.typed().0.to_owned() + &name));
        self.refresh();
    }

    /// The line being typed, and a page of names. There are always as many rows, so that the first holds still.
    pub fn rows(&self, width: u16) -> Vec<Line<'static>> {
        let matches = self.matches();
        let first = self.selected.unwrap_or(0) / PAGE * PAGE;
        let row = |(index, entry): (usize, &&Entry)| {
            let row = Line::raw(format!("      {}", printable(&entry.name)));
            if self.selected == Some(index) {
                row.reversed()
            } else {
                row
            }
        };
        let mut rows = vec![self.editor.line("File: ", width)];
        rows.extend(matches.iter().enumerate().skip(first).take(PAGE).map(row));
        if let more @ 1.. = matches.len().saturating_sub(first + PAGE) {
            rows.push(Line::raw(format!("      {MORE} and {} more", count(more as u64))).dim());
        }
        rows.resize(PAGE + 2, Line::default());
        rows
    }
}

/// As a shell would take it: `~` is the home folder.
fn path_of(text: &str) -> PathBuf {
    let path = PathBuf::from(text);
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    }
}
