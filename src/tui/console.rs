//! The debugger's command line, and the answers above it.

use std::collections::VecDeque;

use ratatui::crossterm::event::{KeyCode, KeyEvent};

use super::dialog::Dialog;
use super::editor::Editor;
use crate::report::text::printable;

const MAX_LINES: usize = 200;
/// A longer answer opens over the panes.
const SHORT_ANSWER: usize = 3;

#[derive(Default)]
pub(super) struct Console {
    pub editor: Editor,
    pub lines: VecDeque<String>,
    /// Earlier commands, the latest first, and how many of them the up arrow has passed.
    commands: VecDeque<String>,
    recalled: usize,
    repeatable: Option<String>,
}

impl Console {
    pub fn say(&mut self, text: &str) {
        self.lines.extend(text.lines().map(printable));
        self.lines
            .drain(..self.lines.len().saturating_sub(MAX_LINES));
    }

    /// Shows an answer, or returns the dialog that does.
    pub fn show(&mut self, text: &str) -> Option<Dialog> {
        self.say(text);
        (text.lines().count() > SHORT_ANSWER).then(|| Dialog::Pager {
            lines: text.lines().map(printable).collect(),
            top: 0,
        })
    }

    pub fn repeat_on_empty_line(&mut self, command: Option<&str>) {
        self.repeatable = command.map(str::to_owned);
    }

    /// Returns the command that the key completes, if it does.
    pub fn press(&mut self, key: KeyEvent) -> Option<String> {
        match key.code {
            KeyCode::Enter => return self.enter(),
            KeyCode::Up => self.recall(self.commands.len().min(self.recalled + 1)),
            KeyCode::Down => self.recall(self.recalled.saturating_sub(1)),
            _ => self.editor.press(key),
        }
        None
    }

    /// Returns the commands that the text completes.
    pub fn paste(&mut self, text: &str) -> Vec<String> {
        let mut commands = Vec::new();
        for line in text.split_inclusive(['\r', '\n']) {
            self.editor.insert(line);
            if line.ends_with(['\r', '\n']) && !self.editor.text().trim().is_empty() {
                commands.extend(self.enter());
            }
        }
        commands
    }

    fn enter(&mut self) -> Option<String> {
        let line = std::mem::take(&mut self.editor).text();
        self.recalled = 0;
        if line.trim().is_empty() {
            return self.repeatable.clone();
        }
        self.commands.push_front(line.clone());
        self.commands.truncate(MAX_LINES);
        Some(line)
    }

    fn recall(&mut self, recalled: usize) {
        self.recalled = recalled;
        self.editor = Editor::with(
            recalled
                .checked_sub(1)
                .map_or("", |index| &self.commands[index]),
        );
    }
}
