//! Typed text to trees.

use std::ops::Range;

use itertools::Itertools;

use super::{Query, QueryError, Subject};
use crate::applesoft::syntax::{Parser, REGISTERS};
use crate::applesoft::tokenise::{Context, pieces};
use crate::applesoft::{printable, token, typed};

/// The functions that change the machine, or that only the machine can work out.
const REFUSED: [&str; 7] = ["RND", "FN", "USR", "FRE", "PDL", "POS", "SCRN("];

/// Typed text as tokens, each with the index of the key at which it began.
pub(super) struct Tokens {
    keys: Vec<u8>,
    bytes: Vec<u8>,
    starts: Vec<usize>,
}

impl Tokens {
    pub fn new(text: &str) -> Result<Self, QueryError> {
        let key = |c| {
            typed(c)
                .filter(|&code| code != 0)
                .ok_or(QueryError::Untypable(c))
        };
        let keys: Vec<u8> = text.trim().chars().map(key).try_collect()?;
        let (mut bytes, mut starts) = (Vec::<u8>::new(), Vec::new());
        let mut resume = Some(0);
        // Hexadecimal digits and registers' names are taken out before the tokeniser finds keywords in them.
        while let Some(from) = resume.take() {
            for piece in pieces(&keys, from) {
                let rest = &keys[piece.span.end..];
                let ends_name = bytes.last().is_some_and(u8::is_ascii_alphanumeric);
                let (spelt, length) = match (piece.context, piece.byte) {
                    (Context::Code, b'$') if !ends_name => hexadecimal(rest)?,
                    (Context::Code, b'@') => {
                        let is_next = |name: &&str| rest.starts_with(name.as_bytes());
                        let name = REGISTERS.into_iter().find(is_next).unwrap_or_default();
                        (format!("@{name}").into(), name.len())
                    }
                    (Context::Code, byte)
                        if let Some(word) = token::keyword(byte)
                            && REFUSED.contains(&word) =>
                    {
                        return Err(QueryError::Refused(word.trim_end_matches('(')));
                    }
                    (_, byte) => (vec![byte], 0),
                };
                bytes.extend(spelt);
                starts.resize(bytes.len(), piece.span.start);
                if length > 0 {
                    resume = Some(piece.span.end + length);
                    break;
                }
            }
        }
        Ok(Self {
            keys,
            bytes,
            starts,
        })
    }

    pub fn text(&self, bytes: Range<usize>) -> String {
        let key = |at| self.starts.get(at).copied().unwrap_or(self.keys.len());
        printable(self.keys[key(bytes.start)..key(bytes.end)].trim_ascii())
    }

    /// What `parse` makes of all the tokens.
    pub fn parse<T>(&self, parse: impl FnOnce(&mut Parser) -> T) -> Result<T, QueryError> {
        let mut parser = Parser::of_query(&self.bytes);
        let parsed = parse(&mut parser);
        if parser.position() < self.bytes.len() {
            parser.fault("an operator");
        }
        let Some(fault) = parser.notes.fault else {
            return Ok(parsed);
        };
        let expected = match fault.expected {
            Parser::LESS_NESTING => return Err(QueryError::TooDeep),
            sign if sign.len() == 1 => format!("`{sign}`"),
            words => words.to_owned(),
        };
        Err(match self.text(fault.at..self.bytes.len()) {
            rest if rest.is_empty() => QueryError::Missing(expected),
            rest => QueryError::Unexpected { expected, rest },
        })
    }

    pub fn query(&self, parser: &mut Parser) -> Query {
        let start = parser.position();
        let subject = match parser.whole_array() {
            Some(name) => Subject::Array(name),
            None => Subject::Value(parser.expression()),
        };
        let text = self.text(start..parser.position());
        Query { text, subject }
    }
}

/// The number that `keys` begin with, in decimal, and the count of its digits.
fn hexadecimal(keys: &[u8]) -> Result<(Vec<u8>, usize), QueryError> {
    let length = keys.iter().take_while(|c| c.is_ascii_hexdigit()).count();
    let value = u16::from_str_radix(&String::from_utf8_lossy(&keys[..length]), 16);
    let value = value.or(Err(QueryError::Hexadecimal))?;
    Ok((format!("({value})").into(), length))
}
