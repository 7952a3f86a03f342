//! Keywords that Applesoft finds where the author meant a name.
//!
//! `FORI=1TO9` and `SCORE=1` both run a keyword into other letters. To tell them apart, the letters
//! are masked as a plain name, and the line is parsed again to see which reading makes sense.

use std::ops::Range;

use super::outline::Outline;
use crate::applesoft::file::Typed;
use crate::applesoft::token;
use crate::applesoft::tokenise::{Context, Piece};

/// No keyword has this letter.
const MASK: u8 = b'J';

/// A keyword that may not be meant as one.
pub(super) struct Suspect {
    pub keyword: &'static str,
    pub columns: Range<usize>,
    /// The word that may be a name.
    pub word: Range<usize>,
    pub across_space: bool,
}

/// A line as its author seems to have meant it.
pub(super) struct Reading {
    /// The line, with each name that hides a keyword masked.
    pub typed: Typed,
    pub outline: Outline,
    /// The hidden keywords that make a syntax error.
    pub fatal: Vec<Suspect>,
    /// Those with which the line is valid either way, such as `PRINT SCORE`.
    pub silent: Vec<Suspect>,
    /// How many keywords are rightly run into other letters, and how many stand free.
    pub crunched: usize,
    pub free: usize,
}

impl Reading {
    /// The line as Applesoft reads it, with nothing suspected.
    pub fn literal(typed: Typed) -> Self {
        Self {
            outline: Outline::new(&typed),
            typed,
            fatal: Vec::new(),
            silent: Vec::new(),
            crunched: 0,
            free: 0,
        }
    }

    pub fn new(typed: Typed) -> Self {
        let mut reading = Self::literal(typed);
        while reading.mend_fault() {}
        if reading.outline.notes.fault.is_none() {
            reading.sort_remaining_suspects();
        }
        reading
    }

    /// Masks the nearest word before the syntax error that lets the parser get further.
    fn mend_fault(&mut self) -> bool {
        let Some(fault) = self.outline.fault_columns() else {
            return false;
        };
        let before = suspects(&self.typed)
            .into_iter()
            .rev()
            .filter(|suspect| suspect.word.start <= fault.end);
        for suspect in before {
            let typed = masked(&self.typed, &suspect.word);
            let outline = Outline::new(&typed);
            let reach = fault.start.max(suspect.word.end - 1);
            if outline
                .fault_columns()
                .is_none_or(|next| next.start > reach)
            {
                (self.typed, self.outline) = (typed, outline);
                self.fatal.push(suspect);
                return true;
            }
        }
        false
    }

    fn sort_remaining_suspects(&mut self) {
        let suspects = suspects(&self.typed);
        self.free = keywords(&self.typed).count().saturating_sub(suspects.len());
        for suspect in suspects.into_iter().filter(|suspect| !suspect.across_space) {
            // `FNA(X)` is the customary spelling.
            if suspect.keyword == "FN" && suspect.columns.start == suspect.word.start {
                continue;
            }
            if Outline::new(&masked(&self.typed, &suspect.word))
                .notes
                .fault
                .is_some()
            {
                let letters = self.typed.codes[suspect.word]
                    .iter()
                    .filter(|code| code.is_ascii_uppercase());
                self.crunched += usize::from(letters.count() > suspect.keyword.len());
            } else if self
                .silent
                .last()
                .is_none_or(|last| last.word != suspect.word)
            {
                self.silent.push(suspect);
            }
        }
    }
}

fn masked(typed: &Typed, word: &Range<usize>) -> Typed {
    let mut typed = typed.clone();
    typed.codes[word.clone()].fill(MASK);
    typed
}

/// The keywords that are spelt in letters.
fn keywords(typed: &Typed) -> impl Iterator<Item = (&'static str, Range<usize>)> {
    let spelt = |piece: &Piece| {
        piece.context == Context::Code && typed.codes[piece.span.start].is_ascii_uppercase()
    };
    typed
        .pieces()
        .filter(spelt)
        .filter_map(|piece| Some((token::keyword(piece.byte)?, piece.span)))
}

/// Each word that holds a keyword and more, or only part of one.
fn suspects(typed: &Typed) -> Vec<Suspect> {
    let codes = &typed.codes;
    let mut suspects = Vec::new();
    for (keyword, columns) in keywords(typed) {
        let letters = codes[columns.clone()]
            .iter()
            .rposition(u8::is_ascii_alphanumeric)
            .unwrap_or(0);
        let (first, last) = (
            word_at(codes, columns.start),
            word_at(codes, columns.start + letters),
        );
        let across_space = first != last;
        let words = match across_space {
            // The later word is listed first, so that the earlier one is tried first.
            true => vec![last, first],
            false if first.start < columns.start || first.end > columns.end => vec![first],
            false => Vec::new(),
        };
        suspects.extend(words.into_iter().map(|word| Suspect {
            keyword,
            columns: columns.clone(),
            word,
            across_space,
        }));
    }
    // Of the keywords in one word, the first is the one to name.
    suspects.dedup_by(|later, earlier| later.word == earlier.word);
    suspects
}

/// The run of letters and digits around `column`, less the digits of a number before it.
pub(super) fn word_at(codes: &[u8], column: usize) -> Range<usize> {
    let start = column
        - codes[..column]
            .iter()
            .rev()
            .take_while(|code| code.is_ascii_alphanumeric())
            .count();
    let digits = codes[start..column]
        .iter()
        .take_while(|code| code.is_ascii_digit())
        .count();
    start + digits
        ..column
            + codes[column..]
                .iter()
                .take_while(|code| code.is_ascii_alphanumeric())
                .count()
}
