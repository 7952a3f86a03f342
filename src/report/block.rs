//! The parts of a document, which a terminal and a page each show in their own way.

use std::fmt;
use std::ops::Range;

use itertools::Itertools;

use super::Figure;
use super::text::{self, printable, wrapped};

pub(crate) enum Block {
    Heading(String),
    /// Each line is a paragraph of its own.
    Text(String),
    /// Text that a reader of the page should not miss.
    Finding(String),
    Table(Table),
    Figure(Figure),
    /// Text whose layout matters.
    Code(String),
    /// The same, with parts of it marked.
    Marked(Vec<MarkedRow>),
    /// Blocks that a page shows on request, under a summary.
    Folded(String, Vec<Block>),
}

/// A row of text with no control characters, the ranges of it to mark in order, and remarks to go under it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct MarkedRow {
    pub text: String,
    pub marks: Vec<Range<usize>>,
    pub notes: Vec<String>,
}

impl MarkedRow {
    /// The row, a row of carets if it has marks, and its notes.
    fn underlined(&self) -> impl Iterator<Item = String> {
        let mut carets = String::new();
        for mark in &self.marks {
            carets += &(" ".repeat(mark.start - carets.len()) + &"^".repeat(mark.len()));
        }
        let under = Some(carets).filter(|carets| !carets.is_empty());
        [self.text.clone()]
            .into_iter()
            .chain(under)
            .chain(self.notes.clone())
    }
}

/// A value that ends in `*` is flagged, and the note says why.
pub(crate) struct Table {
    pub title: String,
    /// How many columns, from the left, hold words and not values.
    pub labels: usize,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub note: Option<String>,
}

impl Block {
    /// A program's text, folded under its name.
    pub fn listing(name: &str, text: String) -> Block {
        Block::Folded(format!("The listing of {name}"), vec![Block::Code(text)])
    }

    pub fn figures(&self) -> Vec<&Figure> {
        match self {
            Block::Figure(figure) => vec![figure],
            Block::Folded(_, blocks) => blocks.iter().flat_map(Block::figures).collect(),
            _ => Vec::new(),
        }
    }
}

impl Table {
    pub fn new<Row: IntoIterator<Item = String>>(
        title: impl Into<String>,
        labels: usize,
        header: &[&str],
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        Table {
            title: title.into(),
            labels,
            header: header.iter().map(|&name| name.into()).collect(),
            rows: rows.into_iter().map(Vec::from_iter).collect(),
            note: None,
        }
    }
}

/// Blocks as plain text, without a final newline.
pub(crate) fn plain(blocks: impl IntoIterator<Item = Block>) -> String {
    blocks.into_iter().join("\n\n")
}

/// As a terminal shows it.
impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Block::Heading(text) | Block::Text(text) | Block::Finding(text) => text
                .lines()
                .map(|line| wrapped(&printable(line)))
                .format("\n")
                .fmt(f),
            Block::Code(text) => text.lines().map(printable).format("\n").fmt(f),
            Block::Marked(rows) => rows
                .iter()
                .flat_map(MarkedRow::underlined)
                .format("\n")
                .fmt(f),
            Block::Figure(figure) => f.write_str(&figure.to_terminal()),
            Block::Folded(_, blocks) => blocks.iter().format("\n\n").fmt(f),
            Block::Table(Table {
                title,
                labels,
                header,
                rows,
                note,
            }) => {
                let table = text::table(
                    *labels,
                    &header.iter().map(String::as_str).collect_vec(),
                    rows.iter()
                        .map(|row| row.iter().map(|cell| printable(cell))),
                );
                let parts = [wrapped(title), table]
                    .into_iter()
                    .chain(note.as_deref().map(wrapped));
                parts.filter(|part| !part.is_empty()).format("\n").fmt(f)
            }
        }
    }
}
