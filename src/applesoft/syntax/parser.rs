//! The parser's place in a line, its smallest steps, and what it notes on the way.

use std::ops::Range;

use super::{Expression, Failure, Jump, Kind, Name, Number, Probe, Site};
use crate::applesoft::file::MAX_LINE_NUMBER;
use crate::applesoft::{BasicError, token};

/// What a line holds besides its tree. Places are indices of its bytes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    /// The first syntax error. Nothing after it is noted.
    pub fault: Option<Fault>,
    pub names: Vec<Mention>,
    /// The digits of each line number that is jumped to; none mean line 0.
    pub jumps: Vec<Range<usize>>,
    /// Each CALL of a constant address.
    pub calls: Vec<(u16, Range<usize>)>,
    /// Each condition that is a string.
    pub text_conditions: Vec<Range<usize>>,
    pub probes: Vec<(Site, Probe)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub expected: &'static str,
    pub at: usize,
    /// Where the statement began, or the one after THEN.
    pub statement: usize,
    /// The function in whose formula it lies, which fails only when it is called.
    pub function: Option<Name>,
}

impl Fault {
    /// Whether it is the size of an expression that is at fault, and not its grammar.
    pub fn is_too_large(&self) -> bool {
        [Parser::LESS_NESTING, Parser::FEWER_OPERANDS].contains(&self.expected)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub name: Name,
    pub role: Role,
    pub bytes: Range<usize>,
}

/// Names in different roles never clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Simple,
    Array,
    Function,
}

/// Parses one stored line, or a query.
pub(crate) struct Parser<'a> {
    pub(super) bytes: &'a [u8],
    /// Never at a space.
    pub(super) at: usize,
    origin: Site,
    pub(super) is_query: bool,
    pub(super) statement: usize,
    /// Once a statement has failed, the parser sees nothing more of it.
    pub(super) has_failed: bool,
    pub(super) depth: usize,
    pub(super) operands: usize,
    pub notes: Notes,
}

impl<'a> Parser<'a> {
    /// Parses a line's tokens, which lie in memory from `origin` on.
    pub fn new(bytes: &'a [u8], origin: Site) -> Self {
        let mut parser = Self {
            bytes,
            at: 0,
            origin,
            is_query: false,
            statement: 0,
            has_failed: false,
            depth: 0,
            operands: 0,
            notes: Notes::default(),
        };
        parser.go_to(0);
        parser
    }

    /// Parses a query, which may name the processor's registers.
    pub fn of_query(bytes: &'a [u8]) -> Self {
        Self {
            is_query: true,
            ..Self::new(bytes, 0)
        }
    }

    /// The index of the next byte.
    pub fn position(&self) -> usize {
        self.at
    }

    pub(super) fn site(&self) -> Site {
        self.origin.wrapping_add(self.at as Site)
    }

    pub(super) fn go_to(&mut self, at: usize) {
        let rest = self.bytes.get(at..).unwrap_or_default();
        self.at = self.bytes.len() - rest.len() + rest.iter().take_while(|&&b| b == b' ').count();
    }

    pub(super) fn advance(&mut self) {
        self.go_to(self.at + 1);
    }

    /// The next byte, or 0 at the end of the line.
    pub(super) fn byte(&self) -> u8 {
        match self.bytes.get(self.at) {
            Some(&byte) if !self.has_failed => byte,
            _ => 0,
        }
    }

    /// The next keyword or character.
    pub(super) fn word(&self) -> &'a str {
        let byte = self.byte();
        let character = || str::from_utf8(self.bytes.get(self.at..=self.at)?).ok();
        token::keyword(byte)
            .or_else(|| character().filter(|_| byte != 0))
            .unwrap_or_default()
    }

    pub(super) fn at_end(&self) -> bool {
        matches!(self.byte(), 0 | b':')
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        if found {
            self.advance();
        }
        found
    }

    /// Steps over `word`, or fails the statement.
    pub fn expect(&mut self, word: &'static str) -> bool {
        self.eat(word) || {
            self.fault(word);
            false
        }
    }

    /// Fails the statement here, for want of something.
    pub fn fault(&mut self, expected: &'static str) {
        if std::mem::replace(&mut self.has_failed, true) {
            return;
        }
        self.notes.fault.get_or_insert(Fault {
            expected,
            at: self.at,
            statement: self.statement,
            function: None,
        });
    }

    pub(super) fn note(&mut self, add: impl FnOnce(&mut Notes)) {
        if self.notes.fault.is_none() {
            add(&mut self.notes);
        }
    }

    /// The name here. Without one, the statement fails.
    pub fn name(&mut self, role: Role) -> Option<Name> {
        let start = self.at;
        let mut key = [self.byte(), 0];
        if !key[0].is_ascii_uppercase() {
            self.fault("a name");
            return None;
        }
        self.advance();
        while let byte @ (b'0'..=b'9' | b'A'..=b'Z') = self.byte() {
            key[1] = if key[1] == 0 { byte } else { key[1] };
            self.advance();
        }
        let kind = match self.byte() {
            b'$' => Kind::String,
            b'%' => Kind::Integer,
            _ => Kind::Real,
        };
        if kind != Kind::Real {
            self.advance();
        }
        let name = Name::from_key(key)?.with_kind(kind);
        let bytes = start..self.at;
        self.note(|notes| notes.names.push(Mention { name, role, bytes }));
        Some(name)
    }

    /// The text of the quoted string that starts here. The line's end closes it too.
    pub(super) fn quoted(&mut self) -> Box<[u8]> {
        let rest = &self.bytes[self.at + 1..];
        let length = rest.iter().take_while(|&&byte| byte != b'"').count();
        self.go_to(self.at + length + 2);
        rest[..length].into()
    }

    pub(super) fn line_number(&mut self) -> Option<u16> {
        let mut number = 0u32;
        while let digit @ b'0'..=b'9' = self.byte() {
            number = number
                .saturating_mul(10)
                .saturating_add((digit - b'0').into());
            self.advance();
        }
        (number <= MAX_LINE_NUMBER).then_some(number as u16)
    }

    pub(super) fn jump(&mut self) -> Jump {
        let start = self.at;
        let line = self.line_number();
        let digits = start..self.at;
        self.note(|notes| notes.jumps.push(digits));
        Jump { line, target: None }
    }
}

impl Failure {
    pub(super) fn new(error: BasicError, before: impl IntoIterator<Item = Expression>) -> Self {
        Self {
            before: before.into_iter().collect(),
            error,
        }
    }

    pub(super) fn syntax(before: impl IntoIterator<Item = Expression>) -> Self {
        Self::new(BasicError::SYNTAX, before)
    }
}

impl From<Failure> for Number {
    fn from(failure: Failure) -> Self {
        Self::Fail(Box::new(failure))
    }
}

/// The number that `bytes` begin with, as plain text, and how many bytes it takes with the spaces in and after it.
///
/// Each part is optional, so the text may be empty.
pub(crate) fn numeral(bytes: &[u8]) -> (String, usize) {
    let plain = |&byte: &u8| match token::keyword(byte) {
        Some(sign @ ("+" | "-")) => sign.as_bytes()[0],
        _ => byte,
    };
    let codes = bytes.iter().map(plain).enumerate();
    let mut codes = codes.filter(|&(_, code)| code != b' ').peekable();
    let mut text = String::new();
    let mut take = |wanted: &[u8]| {
        let next = codes.next_if(|(_, code)| wanted.contains(code));
        text.extend(next.map(|(_, code)| char::from(code)));
        next.is_some()
    };
    let digits = b"0123456789";
    take(b"+-");
    while take(digits) {}
    if take(b".") {
        while take(digits) {}
    }
    if take(b"E") {
        take(b"+-");
        while take(digits) {}
    }
    (text, codes.peek().map_or(bytes.len(), |&(at, _)| at))
}
