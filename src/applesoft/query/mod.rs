//! Expressions that a user types, worked out by the host so that the machine is left as it is.

mod assignment;
mod onlooker;
mod tokens;

use std::fmt;
use std::str::FromStr;

use self::onlooker::Onlooker;
use self::tokens::Tokens;
use super::syntax::{Expression, Name, Number, Parser, Text};
use super::{BasicError, Real, Value, Variables, printable};

pub(crate) use assignment::Assignment;

/// An Applesoft expression, or a whole array such as `R()`. It displays as it was typed, in capitals.
///
/// It may also hold hexadecimal numbers such as `$FF`, and the registers `@A`, `@X`, `@Y`, `@S`, `@P` and `@PC`.
///
/// ```
/// use xval::applesoft::Query;
/// use xval::machine::{Config, Machine, Rom};
///
/// let mut apple = Machine::new(&Rom::built_in(), Config::default());
/// apple.type_keys("X = 7\n");
/// apple.run_for(10_000_000);
/// let square: Query = "X ^ 2".parse()?;
/// assert_eq!(square.answer(apple.memory())?.to_string(), "49.0000001");
/// # Ok::<(), anyhow::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Query {
    text: String,
    subject: Subject,
}

#[derive(Clone, Debug)]
enum Subject {
    Value(Expression),
    Array(Name),
}

/// What a query comes to. It displays as PRINT shows it, a string in quotes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// A number, rounded as assignment would round it.
    Number(Real),
    /// The codes of a string.
    Text(Vec<u8>),
}

/// Why some text is no query.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QueryError {
    /// It has a character that can't be typed.
    #[error("the Apple II+ has no {0:?}")]
    Untypable(char),
    /// It has a `$` with no number after it, or too large a one.
    #[error("a hexadecimal number runs from $0 to $FFFF")]
    Hexadecimal,
    /// It calls a function that needs the machine to run.
    #[error("{0} needs the machine to run, so it can't be worked out from outside")]
    Refused(&'static str),
    /// Its brackets, signs and functions nest too deeply.
    #[error("the expression nests more than {} deep", Parser::MAX_NESTING)]
    TooDeep,
    /// It stops short of this.
    #[error("{0} is missing at the end")]
    Missing(String),
    /// Applesoft's grammar refuses it.
    #[error("expected {expected} at `{rest}`")]
    Unexpected {
        /// What should have come.
        expected: String,
        /// The text from there on.
        rest: String,
    },
}

/// What a query can see of a machine.
pub trait Inspect {
    /// RAM, from address 0.
    fn memory(&self) -> &[u8];

    /// What PEEK would give, without touching any device.
    fn peek(&self, address: u16) -> u8 {
        let byte = self.memory().get(usize::from(address));
        byte.copied().unwrap_or(0)
    }

    /// The register of this name, if there is a processor.
    fn register(&self, _name: &str) -> Option<u16> {
        None
    }
}

impl Inspect for [u8] {
    fn memory(&self) -> &[u8] {
        self
    }
}

impl<const N: usize> Inspect for [u8; N] {
    fn memory(&self) -> &[u8] {
        self
    }
}

impl FromStr for Query {
    type Err = QueryError;

    fn from_str(text: &str) -> Result<Self, QueryError> {
        let tokens = Tokens::new(text)?;
        tokens.parse(|parser| tokens.query(parser))
    }
}

impl Query {
    /// The queries in a list such as `D, R(), N$`.
    pub fn list(text: &str) -> Result<Vec<Self>, QueryError> {
        let tokens = Tokens::new(text)?;
        tokens.parse(|parser| {
            let mut queries = vec![tokens.query(parser)];
            while parser.eat(",") || parser.eat(";") {
                queries.push(tokens.query(parser));
            }
            queries
        })
    }

    /// Whether it is a whole array.
    pub fn is_array(&self) -> bool {
        matches!(self.subject, Subject::Array(_))
    }

    /// The stored name, if the query is one simple variable.
    pub fn as_variable(&self) -> Option<String> {
        let (name, is_array) = self.name()?;
        (!is_array).then(|| name.to_string())
    }

    /// The array's stored name, if the query is an array or one of its elements.
    pub fn as_array(&self) -> Option<String> {
        let (name, is_array) = self.name()?;
        is_array.then(|| name.to_string())
    }

    fn name(&self) -> Option<(Name, bool)> {
        match &self.subject {
            Subject::Array(name) => Some((*name, true)),
            Subject::Value(Expression::Number(Number::Simple(name))) => Some((*name, false)),
            Subject::Value(
                Expression::Number(Number::Element(variable))
                | Expression::Text(Text::Variable(variable)),
            ) => Some((variable.name, !variable.subscripts.is_empty())),
            Subject::Value(_) => None,
        }
    }

    /// The value. As in BASIC, what was never set is 0 or empty; a whole array is a bad subscript.
    pub fn answer(&self, machine: &(impl Inspect + ?Sized)) -> Result<Answer, BasicError> {
        match &self.subject {
            Subject::Value(expression) => Onlooker::new(machine).answer(expression),
            Subject::Array(_) => Err(BasicError::BAD_SUBSCRIPT),
        }
    }

    /// Shows `visit` the one value of an expression, or each element of an array with its
    /// subscripts, of which the last varies fastest. An array that does not exist has no elements.
    pub fn each(
        &self,
        machine: &(impl Inspect + ?Sized),
        mut visit: impl FnMut(&[usize], Answer),
    ) -> Result<(), BasicError> {
        let Subject::Array(name) = self.subject else {
            visit(&[], self.answer(machine)?);
            return Ok(());
        };
        if let Some(array) = Variables::new(machine.memory()).array_named(name) {
            array.each(usize::MAX, |subscripts, value| {
                visit(subscripts, value.into())
            });
        }
        Ok(())
    }
}

impl PartialEq for Query {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "\"{}\"", printable(text)),
        }
    }
}

/// A function comes to the address of its formula.
impl From<Value<'_>> for Answer {
    fn from(value: Value<'_>) -> Self {
        match value {
            Value::String(text) => Self::Text(text.to_vec()),
            number => Self::Number(number.number()),
        }
    }
}
