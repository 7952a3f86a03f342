//! Stored lines as text that tokenises back to the same bytes.

use std::fmt;
use std::ops::Range;

use super::tokenise::Context;
use super::{Line, Program, printable, token};

impl Line {
    /// The stored bytes of each statement, without the colons between them.
    pub(crate) fn statements(&self) -> impl Iterator<Item = Range<usize>> {
        let mut context = Context::Code;
        let colons = self
            .tokens
            .iter()
            .enumerate()
            .filter_map(move |(at, &byte)| {
                context = context.after(byte);
                (byte == b':' && context == Context::Code).then_some(at)
            });
        let ends = colons.chain([self.tokens.len()]);
        ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end))
    }

    /// The line as text, and for each stored byte the range of that text which shows it.
    pub fn listing(&self) -> (String, Vec<Range<usize>>) {
        let mut text = self.number.to_string();
        let mut spans = Vec::with_capacity(self.tokens.len());
        let mut context = Context::Code;
        let mut space_due = true;
        let mut after_operand = false;
        for &byte in &self.tokens {
            let keyword = token::keyword(byte).filter(|_| context == Context::Code);
            let (before, after) = match keyword {
                Some(keyword) => spacing(byte, keyword, after_operand),
                None => (false, byte == b':' && context.after(byte) == Context::Code),
            };
            let closes = keyword.is_none() && b":,;)".contains(&byte) && !spans.is_empty();
            let joins = is_relation(keyword) && text.ends_with(['<', '=', '>']);
            if (space_due || before) && !closes && !joins {
                text.push(' ');
            }
            let start = text.len();
            match keyword {
                Some(keyword) => text.push_str(keyword),
                None => text.push_str(&printable(&[byte])),
            }
            spans.push(start..text.len());
            space_due = after;
            after_operand =
                keyword.is_none() && !b"(,;:".contains(&byte) && !ends_in_exponent(&text);
            context = context.after(byte);
        }
        (text, spans)
    }
}

/// Whether a keyword wants a space before it, and after it.
fn spacing(byte: u8, keyword: &str, after_operand: bool) -> (bool, bool) {
    match keyword {
        // A space after these would become part of their text.
        "REM" | "DATA" => (after_operand, false),
        "+" | "-" => (after_operand, after_operand),
        _ if byte >= token::FIRST_FUNCTION || keyword.ends_with('(') => (after_operand, false),
        _ => (after_operand, true),
    }
}

fn is_relation(keyword: Option<&str>) -> bool {
    matches!(keyword, Some("<" | "=" | ">"))
}

/// Whether `text` ends like `1E`, so that a sign after it belongs to the number.
fn ends_in_exponent(text: &str) -> bool {
    matches!(text.as_bytes(), [.., b'0'..=b'9' | b'.', b'E'])
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.listing().0)
    }
}

/// The listing, with a newline after each line.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines()
            .iter()
            .try_for_each(|line| writeln!(f, "{line}"))
    }
}
