//! Turns a typed line into the bytes that Applesoft stores.

use std::ops::Range;

use super::token;

/// What a byte of a stored line is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Context {
    #[default]
    Code,
    Quoted,
    Data,
    QuotedData,
    Remark,
}

impl Context {
    /// The context of the byte that follows `byte`.
    pub(crate) fn after(self, byte: u8) -> Self {
        match (self, byte) {
            (Self::Code, b'"') => Self::Quoted,
            (Self::Code, token::REM) => Self::Remark,
            (Self::Code, token::DATA) | (Self::QuotedData, b'"') => Self::Data,
            (Self::Quoted, b'"') | (Self::Data, b':') => Self::Code,
            (Self::Data, b'"') => Self::QuotedData,
            _ => self,
        }
    }
}

/// One stored byte, with the typed characters that gave it.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub byte: u8,
    pub span: Range<usize>,
    pub context: Context,
}

/// The bytes that Applesoft stores for `text`, the part of a line after its number, in upper-case ASCII.
///
/// ```
/// // LET is found across the space, as on the real machine.
/// assert_eq!(xval::applesoft::tokenise(b"IF 1<LE THEN"), b"\xAD1\xD1\xAAHEN");
/// ```
pub fn tokenise(text: &[u8]) -> Vec<u8> {
    pieces(text, 0).map(|piece| piece.byte).collect()
}

/// Tokenises `text` from the index `at` on.
pub(crate) fn pieces(text: &[u8], mut at: usize) -> impl Iterator<Item = Piece> {
    let mut context = Context::Code;
    std::iter::from_fn(move || {
        if context == Context::Code {
            at = skip_spaces(text, at);
        }
        let character = *text.get(at)?;
        let (byte, end) = match (context, character) {
            (Context::Code, b'?') => (token::PRINT, at + 1),
            (Context::Code, _) => keyword_at(text, at).unwrap_or((character, at + 1)),
            _ => (character, at + 1),
        };
        let piece = Piece {
            byte,
            span: at..end,
            context,
        };
        (at, context) = (end, context.after(byte));
        Some(piece)
    })
}

fn skip_spaces(text: &[u8], at: usize) -> usize {
    at + text[at..].iter().take_while(|&&c| c == b' ').count()
}

/// The first keyword that is spelt from `start` on, spaces aside, and the index after it.
fn keyword_at(text: &[u8], start: usize) -> Option<(u8, usize)> {
    let mut likely = token::all().filter(|(_, keyword)| keyword.as_bytes()[0] == text[start]);
    likely.find_map(|(byte, keyword)| {
        let end = keyword.bytes().try_fold(start, |at, letter| {
            let at = skip_spaces(text, at);
            (text.get(at) == Some(&letter)).then_some(at + 1)
        })?;
        let gives_way = byte == token::AT && matches!(text.get(end), Some(b'N' | b'O'));
        (!gives_way).then_some((byte, end))
    })
}

#[cfg(test)]
mod tests {
    use super::tokenise;

    #[test]
    fn at_gives_way_only_to_the_very_next_character() {
        assert_eq!(tokenise(b"A TO B"), b"A\xC1B");
        assert_eq!(tokenise(b"ATN(1)"), b"\xE1(1)");
        assert_eq!(tokenise(b"AT N"), b"\xC5N");
    }

    #[test]
    fn text_is_kept_in_quotes_remarks_and_data() {
        assert_eq!(
            tokenise(b"? \"A ?\" : REM  TO:?"),
            b"\xBA\"A ?\":\xB2  TO:?"
        );
        assert_eq!(
            tokenise(b"DATA ?, \"A:TO\" : ? 1 2"),
            b"\x83 ?, \"A:TO\" :\xBA12"
        );
    }
}
