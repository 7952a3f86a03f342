//! Listings: text files of numbered lines.

use std::collections::BTreeMap;

use super::rows::program_rows;
use super::{Case, Row, Source};
use crate::applesoft::tokenise::{Context, Piece, pieces};
use crate::applesoft::{Diagnostic, Line, characters};

pub(in crate::applesoft) const MAX_LINE_NUMBER: u32 = 63999;
/// Room for the longest line with every keyword spelt out and spaced.
pub(super) const MAX_ROW: usize = 4000;
/// Later replacements are only counted, so that a file of one repeated row stays cheap.
const MAX_WARNINGS: usize = 100;
/// Stands in a remark for a character that the II+ lacks.
const STAND_IN: u8 = b'?';

/// The text of a file, without the padding that disks and old editors leave after it.
pub(super) fn decode(file: &[u8]) -> Result<String, Diagnostic> {
    let text = match apple_text(file) {
        Some(codes) => codes.iter().map(|code| char::from(code & 0x7F)).collect(),
        None => encoding_rs::UTF_8.decode(file).0,
    };
    let text = text.trim_end_matches(['\0', '\x1A']);
    if let Some(zero) = text.find('\0') {
        let row = text[..=zero].lines().count();
        let message = format!(
            "this is neither a tokenised Applesoft program nor a listing (row {row} has a zero byte)"
        );
        return Err(Diagnostic::new(message)
            .help("a listing must be ASCII, UTF-8, Apple text, or UTF-16 with a byte-order mark"));
    }
    Ok(text.to_owned())
}

/// The file up to its first zero, if that is the Apple's own text, whose characters all have bit 7 set.
pub(super) fn apple_text(file: &[u8]) -> Option<&[u8]> {
    let codes = file.split(|&byte| byte == 0).next()?;
    let high = codes.iter().all(|code| !code.is_ascii_graphic());
    (high && codes.iter().any(|code| (0xB0..=0xB9).contains(code)) && codes.len() > 2)
        .then_some(codes)
}

/// Enters each row as if it were typed at the prompt.
pub(super) fn parse(text: &str, case: Case) -> Result<Source, Diagnostic> {
    let mut lines = BTreeMap::new();
    let mut warnings = Vec::new();
    let mut replaced = 0;
    let (rows, notes) = program_rows(text)?;
    for row in rows {
        let line = line(&row, case)?;
        let earlier = lines.remove(&line.number);
        replaced += usize::from(earlier.is_some());
        if let Some((_, earlier)) = earlier.filter(|_| warnings.len() < MAX_WARNINGS) {
            warnings.push(replacement(&line, &row, &earlier));
        }
        if !line.tokens.is_empty() {
            lines.insert(line.number, (line, row));
        }
    }
    let (lines, rows) = lines.into_values().unzip();
    let source = Source::new(lines, Vec::new(), rows, warnings)?;
    Ok(Source {
        replaced,
        notes,
        ..source
    })
}

fn replacement(line: &Line, row: &Row, earlier: &Row) -> Diagnostic {
    let fate = if line.tokens.is_empty() {
        "a number alone deletes its line"
    } else {
        "this one is kept"
    };
    Diagnostic::new(format!("line {} is given twice", line.number))
        .at(row.mark_all(fate))
        .at(earlier.mark_all("this one is dropped"))
}

/// A row as key codes, one for each of its characters.
#[derive(Clone)]
pub(in crate::applesoft) struct Typed {
    pub codes: Vec<u8>,
    /// The index after the line number.
    body: usize,
}

impl Typed {
    pub fn new(row: &Row) -> Self {
        let code = |c: char| match c {
            '\t' | '\x0B' | '\x0C' => b' ',
            _ => characters::typed(c)
                .filter(|&code| code != 0)
                .unwrap_or(STAND_IN),
        };
        let codes: Vec<u8> = row.text.chars().map(code).collect();
        let body = codes
            .iter()
            .take_while(|code| matches!(code, b'0'..=b'9' | b' '))
            .count();
        Self { codes, body }
    }

    /// From the first digit of the line number to its last.
    pub fn number_columns(&self) -> Option<std::ops::Range<usize>> {
        let digits = self.codes[..self.body].trim_ascii_end();
        Some(digits.iter().position(u8::is_ascii_digit)?..digits.len())
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        pieces(&self.codes, self.body)
    }
}

fn line(row: &Row, case: Case) -> Result<Line, Diagnostic> {
    let typed = Typed::new(row);
    let number = number(row, &typed.codes[..typed.body])?;
    let pieces: Vec<Piece> = typed.pieces().take(Line::MAX_TOKENS + 1).collect();
    let remark = pieces.iter().find(|piece| piece.context == Context::Remark);
    let meaningful = row
        .text
        .chars()
        .enumerate()
        .take(remark.map_or(usize::MAX, |piece| piece.span.start));
    for (column, character) in meaningful {
        if matches!(characters::typed(character), None | Some(0)) {
            return Err(foreign_character(row, column, character));
        }
    }
    let excess = pieces.get(Line::MAX_TOKENS).map(|piece| piece.span.start);
    if let Some(excess) = excess.or((typed.codes.len() > MAX_ROW).then_some(MAX_ROW)) {
        return Err(Diagnostic::new(format!("line {number} is too long"))
            .at(row.mark(excess..typed.codes.len(), "this does not fit"))
            .help(format!(
                "split it: a line holds {} bytes, with each keyword counting as one",
                Line::MAX_TOKENS
            )));
    }
    let written: Vec<char> = row.text.chars().collect();
    let stored = |piece: &Piece| match written[piece.span.start] {
        letter @ 'a'..='z' if case == Case::Kept && piece.context != Context::Code => letter as u8,
        _ => piece.byte,
    };
    Ok(Line {
        number,
        tokens: pieces.iter().map(stored).collect(),
    })
}

/// The value of `digits`, among which spaces are ignored.
fn number(row: &Row, digits: &[u8]) -> Result<u16, Diagnostic> {
    let Some(start) = digits.iter().position(u8::is_ascii_digit) else {
        return Err(Diagnostic::new("this line has no line number")
            .at(row.mark_all(""))
            .help("number it, join it to the line above if it was wrapped, or put # before it to make it a comment"));
    };
    let value = digits
        .iter()
        .filter(|code| code.is_ascii_digit())
        .try_fold(0, |value, digit| {
            Some(value * 10 + u32::from(digit - b'0')).filter(|&value| value <= MAX_LINE_NUMBER)
        });
    value.map(|value| value as u16).ok_or_else(|| {
        Diagnostic::new(format!("line numbers stop at {MAX_LINE_NUMBER}"))
            .at(row.mark(start..digits.trim_ascii_end().len(), "too large"))
    })
}

fn foreign_character(row: &Row, column: usize, character: char) -> Diagnostic {
    let (message, help) = match character {
        '“' | '”' | '„' | '‟' | '«' | '»' | '″' => (
            format!("{character} is a typographic quote"),
            "type a plain \" instead",
        ),
        '‘' | '’' | '‚' | '′' => (
            format!("{character} is a typographic quote"),
            "type a plain ' instead",
        ),
        '‐'..='―' | '−' => (
            format!("{character} is a typographic dash"),
            "type a plain - instead",
        ),
        char::REPLACEMENT_CHARACTER => (
            "this character is neither ASCII nor UTF-8".to_owned(),
            "it may be a typographic quote or an accented letter; the Apple II+ has only ASCII",
        ),
        _ => (
            format!(
                "the Apple II+ has no character {character:?} (U+{:04X})",
                u32::from(character)
            ),
            "use ASCII outside remarks",
        ),
    };
    Diagnostic::new(message)
        .at(row.mark(column..column + 1, ""))
        .help(help)
}
