//! What the parser notes of a line, in terms of the columns of its row.

use std::ops::Range;

use crate::applesoft::file::Typed;
use crate::applesoft::syntax::{Notes, Parser};
use crate::applesoft::tokenise::Piece;

pub(super) struct Outline {
    pub pieces: Vec<Piece>,
    pub notes: Notes,
}

impl Outline {
    pub fn new(typed: &Typed) -> Self {
        let pieces: Vec<Piece> = typed.pieces().collect();
        let bytes: Vec<u8> = pieces.iter().map(|piece| piece.byte).collect();
        let mut parser = Parser::new(&bytes, 0);
        parser.line();
        let notes = parser.notes;
        Self { pieces, notes }
    }

    /// The columns of some bytes, or of the byte before if there are none.
    pub fn columns(&self, bytes: &Range<usize>) -> Range<usize> {
        let last = bytes.end - 1;
        self.pieces[bytes.start.min(last)].span.start..self.pieces[last].span.end
    }

    /// A name or a number, without its spaces.
    pub fn spelling(&self, bytes: &Range<usize>) -> String {
        let pieces = self.pieces[bytes.clone()].iter();
        pieces.map(|piece| char::from(piece.byte)).collect()
    }

    /// Where the line's first syntax error is.
    pub fn fault_columns(&self) -> Option<Range<usize>> {
        let end = self.pieces.last().map_or(0, |piece| piece.span.end);
        let piece = self.pieces.get(self.notes.fault.as_ref()?.at);
        Some(piece.map_or(end..end, |piece| piece.span.clone()))
    }
}
