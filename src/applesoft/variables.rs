//! Reads BASIC's variables and arrays from a memory image, whatever state it is in.

use super::address::{self, word};
use super::syntax::{Kind, Name, Parser, Role};
use super::{Real, printable};

/// An array's name, total size and number of dimensions.
const ARRAY_HEADER: usize = 5;

/// What a variable or an array element holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'m> {
    /// A real number, as its five packed bytes.
    Real([u8; 5]),
    /// The value of a `%` variable.
    Integer(i16),
    /// The characters of a `$` variable.
    String(&'m [u8]),
    /// A function, as the address of its formula.
    Function(u16),
}

/// A simple variable, or a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable<'m> {
    /// The name as it is stored: `X`, `N1%`, `A$` or `FN F`.
    pub name: String,
    /// The address of the value.
    pub address: u16,
    /// The value.
    pub value: Value<'m>,
}

/// An array.
#[derive(Clone, Debug)]
pub struct Array<'m> {
    /// The name as it is stored, without brackets: `X`, `N1%` or `A$`.
    pub name: String,
    /// The number of elements along each dimension, in the order of the subscripts: one more than DIM said.
    pub dimensions: Vec<usize>,
    kind: Kind,
    start: usize,
    count: usize,
    memory: &'m [u8],
}

/// The variables in a memory image. Reading stops at the first entry that makes no sense.
#[derive(Clone, Copy, Debug)]
pub struct Variables<'m> {
    memory: &'m [u8],
}

impl Value<'_> {
    /// What a numeric variable holds; otherwise the length of a string or the address of a formula.
    pub(crate) fn number(self) -> Real {
        match self {
            Self::Real(packed) => Real::from_packed(packed),
            Self::Integer(whole) => i32::from(whole).into(),
            Self::String(codes) => (codes.len() as i32).into(),
            Self::Function(formula) => i32::from(formula).into(),
        }
    }
}

/// The bytes of a simple variable, with its name.
const ENTRY_SIZE: usize = 7;

impl<'m> Variables<'m> {
    pub(crate) const ENTRY_SIZE: usize = ENTRY_SIZE;
    /// The last subscript of an array that is used without a DIM.
    pub(crate) const DEFAULT_BOUND: u16 = 10;

    /// Looks at `memory`, which starts at address 0.
    pub fn new(memory: &'m [u8]) -> Self {
        Self { memory }
    }

    /// The simple variables and functions, in order of creation.
    pub fn simple(self) -> impl Iterator<Item = Variable<'m>> {
        let (start, end) = self.region(address::VARIABLES_START, address::ARRAYS_START);
        (start..end.saturating_sub(Self::ENTRY_SIZE - 1))
            .step_by(Self::ENTRY_SIZE)
            .map_while(move |at| {
                let (name, kind) = name(&self.memory[at..])?;
                Some(Variable {
                    name,
                    address: (at + 2) as u16,
                    value: kind.read(self.memory, at + 2)?,
                })
            })
    }

    /// The arrays, in order of creation.
    pub fn arrays(self) -> impl Iterator<Item = Array<'m>> {
        self.array_entries()
            .map_while(move |(at, entry)| self.read_array(at, entry))
    }

    /// Each array's address and bytes.
    fn array_entries(self) -> impl Iterator<Item = (usize, &'m [u8])> {
        let (mut at, end) = self.region(address::ARRAYS_START, address::ARRAYS_END);
        std::iter::from_fn(move || {
            let rest = self.memory.get(at..end)?;
            let entry = rest.get(..word(rest, 2).into())?;
            at += entry.len();
            (entry.len() >= ARRAY_HEADER).then_some((at - entry.len(), entry))
        })
    }

    fn read_array(self, at: usize, entry: &[u8]) -> Option<Array<'m>> {
        let (name, kind) = name(entry)?;
        let header = header_size(entry);
        let (counts, _) = entry.get(ARRAY_HEADER..header)?.as_chunks();
        let dimensions: Vec<usize> = counts
            .iter()
            .rev()
            .map(|&count| u16::from_be_bytes(count).into())
            .collect();
        let count = dimensions
            .iter()
            .try_fold(1, |count: usize, &length| count.checked_mul(length))?;
        (count.checked_mul(kind.size())? <= entry.len() - header).then_some(Array {
            name,
            dimensions,
            kind,
            start: at + header,
            count,
            memory: self.memory,
        })
    }

    /// The simple variable that BASIC means by `name`, of which two characters and the type count.
    pub fn get(self, name: &str) -> Option<Variable<'m>> {
        let name = stored_name(name);
        self.simple().find(|variable| variable.name == name)
    }

    /// The simple variables' address and bytes.
    fn simple_entries(self) -> (usize, &'m [[u8; ENTRY_SIZE]]) {
        let (start, end) = self.region(address::VARIABLES_START, address::ARRAYS_START);
        (
            start,
            self.memory
                .get(start..end)
                .unwrap_or_default()
                .as_chunks()
                .0,
        )
    }

    /// The address of a simple variable's value: much quicker than [`Variables::get`].
    pub(crate) fn address(self, name: Name) -> Option<u16> {
        let (start, entries) = self.simple_entries();
        let key = name.key();
        let index = entries.iter().position(|entry| entry[..2] == key)?;
        Some((start + index * ENTRY_SIZE + 2) as u16)
    }

    pub(crate) fn value(self, name: Name) -> Option<Value<'m>> {
        name.kind().read(self.memory, self.address(name)?.into())
    }

    /// The value of the simple variable whose name some tokens begin with.
    pub(crate) fn spelt(self, tokens: &[u8]) -> Option<Value<'m>> {
        self.value(Parser::new(tokens, 0).name(Role::Simple)?)
    }

    fn array_entry(self, name: Name) -> Option<(usize, &'m [u8])> {
        let key = name.key();
        self.array_entries().find(|(_, entry)| entry[..2] == key)
    }

    /// The bytes of an array before its elements.
    pub(crate) fn array_header_size(dimensions: usize) -> usize {
        ARRAY_HEADER + 2 * dimensions
    }

    /// The name of each simple variable.
    pub(crate) fn simple_names(self) -> impl Iterator<Item = Name> {
        let entries = self.simple_entries().1.iter();
        entries.filter_map(|entry| Name::from_key([entry[0], entry[1]]))
    }

    pub(crate) fn array_names(self) -> impl Iterator<Item = Name> {
        self.array_entries()
            .filter_map(|(_, entry)| Name::from_key([entry[0], entry[1]]))
    }

    /// An array's elements from this place on, in the order of memory: much quicker than [`Variables::array`].
    pub(crate) fn elements(self, name: Name, first: usize) -> impl Iterator<Item = Value<'m>> {
        let size = name.kind().size();
        let places = self.array_entry(name).map_or(0..0, |(at, entry)| {
            at + header_size(entry) + first * size..at + entry.len()
        });
        places
            .step_by(size)
            .map_while(move |at| name.kind().read(self.memory, at))
    }

    pub(crate) fn array_named(self, name: Name) -> Option<Array<'m>> {
        let (at, entry) = self.array_entry(name)?;
        self.read_array(at, entry)
    }

    /// The array that BASIC means by `name`, given without brackets.
    pub fn array(self, name: &str) -> Option<Array<'m>> {
        let name = stored_name(name);
        self.arrays().find(|array| array.name == name)
    }

    fn region(self, start: u16, end: u16) -> (usize, usize) {
        let pointer = |at| usize::from(word(self.memory, at)).min(self.memory.len());
        (pointer(start), pointer(end))
    }
}

impl<'m> Array<'m> {
    /// Every element, with the first subscript varying fastest.
    pub fn values(&self) -> impl Iterator<Item = Value<'m>> {
        (0..self.count).map_while(|index| {
            self.kind
                .read(self.memory, self.start + index * self.kind.size())
        })
    }

    /// Shows `visit` at most `limit` elements with their subscripts, of which the last varies fastest.
    pub(crate) fn each(&self, limit: usize, mut visit: impl FnMut(&[usize], Value<'m>)) {
        let mut subscripts = vec![0; self.dimensions.len()];
        for _ in 0..self.count.min(limit) {
            let Some(value) = self.get(&subscripts) else {
                return;
            };
            visit(&subscripts, value);
            for (subscript, length) in subscripts.iter_mut().zip(&self.dimensions).rev() {
                *subscript = (*subscript + 1) % length;
                if *subscript > 0 {
                    break;
                }
            }
        }
    }

    /// The address of the element with these subscripts, if they are in range.
    pub fn address(&self, subscripts: &[usize]) -> Option<u16> {
        if subscripts.len() != self.dimensions.len() || self.count == 0 {
            return None;
        }
        let mut from_slowest = subscripts.iter().zip(&self.dimensions).rev();
        let index = from_slowest.try_fold(0, |index, (&at, &length)| {
            (at < length).then(|| index * length + at)
        })?;
        Some((self.start + index * self.kind.size()) as u16)
    }

    /// The element with these subscripts, if they are in range.
    pub fn get(&self, subscripts: &[usize]) -> Option<Value<'m>> {
        self.kind
            .read(self.memory, self.address(subscripts)?.into())
    }
}

/// The part of a name that Applesoft keeps: `Total%` is `TO%`.
pub fn stored_name(name: &str) -> String {
    let name = name.trim().to_ascii_uppercase();
    let (prefix, name) = name
        .strip_prefix("FN")
        .map_or(("", &name[..]), |rest| ("FN ", rest.trim_start()));
    let stem = name.trim_end_matches(['$', '%']);
    format!("{prefix}{stem:.2}{}", &name[stem.len()..])
}

fn header_size(entry: &[u8]) -> usize {
    Variables::array_header_size(entry[ARRAY_HEADER - 1].into())
}

impl Kind {
    fn read(self, memory: &[u8], at: usize) -> Option<Value<'_>> {
        let bytes = memory.get(at..at + self.size())?;
        Some(match self {
            Self::Real => Value::Real(*bytes.first_chunk()?),
            Self::Integer => Value::Integer(i16::from_be_bytes(*bytes.first_chunk()?)),
            Self::String if bytes[0] == 0 => Value::String(&[]),
            Self::String => Value::String(
                memory
                    .get(word(bytes, 1).into()..)?
                    .get(..bytes[0].into())?,
            ),
            Self::Function => Value::Function(word(bytes, 0)),
        })
    }
}

/// The name that opens `entry`, whose two high bits give the kind.
fn name(entry: &[u8]) -> Option<(String, Kind)> {
    let &[first, second] = entry.first_chunk()?;
    let letters = [first & 0x7F, second & 0x7F];
    let stem = printable(&letters[..if letters[1] == 0 { 1 } else { 2 }]);
    let kind = Kind::of([first, second]);
    letters[0]
        .is_ascii_uppercase()
        .then(|| (kind.spell(&stem), kind))
}
