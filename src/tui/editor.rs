//! One line of text being typed.

use ratatui::crossterm::event::{Event, KeyEvent};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

use super::rows::MORE;

const MAX_LENGTH: usize = 4096;

#[derive(Clone, Debug, Default)]
pub(super) struct Editor {
    input: Input,
    /// The text is only an offer, which typing replaces and any other edit accepts.
    is_offer: bool,
}

impl Editor {
    pub fn with(text: &str) -> Self {
        let mut editor = Self::default();
        editor.insert(text);
        editor
    }

    pub fn offering(text: &str) -> Self {
        Self {
            is_offer: true,
            ..Self::with(text)
        }
    }

    pub fn text(&self) -> &str {
        self.input.value()
    }

    pub fn is_offer(&self) -> bool {
        self.is_offer
    }

    pub fn insert(&mut self, text: &str) {
        let characters = text.chars().filter(|character| !character.is_control());
        characters.for_each(|character| self.edit(InputRequest::InsertChar(character)));
    }

    pub fn press(&mut self, key: KeyEvent) {
        match to_input_request(&Event::Key(key)) {
            Some(InputRequest::InsertChar(character)) => self.insert(&character.to_string()),
            Some(request) => self.edit(request),
            None => {}
        }
    }

    fn edit(&mut self, request: InputRequest) {
        let inserts = matches!(request, InputRequest::InsertChar(_));
        if std::mem::take(&mut self.is_offer) && inserts {
            self.input.reset();
        }
        if !inserts || self.text().len() < MAX_LENGTH {
            self.input.handle(request);
        }
    }

    /// The text after `prompt`, scrolled so that the cursor shows within `width`.
    pub fn line(&self, prompt: &'static str, width: u16) -> Line<'static> {
        // The cursor and a mark for what is cut off after it take two columns.
        let room = usize::from(width).saturating_sub(prompt.len() + 2);
        let mut characters = self.text().chars();
        let mut before = Span::raw(String::from_iter(
            characters.by_ref().take(self.input.cursor()),
        ));
        if before.width() > room {
            let mut used = 0;
            let fits = |&(_, character): &(usize, char)| {
                used += Span::raw(character.to_string()).width();
                used < room
            };
            let first = before.content.char_indices().rev().take_while(fits).last();
            let kept = first.map_or("", |(at, _)| &before.content[at..]);
            before = Span::raw(format!("{MORE}{kept}"));
        }
        Line::from(vec![
            prompt.bold(),
            if self.is_offer {
                before.reversed()
            } else {
                before
            },
            characters.next().unwrap_or(' ').to_string().reversed(),
            Span::raw(String::from_iter(characters)),
        ])
    }
}
