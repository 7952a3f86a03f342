//! The debugger's command line, and the answers above it.

use std::collections::VecDeque;

use ratatui::crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::editor::Editor;
use super::keys::is_control;
use super::rows::wrap;
use crate::text::printable;

const MAX_LINES: usize = 200;

#[derive(Default)]
pub(super) struct Console {
    editor: Editor,
    lines: VecDeque<String>,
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

    /// The latest answers, and under them the line being typed if it `takes_keys`.
    pub fn rows(&self, room: Rect, takes_keys: bool) -> Vec<Line<'static>> {
        let height = usize::from(room.height.saturating_sub(1));
        let latest = self
            .lines
            .iter()
            .skip(self.lines.len().saturating_sub(height));
        let mut rows: Vec<_> = latest.flat_map(|line| wrap(line, room.width)).collect();
        rows.drain(..rows.len().saturating_sub(height));
        rows.push(if takes_keys {
            self.editor.line("> ", room.width)
        } else {
            Line::raw("Running: keys go to the Apple.").dim()
        });
        rows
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
            _ if is_control(key, 'c') => self.recall(0),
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
        let line = std::mem::take(&mut self.editor).text().to_owned();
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
