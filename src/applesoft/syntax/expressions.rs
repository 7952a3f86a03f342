//! Expressions, by precedence climbing.

use super::{
    Expression, Failure, Function, Kind, Literal, Name, Number, Parser, Probe, REGISTERS, Relation,
    Role, Text, Variable, Whole, numeral,
};
use crate::applesoft::arithmetic::Arithmetic;
use crate::applesoft::{BasicError, Real, token};

/// More than a line can hold. It bounds the depth of a tree.
const MAX_OPERANDS: usize = 500;
const RELATIONS: [&str; 3] = ["<", "=", ">"];

pub(super) const BYTE: Whole = Whole::Byte(0, u8::MAX);
pub(super) const ADDRESS: Whole = Whole::Address(u16::MAX);
/// A row of the lo-res screen. A column is first checked as one.
pub(super) const BLOCK: Whole = Whole::Byte(0, 47);

type Join = fn(Box<[Number; 2]>) -> Number;

/// An operator's rank, and its node unless it is a relation.
fn operator(word: &str) -> Option<(u8, Option<Join>)> {
    let (rank, join): (_, Join) = match word {
        "OR" => (1, Number::Or),
        "AND" => (2, Number::And),
        "<" | "=" | ">" => return Some((3, None)),
        "+" => (4, Number::Add),
        "-" => (4, Number::Subtract),
        "*" => (5, Number::Multiply),
        "/" => (5, Number::Divide),
        "^" => (6, Number::Power),
        _ => return None,
    };
    Some((rank, Some(join)))
}

fn function(word: &str) -> Option<Function> {
    Some(match word {
        "SGN" => Function::Sgn,
        "INT" => Function::Int,
        "ABS" => Function::Abs,
        "SQR" => Function::Sqr,
        "LOG" => Function::Log,
        "EXP" => Function::Exp,
        "COS" => Function::Cos,
        "SIN" => Function::Sin,
        "TAN" => Function::Tan,
        "ATN" => Function::Atn,
        _ => return None,
    })
}

impl From<Number> for Expression {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<Text> for Expression {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

impl From<Variable> for Expression {
    fn from(variable: Variable) -> Self {
        match variable.name.kind() {
            Kind::String => Text::Variable(variable).into(),
            _ if variable.subscripts.is_empty() => Number::Simple(variable.name).into(),
            _ => Number::Element(variable).into(),
        }
    }
}

impl From<Failure> for Expression {
    fn from(failure: Failure) -> Self {
        Self::Number(failure.into())
    }
}

impl Expression {
    pub(super) fn into_number(self) -> Number {
        match self {
            Self::Number(number) => number,
            text => Failure::new(BasicError::TYPE_MISMATCH, [text]).into(),
        }
    }

    pub(super) fn into_text(self) -> Text {
        match self {
            Self::Text(text) => text,
            number => Text::Fail(Box::new(Failure::new(BasicError::TYPE_MISMATCH, [number]))),
        }
    }

    fn into_whole(self, range: Whole) -> Number {
        Number::Whole(range, Box::new(self.into_number()))
    }
}

impl Literal {
    fn read(text: &str) -> Number {
        match Real::parse(text).checked() {
            Ok(real) => Number::Literal(Self {
                real,
                double: f64::read(text),
            }),
            Err(error) => Failure::new(error.into(), []).into(),
        }
    }
}

impl Parser<'_> {
    /// How deep brackets, signs and functions may nest. Applesoft's stack is full before that.
    pub const MAX_NESTING: usize = 40;
    /// What a fault expects when they nest deeper.
    pub const LESS_NESTING: &'static str = "fewer brackets";
    pub(super) const FEWER_OPERANDS: &'static str = "a shorter statement";

    pub fn expression(&mut self) -> Expression {
        self.expression_above(0)
    }

    pub(super) fn number(&mut self) -> Number {
        self.expression().into_number()
    }

    pub(super) fn whole(&mut self, range: Whole) -> Number {
        self.expression().into_whole(range)
    }

    /// Where a separator is missing, the statement has failed and this is the failure.
    pub(super) fn whole_after(&mut self, separator: &'static str, range: Whole) -> Number {
        self.expect(separator);
        self.whole(range)
    }

    fn expression_above(&mut self, outer_rank: u8) -> Expression {
        let mut left = self.operand();
        while let Some((rank, join)) = operator(self.word()).filter(|op| op.0 > outer_rank) {
            let is_sum = self.word() == "+";
            let mut relation = Relation(0);
            match join {
                Some(_) => self.advance(),
                None => relation = self.relation(),
            }
            left = match (left, self.expression_above(rank), join) {
                (Expression::Number(a), Expression::Number(b), Some(join)) => {
                    join(Box::new([a, b])).into()
                }
                (Expression::Number(a), Expression::Number(b), None) => {
                    Number::Compare(relation, Box::new([a, b])).into()
                }
                (Expression::Text(a), Expression::Text(b), None) => {
                    Number::CompareTexts(relation, Box::new([a, b])).into()
                }
                (Expression::Text(a), Expression::Text(b), _) if is_sum => {
                    Text::Join(Box::new([a, b])).into()
                }
                (a, b, _) => Failure::new(BasicError::TYPE_MISMATCH, [a, b]).into(),
            };
        }
        left
    }

    /// Signs in any order, each at most once.
    fn relation(&mut self) -> Relation {
        let mut signs = 0;
        while let Some(sign) = RELATIONS.iter().position(|&sign| sign == self.word()) {
            if signs >> sign & 1 == 1 {
                self.fault("a value");
            } else {
                signs |= 1 << sign;
                self.advance();
            }
        }
        Relation(signs)
    }

    fn operand(&mut self) -> Expression {
        self.operands += 1;
        if self.depth > Self::MAX_NESTING || self.operands > MAX_OPERANDS {
            self.fault(match self.operands {
                ..=MAX_OPERANDS => Self::LESS_NESTING,
                _ => Self::FEWER_OPERANDS,
            });
            return Failure::new(BasicError::OUT_OF_MEMORY, []).into();
        }
        while self.eat("+") {}
        self.depth += 1;
        let operand = self.unsigned_operand();
        self.depth -= 1;
        operand
    }

    fn unsigned_operand(&mut self) -> Expression {
        match (self.byte(), self.word()) {
            (b'0'..=b'9' | b'.', _) => {
                let (text, length) = numeral(&self.bytes[self.at..]);
                self.go_to(self.at + length);
                Literal::read(&text).into()
            }
            (b'A'..=b'Z', _) => self.variable().into(),
            (b'"', _) => Text::Literal(self.quoted()).into(),
            (b'(', _) => self.bracketed(),
            (b'@', _) if self.is_query => self.register(),
            (_, sign @ ("-" | "NOT")) => {
                self.advance();
                let operand = Box::new(self.operand().into_number());
                match sign {
                    "-" => Number::Negate(operand).into(),
                    _ => Number::Not(operand).into(),
                }
            }
            (_, "FN") => {
                self.advance();
                match self.real_name(Role::Function) {
                    Ok(name) => Number::Call(name, Box::new(self.bracketed().into_number())).into(),
                    Err(failure) => failure.into(),
                }
            }
            (token::FIRST_FUNCTION.., word) if !word.is_empty() => {
                self.advance();
                self.call(word)
            }
            _ => {
                self.fault("a value");
                Failure::syntax([]).into()
            }
        }
    }

    fn bracketed(&mut self) -> Expression {
        self.expect("(");
        let inner = self.expression();
        self.closed(inner)
    }

    /// Steps over the bracket that must follow `inner`.
    pub(super) fn closed(&mut self, inner: Expression) -> Expression {
        if self.expect(")") {
            inner
        } else {
            Failure::syntax([inner]).into()
        }
    }

    /// A built-in function, from after its keyword.
    fn call(&mut self, word: &str) -> Expression {
        if word == "SCRN(" {
            let block = [self.whole(BLOCK), self.whole_after(",", BLOCK)];
            let site = self.site();
            return match self.expect(")") {
                true => self.probe(Probe::Scrn, site, block.map(Expression::Number)),
                false => Failure::syntax(block.map(Expression::Number)).into(),
            };
        }
        self.expect("(");
        let inner = self.expression();
        if matches!(word, "LEFT$" | "RIGHT$" | "MID$") {
            return self.substring(word, inner.into_text());
        }
        let site = self.site();
        let argument = self.closed(inner);
        let number = |argument: Expression| Box::new(argument.into_number());
        let text = |argument: Expression| Box::new(argument.into_text());
        if let Some(function) = function(word) {
            return Number::Apply(function, number(argument)).into();
        }
        match word {
            "RND" => Number::Random(number(argument)).into(),
            "LEN" => Number::Length(text(argument)).into(),
            "ASC" => Number::Code(text(argument)).into(),
            "VAL" => Number::Value(text(argument)).into(),
            "STR$" => Text::Numeral(number(argument)).into(),
            "CHR$" => Text::Character(Box::new(argument.into_whole(BYTE))).into(),
            "PEEK" => self.probe(Probe::Peek, site, [argument.into_whole(ADDRESS).into()]),
            "PDL" => self.probe(Probe::Pdl, site, [argument.into_whole(BYTE).into()]),
            "FRE" => self.probe(Probe::Fre, site, [argument]),
            "POS" => self.probe(Probe::Pos, site, [argument]),
            _ => self.probe(Probe::Usr, site, [argument]),
        }
    }

    fn probe<const N: usize>(
        &mut self,
        probe: Probe,
        site: u16,
        arguments: [Expression; N],
    ) -> Expression {
        self.notes.probes.push((site, probe));
        Number::Probe(probe, site, arguments.into()).into()
    }

    fn substring(&mut self, word: &str, text: Text) -> Expression {
        let count = self.whole_after(",", Whole::Byte(1, u8::MAX));
        let length = match word == "MID$" && self.eat(",") {
            true => self.whole(BYTE),
            false => Literal::read("255"),
        };
        if !self.expect(")") {
            return Failure::syntax([text.into(), count.into(), length.into()]).into();
        }
        match word {
            "LEFT$" => Text::Left(Box::new((text, count))).into(),
            "RIGHT$" => Text::Right(Box::new((text, count))).into(),
            _ => Text::Middle(Box::new((text, count, length))).into(),
        }
    }

    fn register(&mut self) -> Expression {
        self.advance();
        let rest = &self.bytes[self.at..];
        let is_next = |name: &&str| rest.starts_with(name.as_bytes());
        let Some(index) = REGISTERS.iter().position(is_next) else {
            self.fault("a register: A, X, Y, S, P or PC");
            return Failure::syntax([]).into();
        };
        self.go_to(self.at + REGISTERS[index].len());
        self.probe(Probe::Register(index as u8), 0, [])
    }

    /// A variable or an element. One that is malformed has a failure as its last subscript.
    pub fn variable(&mut self) -> Variable {
        let noted = self.notes.names.len();
        let name = self.name(Role::Simple).unwrap_or(Name::MISSING);
        let mut subscripts = Vec::new();
        if self.eat("(") {
            if let Some(mention) = self.notes.names.get_mut(noted) {
                mention.role = Role::Array;
            }
            subscripts.push(self.number());
            while self.eat(",") {
                subscripts.push(self.number());
            }
            self.expect(")");
        }
        if self.has_failed {
            subscripts.push(Failure::syntax([]).into());
        }
        Variable {
            name,
            subscripts: subscripts.into(),
        }
    }

    /// Steps over a name with empty brackets, if one comes next. Only a query has them.
    pub fn whole_array(&mut self) -> Option<Name> {
        let start = self.at;
        let name = self
            .byte()
            .is_ascii_uppercase()
            .then(|| self.name(Role::Array))?;
        if self.eat("(") && self.eat(")") {
            return name;
        }
        self.at = start;
        None
    }

    /// The name of a function, of its parameter or of a loop's variable, which has no `$` or `%`.
    pub(super) fn real_name(&mut self, role: Role) -> Result<Name, Failure> {
        let start = self.at;
        let name = self.name(role).ok_or(Failure::syntax([]))?;
        match (name.kind(), role) {
            (Kind::Real, Role::Function) => Ok(name.with_kind(Kind::Function)),
            (Kind::Real, _) => Ok(name),
            (Kind::String, _) => {
                self.has_failed = true;
                Err(Failure::new(BasicError::TYPE_MISMATCH, []))
            }
            _ => {
                self.at = start;
                self.fault("a name without %");
                Err(Failure::syntax([]))
            }
        }
    }
}
