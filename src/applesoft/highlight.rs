//! What each stretch of a typed row is to Applesoft, for an editor to colour.

use std::ops::Range;

use itertools::Itertools;
use serde::Serialize;

use super::file::{Row, Typed};
use super::token;
use super::tokenise::{Context, Piece};

/// A stretch of a row that is all of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Highlight {
    /// Its characters, counted from 0.
    pub columns: Range<usize>,
    /// What they are.
    pub kind: HighlightKind,
    /// The keyword that they spell, if they do.
    pub keyword: Option<&'static str>,
}

/// The kinds of [`Highlight`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum HighlightKind {
    /// The number that starts the row.
    LineNumber,
    /// A keyword, operator or function.
    Keyword,
    /// A string, or the items of a DATA statement.
    Text,
    /// What follows REM.
    Remark,
}

/// The row's highlights, from the left. They show what the tokeniser finds, hidden keywords included.
///
/// ```
/// let found = xval::applesoft::highlight("10 score = 1");
/// assert_eq!((found[1].keyword, found[1].columns.clone()), (Some("OR"), 5..7));
/// ```
pub fn highlight(row: &str) -> Vec<Highlight> {
    let typed = Typed::new(&Row {
        position: 1,
        text: row.to_owned(),
    });
    let number = typed.number_columns().map(|columns| Highlight {
        columns,
        kind: HighlightKind::LineNumber,
        keyword: None,
    });
    let pieces = typed.pieces().filter_map(classify).coalesce(|left, right| {
        let joins = left.keyword.is_none() && left.columns.end == right.columns.start;
        if joins && left.kind == right.kind {
            let columns = left.columns.start..right.columns.end;
            Ok(Highlight { columns, ..left })
        } else {
            Err((left, right))
        }
    });
    number.into_iter().chain(pieces).collect()
}

fn classify(piece: Piece) -> Option<Highlight> {
    let (kind, keyword) = match (piece.context, piece.byte) {
        (Context::Remark, _) => (HighlightKind::Remark, None),
        (Context::Data, b':') => return None,
        (Context::Code, byte) if byte != b'"' => {
            (HighlightKind::Keyword, Some(token::keyword(byte)?))
        }
        _ => (HighlightKind::Text, None),
    };
    Some(Highlight {
        columns: piece.span,
        kind,
        keyword,
    })
}
