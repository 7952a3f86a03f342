//! Text to expressions.

use std::str::FromStr;

use anyhow::{Context, bail, ensure};

use super::{Expression, Node, Operator, Outcome, Register};
use crate::applesoft::{Real, Variables, printable, stored_name, token, typed};

const MAX_DEPTH: usize = 40;
/// The functions that only read.
const FUNCTIONS: [&str; 14] = [
    "ABS", "ASC", "ATN", "COS", "EXP", "INT", "LEN", "LOG", "PEEK", "SGN", "SIN", "SQR", "TAN",
    "VAL",
];
const REGISTERS: [(&str, Register); 6] = [
    ("PC", Register::Pc),
    ("A", Register::A),
    ("X", Register::X),
    ("Y", Register::Y),
    ("S", Register::S),
    ("P", Register::P),
];
const RELATION_RANK: u8 = 2;
const OPERATORS: [(&str, u8, Operator); 7] = [
    ("OR", 0, Operator::Or),
    ("AND", 1, Operator::And),
    ("+", 3, Operator::Add),
    ("-", 3, Operator::Subtract),
    ("*", 4, Operator::Multiply),
    ("/", 4, Operator::Divide),
    ("^", 5, Operator::Power),
];

impl FromStr for Expression {
    type Err = anyhow::Error;

    fn from_str(written: &str) -> anyhow::Result<Self> {
        let keys = written
            .trim()
            .chars()
            .map(|c| typed(c).with_context(|| format!("the Apple II+ has no {c:?}")));
        let keys = keys.collect::<anyhow::Result<Vec<u8>>>()?;
        let text: String = keys.iter().copied().map(char::from).collect();
        let mut parser = Parser {
            rest: &text,
            depth: 0,
        };
        let root = parser.expression(0)?;
        if !parser.rest.trim().is_empty() {
            return Err(parser.expected("an operator"));
        }
        Ok(Self {
            text: printable(&keys),
            root,
        })
    }
}

/// Its text is ASCII.
struct Parser<'t> {
    rest: &'t str,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn take(&mut self, word: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest
            .strip_prefix(word)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'t str {
        self.split(self.rest.find(|c| !test(c)).unwrap_or(self.rest.len()))
    }

    fn split(&mut self, length: usize) -> &'t str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn expected(&self, what: &str) -> anyhow::Error {
        match self.rest.trim() {
            "" => anyhow::anyhow!("{what} is missing at the end"),
            rest => anyhow::anyhow!("expected {what} at `{}`", printable(rest.as_bytes())),
        }
    }

    /// Operands joined by operators of at least this rank, from the left.
    fn expression(&mut self, least_rank: u8) -> anyhow::Result<Node> {
        let mut left = self.operand()?;
        loop {
            let before = self.rest;
            let Some((rank, operator)) = self.operator().filter(|&(rank, _)| rank >= least_rank)
            else {
                self.rest = before;
                return Ok(left);
            };
            left = Node::Binary(operator, Box::new([left, self.expression(rank + 1)?]));
        }
    }

    fn operator(&mut self) -> Option<(u8, Operator)> {
        let signs = self.take_while(|c| "<=> ".contains(c));
        if !signs.trim().is_empty() {
            return Some((
                RELATION_RANK,
                Operator::Relation(['<', '=', '>'].map(|sign| signs.contains(sign))),
            ));
        }
        OPERATORS
            .into_iter()
            .find(|(word, ..)| self.take(word))
            .map(|(_, rank, operator)| (rank, operator))
    }

    fn operand(&mut self) -> anyhow::Result<Node> {
        ensure!(
            self.depth < MAX_DEPTH,
            "the expression nests more than {MAX_DEPTH} deep"
        );
        self.depth += 1;
        let operand = self.bare_operand();
        self.depth -= 1;
        operand
    }

    fn bare_operand(&mut self) -> anyhow::Result<Node> {
        let number = |value| Node::Constant(Outcome::Number(value));
        if let Some(sign) = ["-", "+", "NOT"].into_iter().find(|sign| self.take(sign)) {
            Ok(Node::Unary(sign, Box::new(self.operand()?)))
        } else if let Some(function) = FUNCTIONS.into_iter().find(|function| self.take(function)) {
            ensure!(self.take("("), self.expected("`(`"));
            Ok(Node::Unary(function, Box::new(self.bracketed()?)))
        } else if self.take("(") {
            self.bracketed()
        } else if self.take("\"") {
            let text = self.take_while(|c| c != '"');
            self.take("\"");
            Ok(Node::Constant(Outcome::Text(text.into())))
        } else if self.take("$") {
            let digits = self.take_while(|c| c.is_ascii_hexdigit());
            let value = u16::from_str_radix(digits, 16)
                .ok()
                .context("a hexadecimal number runs from $0 to $FFFF")?;
            Ok(number(i32::from(value).into()))
        } else if self.take("@") {
            let register = REGISTERS.into_iter().find(|(name, _)| self.take(name));
            Ok(Node::Register(
                register
                    .context("the registers are @A, @X, @Y, @S, @P and @PC")?
                    .1,
            ))
        } else if self
            .rest
            .starts_with(|c: char| c.is_ascii_digit() || c == '.')
        {
            Ok(number(self.number()?))
        } else if self.rest.starts_with(|c: char| c.is_ascii_alphabetic()) {
            self.variable()
        } else {
            Err(self.expected("a number, string or variable"))
        }
    }

    fn bracketed(&mut self) -> anyhow::Result<Node> {
        let inner = self.expression(0)?;
        ensure!(self.take(")"), self.expected("`)`"));
        Ok(inner)
    }

    fn number(&mut self) -> anyhow::Result<Real> {
        let start = self.rest;
        self.take_while(|c| c.is_ascii_digit());
        if self.take(".") {
            self.take_while(|c| c.is_ascii_digit());
        }
        if self.take("E") {
            _ = self.take("-") || self.take("+");
            self.take_while(|c| c.is_ascii_digit());
        }
        Ok(Real::parse(&start[..start.len() - self.rest.len()]).checked()?)
    }

    fn variable(&mut self) -> anyhow::Result<Node> {
        let is_function = |&(byte, word): &(u8, &str)| {
            (byte >= token::FIRST_FUNCTION || word == "FN") && self.rest.starts_with(word)
        };
        if let Some((_, word)) = token::all().find(is_function) {
            bail!(
                "the debugger doesn't work out {word}; it has {}",
                FUNCTIONS.join(", ")
            );
        }
        let start = self.rest;
        let ends_name = |rest: &str| {
            !rest.starts_with(|c: char| c.is_ascii_alphanumeric())
                || rest.starts_with("AND")
                || rest.starts_with("OR")
        };
        self.split(
            (1..start.len())
                .find(|&at| ends_name(&start[at..]))
                .unwrap_or(start.len()),
        );
        self.rest = self.rest.strip_prefix(['$', '%']).unwrap_or(self.rest);
        let name = stored_name(&start[..start.len() - self.rest.len()]);
        if !self.take("(") {
            let key = Variables::key(&name);
            return Ok(Node::Variable(name, key));
        }
        let mut subscripts = vec![self.expression(0)?];
        while self.take(",") {
            subscripts.push(self.expression(0)?);
        }
        ensure!(self.take(")"), self.expected("`)`"));
        Ok(Node::Element(name, subscripts))
    }
}
