//! Assignments that a user types, as the bytes to be written to a machine's memory.

use std::str::FromStr;

use super::{Answer, Inspect, Onlooker, Query, QueryError, Subject, Tokens};
use crate::applesoft::address::{self, word};
use crate::applesoft::evaluate::Evaluate;
use crate::applesoft::syntax::{Expression, Kind, Variable};
use crate::applesoft::{BasicError, Variables};

/// `variable = expression`, as typed.
#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    /// The variable, as a query.
    pub target: Query,
    variable: Variable,
    value: Expression,
    text: String,
}

/// What an assignment does to memory.
#[derive(Debug, Default)]
pub(crate) struct Writes {
    /// Addresses with their new bytes, in order.
    pub blocks: Vec<(u16, Vec<u8>)>,
    /// Whether it takes free memory, which a statement under way may be using.
    pub allocates: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum AssignmentError {
    #[error(transparent)]
    Basic(#[from] BasicError),
    #[error("there is no such array yet")]
    NoArray,
}

impl FromStr for Assignment {
    type Err = QueryError;

    fn from_str(text: &str) -> Result<Self, QueryError> {
        let tokens = Tokens::new(text)?;
        tokens.parse(|parser| {
            let variable = parser.variable();
            let target = Query {
                text: tokens.text(0..parser.position()),
                subject: Subject::Value(variable.clone().into()),
            };
            parser.expect("=");
            Self {
                target,
                variable,
                value: parser.expression(),
                text: tokens.text(0..parser.position()),
            }
        })
    }
}

impl PartialEq for Assignment {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Assignment {
    /// Stores the value as Applesoft would, creating a simple variable if need be.
    pub fn writes(&self, machine: &impl Inspect) -> Result<Writes, AssignmentError> {
        let (memory, name) = (machine.memory(), self.variable.name);
        let variables = Variables::new(memory);
        let mut onlooker = Onlooker::new(machine);
        let subscripts: Vec<usize> = onlooker.subscripted(&self.variable, |_, _, subscripts| {
            Ok(subscripts.iter().map(|&at| at.into()).collect())
        })?;
        let mut writes = Writes::default();
        let mut free = word(memory, address::ARRAYS_END)..word(memory, address::STRINGS_START);
        let mut claim = |size: usize, writes: &mut Writes| {
            writes.allocates = true;
            let fits = size < free.len() && free.end <= address::RAM_END;
            free.start = free.start.saturating_add(size as u16);
            fits.then_some(size as u16).ok_or(BasicError::OUT_OF_MEMORY)
        };
        let place = if !subscripts.is_empty() {
            let array = variables
                .array_named(name)
                .ok_or(AssignmentError::NoArray)?;
            array
                .address(&subscripts)
                .ok_or(BasicError::BAD_SUBSCRIPT)?
        } else if let Some(place) = variables.address(name) {
            place
        } else {
            let size = claim(Variables::ENTRY_SIZE, &mut writes)?;
            let [start, end] =
                [address::ARRAYS_START, address::ARRAYS_END].map(|at| word(memory, at));
            let arrays = memory.get(start.into()..end.into());
            let arrays = arrays.ok_or(BasicError::OUT_OF_MEMORY)?;
            writes
                .blocks
                .push((start, [&name.key()[..], &[0; 5], arrays].concat()));
            writes.point(address::ARRAYS_START, start + size);
            writes.point(address::ARRAYS_END, end + size);
            start + 2
        };
        let bytes = match (name.kind(), onlooker.exact(&self.value)?) {
            (Kind::Real, Answer::Number(number)) => {
                number.to_packed().map_err(BasicError::from)?.into()
            }
            (Kind::Integer, Answer::Number(number)) => {
                let whole = number.to_integer().map_err(BasicError::from)?;
                whole.to_be_bytes().into()
            }
            (Kind::String, Answer::Text(codes)) => {
                let length = u8::try_from(codes.len()).or(Err(BasicError::STRING_TOO_LONG))?;
                let start = word(memory, address::STRINGS_START) - claim(codes.len(), &mut writes)?;
                writes.blocks.push((start, codes));
                writes.point(address::STRINGS_START, start);
                [&[length][..], &start.to_le_bytes()].concat()
            }
            _ => return Err(BasicError::TYPE_MISMATCH.into()),
        };
        writes.blocks.push((place, bytes));
        Ok(writes)
    }
}

impl Writes {
    fn point(&mut self, pointer: u16, at: u16) {
        self.blocks.push((pointer, at.to_le_bytes().into()));
    }
}
