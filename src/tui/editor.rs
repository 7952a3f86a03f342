//! One line of text being typed.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

const MAX_LENGTH: usize = 4096;

#[derive(Clone, Debug, Default)]
pub(super) struct Editor {
    characters: Vec<char>,
    cursor: usize,
}

impl Editor {
    pub fn with(text: &str) -> Self {
        let mut editor = Self::default();
        editor.insert(text);
        editor
    }

    pub fn text(&self) -> String {
        self.characters.iter().collect()
    }

    pub fn insert(&mut self, text: &str) {
        for character in text
            .chars()
            .filter(|c| !c.is_control())
            .take(MAX_LENGTH - self.characters.len())
        {
            self.characters.insert(self.cursor, character);
            self.cursor += 1;
        }
    }

    pub fn press(&mut self, key: KeyEvent) {
        let length = self.characters.len();
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('u' | 'c'), true) => *self = Self::default(),
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => self.cursor = 0,
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => self.cursor = length,
            (KeyCode::Left, _) => self.cursor = self.cursor.saturating_sub(1),
            (KeyCode::Right, _) => self.cursor = length.min(self.cursor + 1),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) if self.cursor > 0 => {
                self.cursor -= 1;
                self.characters.remove(self.cursor);
            }
            (KeyCode::Delete, _) if self.cursor < length => _ = self.characters.remove(self.cursor),
            (KeyCode::Char(character), false) => self.insert(&character.to_string()),
            _ => {}
        }
    }

    /// The text after `prompt`, scrolled so that the cursor shows within `width`.
    pub fn line(&self, prompt: &'static str, width: u16) -> Line<'static> {
        let first = self
            .cursor
            .saturating_sub(usize::from(width).saturating_sub(prompt.len() + 1));
        let mut after = self.characters[self.cursor..].iter();
        Line::from(vec![
            prompt.bold(),
            Span::raw(String::from_iter(&self.characters[first..self.cursor])),
            after.next().unwrap_or(&' ').to_string().reversed(),
            Span::raw(String::from_iter(after)),
        ])
    }
}
