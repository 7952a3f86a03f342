//! Messages that point at a place in a program.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::characters::harmless;

/// How many characters of a row are shown on each side of a mark, and at most within it.
const EXCERPT_REACH: usize = 120;

/// Something wrong with a program, and where. It displays in one line; [`render`](Self::render) underlines the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// The place, followed by any that bear on it. Empty if the whole file is at fault.
    pub marks: Vec<Mark>,
    /// What to do about it.
    pub help: Option<String>,
}

/// An underlined stretch of one row of a file. The rows of a tokenised file are those of its listing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The row, counted from 1.
    pub row: usize,
    /// The row's text.
    pub text: String,
    /// The underlined characters, counted from 0.
    pub columns: Range<usize>,
    /// What is said under them.
    pub label: String,
}

/// How a [`Diagnostic`] is headed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The program cannot be loaded, or has failed.
    Error,
    /// The program may not do what its author meant.
    Warning,
}

impl Diagnostic {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            marks: Vec::new(),
            help: None,
        }
    }

    pub(crate) fn at(mut self, mark: Mark) -> Self {
        self.marks.push(mark);
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// The message with the file's name and the source underlined, in ANSI colours if `colour` is set.
    pub fn render(&self, file_name: &str, severity: Severity, colour: bool) -> String {
        let safe = |text: &str| text.chars().map(harmless).collect::<String>();
        let file_name = safe(file_name);
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = match self.marks[..] {
            [] => format!("{file_name}: {}", self.message),
            _ => self.message.clone(),
        };
        let mut group = Group::with_title(level.primary_title(safe(&title)));
        for (index, mark) in self.marks.iter().enumerate() {
            let kind = if index == 0 {
                AnnotationKind::Primary
            } else {
                AnnotationKind::Context
            };
            let (text, span) = mark.excerpt();
            let label = Some(safe(&mark.label)).filter(|label| !label.is_empty());
            let snippet = Snippet::source(text).line_start(mark.row).path(&file_name);
            group = group.element(snippet.annotation(kind.span(span).label(label)));
        }
        let help = self.help.iter().map(|help| Level::HELP.message(safe(help)));
        let renderer = if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer
            .term_width(3 * EXCERPT_REACH)
            .render(&[group.elements(help)])
    }
}

impl Mark {
    /// The row, made harmless and cut to a readable length, and the bytes of it to underline.
    fn excerpt(&self) -> (String, Range<usize>) {
        let part = |skip: usize, take: usize| -> String {
            let shown = |c| if c == '\t' { ' ' } else { harmless(c) };
            self.text.chars().skip(skip).take(take).map(shown).collect()
        };
        let length = self.columns.len().min(2 * EXCERPT_REACH);
        let before = part(0, self.columns.start);
        let marked = part(self.columns.start, length);
        let after = part(self.columns.start + length, EXCERPT_REACH);
        let span = before.len()..before.len() + marked.len();
        (before + &marked + &after, span)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(mark) = self.marks.first() {
            write!(f, "row {}, column {}: ", mark.row, mark.columns.start + 1)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}
