//! Routines and tables, each under its header.
//!
//! ```text
//! ; ---- name, other_label (CUSTOMARY NAME, $ADDRESS)
//! ; What it does.
//! ; In:    the registers and cells that it expects
//! ; Out:   its results
//! ; Uses:  the registers that it or its callees change, and the other cells that it writes
//! ; Keeps: the registers that it changes but puts back
//! ```

use std::ops::Range;

use crate::source::Source;

const TITLE: &str = "; ---- ";
/// How the lines of each field begin, in their order.
pub const FIELDS: [&str; 4] = ["; In:    ", "; Out:   ", "; Uses:  ", "; Keeps: "];
const CONTINUATION: &str = ";        ";

pub struct Routine {
    pub name: String,
    /// Its lines, from the title to the next routine, piece or file.
    pub lines: Range<usize>,
    /// The whole header.
    pub header: String,
    pub has_purpose: bool,
    /// Each field's place in [`FIELDS`] and its text, as they come. Stray text has no place.
    pub fields: Vec<(Option<usize>, String)>,
}

impl Routine {
    pub fn all(source: &Source) -> Vec<Self> {
        let mut routines = Vec::new();
        for piece in &source.pieces {
            let is_title = |&line: &usize| source.lines[line].text.starts_with(TITLE);
            let mut titles = piece.lines.clone().filter(is_title).peekable();
            while let Some(start) = titles.next() {
                let end = titles.peek().copied().unwrap_or(piece.lines.end);
                routines.push(Self::read(source, start..end));
            }
        }
        routines
    }

    fn read(source: &Source, lines: Range<usize>) -> Self {
        let texts = source.lines[lines.clone()]
            .iter()
            .map(|line| &line.text[..]);
        let header: Vec<_> = texts.take_while(|text| text.starts_with(';')).collect();
        let field_of = |text: &str| FIELDS.iter().position(|start| text.starts_with(start));
        let purpose = header[1..]
            .iter()
            .take_while(|text| field_of(text).is_none())
            .count();
        let mut fields: Vec<(_, String)> = Vec::new();
        for text in &header[1 + purpose..] {
            let rest = text.get(CONTINUATION.len()..).unwrap_or_default();
            match fields.last_mut() {
                Some((_, field)) if text.starts_with(CONTINUATION) => *field += &format!(" {rest}"),
                _ => fields.push((field_of(text), rest.to_owned())),
            }
        }
        let name = header[0][TITLE.len()..].split([' ', ',']).next();
        Self {
            name: name.unwrap_or_default().to_owned(),
            lines,
            header: header.join("\n"),
            has_purpose: purpose > 0,
            fields,
        }
    }

    /// The text of the field `In`, `Out`, `Uses` or `Keeps`, which is empty if it is missing.
    pub fn field(&self, name: &str) -> &str {
        let is_named = |place: usize| FIELDS[place][2..].starts_with(name);
        let field = self
            .fields
            .iter()
            .find(|(place, _)| place.is_some_and(is_named));
        field.map_or("", |(_, text)| text)
    }
}
