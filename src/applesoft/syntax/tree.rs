//! The nodes of the tree. Every type is known from the text, so numbers and strings have nodes of their own.

use std::cmp::Ordering;

use super::Name;
use crate::applesoft::{BasicError, Real};

/// The address in the program of a byte that identifies one construct.
pub(crate) type Site = u16;

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Number(Number),
    Text(Text),
}

#[derive(Clone, Debug)]
pub(crate) enum Number {
    Literal(Literal),
    Simple(Name),
    Element(Variable),
    Add(Box<[Number; 2]>),
    Subtract(Box<[Number; 2]>),
    Multiply(Box<[Number; 2]>),
    Divide(Box<[Number; 2]>),
    Power(Box<[Number; 2]>),
    And(Box<[Number; 2]>),
    Or(Box<[Number; 2]>),
    Compare(Relation, Box<[Number; 2]>),
    CompareTexts(Relation, Box<[Text; 2]>),
    Negate(Box<Number>),
    Not(Box<Number>),
    Apply(Function, Box<Number>),
    Random(Box<Number>),
    /// FN.
    Call(Name, Box<Number>),
    Length(Box<Text>),
    /// ASC.
    Code(Box<Text>),
    /// VAL.
    Value(Box<Text>),
    /// A number rounded down, which must lie in a range.
    Whole(Whole, Box<Number>),
    /// Its site is its closing bracket. PEEK has one argument, an address.
    Probe(Probe, Site, Box<[Expression]>),
    Fail(Box<Failure>),
}

#[derive(Clone, Debug)]
pub(crate) enum Text {
    Literal(Box<[u8]>),
    Variable(Variable),
    Join(Box<[Text; 2]>),
    Left(Box<(Text, Number)>),
    Right(Box<(Text, Number)>),
    Middle(Box<(Text, Number, Number)>),
    /// CHR$.
    Character(Box<Number>),
    /// STR$.
    Numeral(Box<Number>),
    Fail(Box<Failure>),
}

/// A constant, read from its text in each arithmetic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Literal {
    pub real: Real,
    pub double: f64,
}

/// A simple variable if it has no subscripts.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: Name,
    pub subscripts: Box<[Number]>,
}

/// An error, with what Applesoft works out before it finds it.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub before: Vec<Expression>,
    pub error: BasicError,
}

/// The orders for which a comparison holds: bit 0 for less, 1 for equal and 2 for greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Relation(pub(super) u8);

impl Relation {
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        self.0 >> (order as i8 + 1) & 1 == 1
    }
}

/// The functions of one number that depend on nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Sgn,
    Int,
    Abs,
    Sqr,
    Log,
    Exp,
    Cos,
    Sin,
    Tan,
    Atn,
}

/// The range of a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Whole {
    /// From the first to the second, and never negative.
    Byte(u8, u8),
    /// Up to this; negative ones count back from 65,536.
    Address(u16),
}

/// What only a machine can know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Probe {
    Peek,
    Pdl,
    Scrn,
    Fre,
    Pos,
    Usr,
    /// The number of shapes in the table, which DRAW checks.
    Shapes,
    /// `@A` and its like, which only a typed query has: an index into [`REGISTERS`].
    Register(u8),
}

pub(crate) const REGISTERS: [&str; 6] = ["PC", "A", "X", "Y", "S", "P"];

/// The line that a statement names.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    /// `None` past 63999, which is a syntax error when it is read.
    pub line: Option<u16>,
    /// Left for whoever links the lines into a program.
    pub target: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Number(Site, Number),
    Text(Text),
    Tab(Number),
    Spaces(Number),
    Comma,
    NewLine,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub name: Name,
    pub first: Number,
    pub last: Number,
    pub step: Option<Number>,
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    /// An empty statement, REM or DATA.
    Nothing,
    LetNumber(Variable, Number),
    LetText(Variable, Text),
    Print(Box<[Item]>),
    /// With the statement after THEN. A false condition skips the rest of the line.
    If(Number, Box<Statement>),
    Goto(Jump),
    Gosub(Jump),
    On {
        selector: Number,
        jumps: Box<[Jump]>,
        is_gosub: bool,
    },
    Return,
    Pop,
    For(Box<Loop>),
    Next(Box<[Variable]>),
    Dim(Box<[Variable]>),
    Read(Box<[Variable]>),
    Input(Option<Box<[u8]>>, Box<[Variable]>),
    Get(Box<[Variable]>),
    Restore,
    Def {
        name: Name,
        parameter: Name,
        formula: Number,
    },
    OnErr(Jump),
    Resume,
    /// END, STOP or NEW, which all return to the prompt.
    End,
    Del(u16, u16),
    Clear,
    Run(Option<Jump>),
    Cont,
    Himem(Number),
    Lomem(Number),
    Poke(Box<[Number; 2]>),
    /// CALL with its address, or `&`; and whether text follows for the routine to read.
    Call(Option<Number>, bool),
    /// A statement that works the screen or another device, by its keyword, with its arguments.
    Device(Device, Box<[Number]>),
    Fail(Failure),
}

/// The devices, as far as they differ to a program's variables and its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Device {
    /// PLOT, HLIN or VLIN. Once all are known, the arguments from the first index to the second must be columns.
    Blocks(u8, u8),
    /// A statement that writes to a hi-res page.
    Hires,
    /// DRAW or XDRAW, whose first argument is a shape.
    Shape,
    /// HTAB.
    Column,
    /// HOME or VTAB.
    Row,
    /// A statement that reads a cassette or hands over to a card.
    Peripheral,
    Other,
}

/// One statement of a line.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    /// Its first byte.
    pub site: Site,
    pub statement: Statement,
    /// Whether text is left over, which is a syntax error if the statement runs on into it.
    pub has_remainder: bool,
}

impl Number {
    /// The value, if it is a literal with or without a sign.
    pub fn constant(&self) -> Option<Real> {
        match self {
            Self::Literal(literal) => Some(literal.real),
            Self::Negate(operand) => Some(-operand.constant()?),
            _ => None,
        }
    }
}

impl Statement {
    /// What is done if every condition holds.
    pub fn consequence(&self) -> &Self {
        match self {
            Self::If(_, then) => then.consequence(),
            other => other,
        }
    }

    pub fn jumps_mut(&mut self) -> &mut [Jump] {
        match self {
            Self::Goto(jump) | Self::Gosub(jump) | Self::OnErr(jump) | Self::Run(Some(jump)) => {
                std::slice::from_mut(jump)
            }
            Self::On { jumps, .. } => jumps,
            Self::If(_, then) => then.jumps_mut(),
            _ => &mut [],
        }
    }
}
