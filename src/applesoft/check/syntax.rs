//! Applesoft's grammar: finds a line's names, its jumps and its first syntax error.

use std::ops::Range;

use crate::applesoft::token;
use crate::applesoft::tokenise::{Context, Piece};

/// Applesoft runs out of stack long before this.
const MAX_NESTING: usize = 100;

/// What a line holds, up to its first error. Places are columns of its row.
#[derive(Default)]
pub(super) struct Outline {
    pub names: Vec<Name>,
    pub jumps: Vec<Jump>,
    pub fault: Option<Fault>,
}

pub(super) struct Name {
    /// With its `$` or `%`, and without spaces.
    pub spelling: String,
    pub role: Role,
    pub columns: Range<usize>,
}

/// Names in different roles never clash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Simple,
    Array,
    Function,
}

pub(super) struct Jump {
    /// Empty where the number is missing, which means line 0.
    pub digits: String,
    pub columns: Range<usize>,
}

pub(super) struct Fault {
    pub expected: &'static str,
    pub columns: Range<usize>,
}

pub(super) fn outline(pieces: &[Piece]) -> Outline {
    let mut parser = Parser {
        pieces,
        at: 0,
        depth: 0,
        outline: Outline::default(),
    };
    if let Err(expected) = parser.line() {
        let end = pieces.last().map_or(0, |piece| piece.span.end);
        let columns = pieces
            .get(parser.at)
            .map_or(end..end, |piece| piece.span.clone());
        parser.outline.fault = Some(Fault { expected, columns });
    }
    parser.outline
}

/// An error names what should have come next.
type Parsed = Result<(), &'static str>;

struct Parser<'a> {
    pieces: &'a [Piece],
    at: usize,
    depth: usize,
    outline: Outline,
}

impl Parser<'_> {
    fn line(&mut self) -> Parsed {
        while self.at < self.pieces.len() {
            if self.eat("IF") {
                self.condition()?;
            } else if !self.eat(":") {
                self.statement()?;
                if !self.at_end() {
                    return Err("the end of the statement");
                }
            }
        }
        Ok(())
    }

    fn condition(&mut self) -> Parsed {
        self.expression()?;
        if !self.sees("GOTO") {
            self.expect("THEN")?;
            if self.byte().is_ascii_digit() {
                self.jump();
                self.skip_statement();
            }
        }
        Ok(())
    }

    fn statement(&mut self) -> Parsed {
        let Some(keyword) = token::keyword(self.byte()) else {
            return if self.byte().is_ascii_uppercase() {
                self.assignment()
            } else {
                Err("a statement")
            };
        };
        self.at += 1;
        match keyword {
            "END" | "STOP" | "RETURN" | "POP" | "RESUME" | "RESTORE" | "CLEAR" | "NEW" | "CONT"
            | "TEXT" | "GR" | "HGR" | "HGR2" | "HOME" | "TRACE" | "NOTRACE" | "NORMAL"
            | "INVERSE" | "FLASH" | "SHLOAD" | "LOAD" | "SAVE" => {}
            "PR#" | "IN#" | "HCOLOR=" | "HTAB" | "VTAB" | "ROT=" | "SCALE=" | "COLOR="
            | "SPEED=" | "HIMEM:" | "LOMEM:" => self.expression()?,
            "REM" | "DATA" | "&" | "LIST" | "DEL" => self.skip_statement(),
            "CALL" => {
                // The routine may read arguments of its own.
                self.expression()?;
                self.skip_statement();
            }
            "LET" => self.assignment()?,
            "PRINT" => self.print_items()?,
            "FOR" => {
                self.name(Role::Simple)?;
                self.expressions_after(&["=", "TO"])?;
                self.optional(&["STEP"])?;
            }
            "NEXT" | "RUN" if self.at_end() => {}
            "NEXT" | "DIM" | "READ" | "GET" => self.list(Self::variable)?,
            "INPUT" => {
                if self.string() {
                    self.expect(";")?;
                }
                self.list(Self::variable)?;
            }
            "STORE" | "RECALL" => self.name(Role::Array)?,
            "PLOT" | "POKE" => self.pair()?,
            "WAIT" => {
                self.pair()?;
                self.optional(&[","])?;
            }
            "HLIN" | "VLIN" => {
                self.pair()?;
                self.expressions_after(&["AT"])?;
            }
            "HPLOT" => {
                self.eat("TO");
                self.pair()?;
                while self.eat("TO") {
                    self.pair()?;
                }
            }
            "DRAW" | "XDRAW" => {
                self.expression()?;
                self.optional(&["AT", ","])?;
            }
            "GOTO" | "GOSUB" | "RUN" | "ONERR" => {
                if keyword == "ONERR" {
                    self.expect("GOTO")?;
                }
                self.jump();
                self.skip_statement();
            }
            "ON" => {
                self.expression()?;
                if !self.eat("GOSUB") {
                    self.expect("GOTO").or(Err("GOTO or GOSUB"))?;
                }
                self.jump();
                while self.eat(",") {
                    self.jump();
                }
            }
            "DEF" => {
                self.expect("FN")?;
                self.name(Role::Function)?;
                self.expect("(")?;
                self.name(Role::Simple)?;
                self.expect(")")?;
                self.expressions_after(&["="])?;
            }
            _ => {
                self.at -= 1;
                return Err("a statement");
            }
        }
        Ok(())
    }

    fn assignment(&mut self) -> Parsed {
        self.variable()?;
        self.expressions_after(&["="])
    }

    fn print_items(&mut self) -> Parsed {
        while !self.at_end() {
            if self.eat("TAB(") || self.eat("SPC(") {
                self.expression()?;
                self.expect(")")?;
            } else if !self.eat(",") && !self.eat(";") {
                self.expression()?;
            }
        }
        Ok(())
    }

    fn expression(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err("fewer brackets");
        }
        self.operand()?;
        while self.operator() {
            self.operand()?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn operator(&mut self) -> bool {
        let start = self.at;
        while self.eat_any(&["<", "=", ">"]) {}
        self.at > start || self.eat_any(&["+", "-", "*", "/", "^", "AND", "OR"])
    }

    fn operand(&mut self) -> Parsed {
        while self.eat_any(&["+", "-", "NOT"]) {}
        if self.string() || self.number() {
            return Ok(());
        }
        let byte = self.byte();
        let separators: &[_] = match token::keyword(byte) {
            None if byte.is_ascii_uppercase() => return self.variable(),
            None if byte == b'(' => &["("],
            Some("SCRN(") => &["SCRN(", ","],
            Some("FN") => {
                self.at += 1;
                self.name(Role::Function)?;
                &["("]
            }
            Some(function) if byte >= token::FIRST_FUNCTION => {
                self.at += 1;
                if matches!(function, "LEFT$" | "RIGHT$" | "MID$") {
                    &["(", ","]
                } else {
                    &["("]
                }
            }
            _ => return Err("a value"),
        };
        self.expressions_after(separators)?;
        if token::keyword(byte) == Some("MID$") {
            self.optional(&[","])?;
        }
        self.expect(")")
    }

    fn variable(&mut self) -> Parsed {
        self.name(Role::Simple)?;
        if self.eat("(") {
            if let Some(name) = self.outline.names.last_mut() {
                name.role = Role::Array;
            }
            self.list(Self::expression)?;
            self.expect(")")?;
        }
        Ok(())
    }

    fn name(&mut self, role: Role) -> Parsed {
        if !self.byte().is_ascii_uppercase() {
            return Err("a name");
        }
        let start = self.at;
        self.skip(u8::is_ascii_alphanumeric);
        self.eat_any(&["$", "%"]);
        let (spelling, columns) = self.since(start);
        self.outline.names.push(Name {
            spelling,
            role,
            columns,
        });
        Ok(())
    }

    fn jump(&mut self) {
        let start = self.at;
        self.skip(u8::is_ascii_digit);
        let (digits, columns) = self.since(start);
        self.outline.jumps.push(Jump { digits, columns });
    }

    fn number(&mut self) -> bool {
        let start = self.at;
        self.skip(|byte| byte.is_ascii_digit() || *byte == b'.');
        if self.at > start && self.eat("E") {
            self.eat_any(&["+", "-"]);
            self.skip(u8::is_ascii_digit);
        }
        self.at > start
    }

    fn string(&mut self) -> bool {
        let found = self.eat("\"");
        while self
            .pieces
            .get(self.at)
            .is_some_and(|piece| piece.context == Context::Quoted)
        {
            self.at += 1;
        }
        found
    }

    fn pair(&mut self) -> Parsed {
        self.expression()?;
        self.expressions_after(&[","])
    }

    fn list(&mut self, item: fn(&mut Self) -> Parsed) -> Parsed {
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        Ok(())
    }

    /// Each separator in turn, with an expression after it.
    fn expressions_after(&mut self, separators: &[&'static str]) -> Parsed {
        separators
            .iter()
            .try_for_each(|separator| self.expect(separator).and_then(|()| self.expression()))
    }

    fn optional(&mut self, separators: &[&'static str]) -> Parsed {
        if self.sees(separators[0]) {
            self.expressions_after(separators)
        } else {
            Ok(())
        }
    }

    /// The text and columns of the pieces from `start` up to here, or the columns of the one before if there are none.
    fn since(&self, start: usize) -> (String, Range<usize>) {
        let text = self.pieces[start..self.at]
            .iter()
            .map(|piece| char::from(piece.byte))
            .collect();
        (
            text,
            self.pieces[start.min(self.at - 1)].span.start..self.pieces[self.at - 1].span.end,
        )
    }

    /// The next byte, or 0 at the end of the line.
    fn byte(&self) -> u8 {
        self.pieces.get(self.at).map_or(0, |piece| piece.byte)
    }

    fn at_end(&self) -> bool {
        let ends = |piece: &Piece| piece.byte == b':' && piece.context.after(b':') == Context::Code;
        self.pieces.get(self.at).is_none_or(ends)
    }

    fn skip_statement(&mut self) {
        while !self.at_end() {
            self.at += 1;
        }
    }

    fn skip(&mut self, wanted: fn(&u8) -> bool) {
        while wanted(&self.byte()) {
            self.at += 1;
        }
    }

    fn sees(&self, text: &str) -> bool {
        token::keyword(self.byte())
            .map_or(text.as_bytes() == [self.byte()], |keyword| keyword == text)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.sees(text);
        self.at += usize::from(found);
        found
    }

    fn eat_any(&mut self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.eat(text))
    }

    fn expect(&mut self, text: &'static str) -> Parsed {
        if self.eat(text) { Ok(()) } else { Err(text) }
    }
}
