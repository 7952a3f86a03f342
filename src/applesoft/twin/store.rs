//! Variables and arrays, and the memory that they would take on the machine.

use itertools::Itertools;

use super::Arithmetic;
use crate::applesoft::evaluate::Result;
use crate::applesoft::syntax::{Kind, Name};
use crate::applesoft::{BasicError, Variables};

/// A simple variable, or one element of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    pub name: Name,
    /// The element's place, with the first subscript varying fastest.
    pub index: Option<u16>,
}

impl Cell {
    #[inline(always)]
    pub fn simple(name: Name) -> Self {
        Self { name, index: None }
    }
}

pub(crate) enum Held<'s, N> {
    Number(N),
    Text(&'s [u8]),
}

#[derive(Clone, Default)]
struct StoredText {
    codes: Vec<u8>,
    /// The string space that it takes: none if it lies in the program.
    size: usize,
}

struct Array<N> {
    /// One more than each bound.
    lengths: Vec<u16>,
    /// One of these two is empty.
    numbers: Vec<N>,
    texts: Vec<StoredText>,
}

type Table<T> = Box<[T; Name::COUNT]>;

fn table<T>(empty: impl Fn() -> T) -> Table<T> {
    let entries: Box<[T]> = (0..Name::COUNT).map(|_| empty()).collect();
    entries
        .try_into()
        .ok()
        .expect("it has an entry for each name")
}

pub(crate) struct Store<N> {
    numbers: Table<N>,
    texts: Table<Option<Box<StoredText>>>,
    arrays: Table<Option<Box<Array<N>>>>,
    exists: Table<bool>,
    simple_names: Vec<Name>,
    array_names: Vec<Name>,
    /// LOMEM and HIMEM.
    pub(super) bounds: [u16; 2],
    /// The bytes of the variables and arrays, and of the strings that a collection would keep.
    used: usize,
    string_space: usize,
}

impl<N: Arithmetic> Store<N> {
    pub(super) fn new(bounds: [u16; 2]) -> Self {
        Self {
            numbers: table(|| 0.into()),
            texts: table(|| None),
            arrays: table(|| None),
            exists: table(|| false),
            simple_names: Vec::new(),
            array_names: Vec::new(),
            bounds,
            used: 0,
            string_space: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        for index in self.simple_names.drain(..).map(Name::index) {
            (self.numbers[index], self.texts[index], self.exists[index]) = (0.into(), None, false);
        }
        for name in self.array_names.drain(..) {
            self.arrays[name.index()] = None;
        }
        (self.used, self.string_space) = (0, 0);
    }

    /// The address after the last array.
    pub(super) fn end(&self) -> usize {
        usize::from(self.bounds[0]) + self.used
    }

    pub(super) fn has_string_space(&self) -> bool {
        self.string_space > 0
    }

    pub(super) fn need(&self, bytes: usize) -> Result<()> {
        (self.end() + self.string_space + bytes <= self.bounds[1].into())
            .then_some(())
            .ok_or(BasicError::OUT_OF_MEMORY)
    }

    /// Applesoft wants a byte to spare. `held` is the space of strings that no variable owns yet.
    fn claim(&mut self, bytes: usize, held: usize) -> Result<()> {
        self.need(held + bytes + 1)?;
        self.used += bytes;
        Ok(())
    }

    /// Makes sure that a simple variable or a function has its entry.
    #[inline(always)]
    pub(super) fn create(&mut self, name: Name, held: usize) -> Result<()> {
        match self.exists[name.index()] {
            true => Ok(()),
            false => self.add_simple(name, held),
        }
    }

    #[cold]
    fn add_simple(&mut self, name: Name, held: usize) -> Result<()> {
        self.claim(Variables::ENTRY_SIZE, held)?;
        self.exists[name.index()] = true;
        self.simple_names.push(name);
        Ok(())
    }

    #[cold]
    pub(super) fn dimension(&mut self, name: Name, bounds: &[u16], held: usize) -> Result<()> {
        if self.arrays[name.index()].is_some() {
            return Err(BasicError::REDIMENSIONED_ARRAY);
        }
        let lengths: Vec<u16> = bounds.iter().map(|bound| bound + 1).collect();
        let count = lengths
            .iter()
            .try_fold(1u16, |count, &length| count.checked_mul(length));
        let count = usize::from(count.ok_or(BasicError::OUT_OF_MEMORY)?);
        let header = Variables::array_header_size(lengths.len());
        self.claim(header + count * name.kind().size(), held)?;
        let texts = if name.kind() == Kind::String {
            count
        } else {
            0
        };
        self.arrays[name.index()] = Some(Box::new(Array {
            lengths,
            numbers: vec![0.into(); count - texts],
            texts: vec![StoredText::default(); texts],
        }));
        self.array_names.push(name);
        Ok(())
    }

    /// Finds an element. The first mention of an array creates it.
    #[inline(always)]
    pub(super) fn element(&mut self, name: Name, subscripts: &[u16], held: usize) -> Result<Cell> {
        let Some(array) = &self.arrays[name.index()] else {
            return self.first_element(name, subscripts, held);
        };
        if array.lengths.len() != subscripts.len() {
            return Err(BasicError::BAD_SUBSCRIPT);
        }
        let mut index = 0;
        for (&at, &length) in subscripts.iter().zip(&array.lengths).rev() {
            if at >= length {
                return Err(BasicError::BAD_SUBSCRIPT);
            }
            index = index * length + at;
        }
        let index = Some(index);
        Ok(Cell { name, index })
    }

    #[cold]
    #[inline(never)]
    fn first_element(&mut self, name: Name, subscripts: &[u16], held: usize) -> Result<Cell> {
        self.dimension(
            name,
            &vec![Variables::DEFAULT_BOUND; subscripts.len()],
            held,
        )?;
        self.element(name, subscripts, held)
    }

    #[inline(always)]
    pub(super) fn simple(&self, name: Name) -> N {
        self.numbers[name.index()]
    }

    /// What was never set is zero.
    #[inline(always)]
    pub(super) fn number(&self, Cell { name, index }: Cell) -> N {
        let Some(index) = index else {
            return self.simple(name);
        };
        let array = self.arrays[name.index()].as_ref();
        let element = array.and_then(|array| array.numbers.get(usize::from(index)));
        element.copied().unwrap_or(0.into())
    }

    #[inline(always)]
    pub(super) fn set(&mut self, Cell { name, index }: Cell, value: N) {
        match (index, &mut self.arrays[name.index()]) {
            (Some(index), Some(array)) => array.numbers[usize::from(index)] = value,
            _ => self.numbers[name.index()] = value,
        }
    }

    /// A string's codes, and the string space that it takes.
    pub(super) fn string(&self, Cell { name, index }: Cell) -> (&[u8], usize) {
        let text = match index {
            Some(index) => {
                let array = self.arrays[name.index()].as_ref();
                array.and_then(|array| array.texts.get(usize::from(index)))
            }
            None => self.texts[name.index()].as_deref(),
        };
        text.map_or((&[], 0), |text| (&text.codes, text.size))
    }

    pub(super) fn set_string(&mut self, Cell { name, index }: Cell, codes: &[u8], size: usize) {
        let text = match (index, &mut self.arrays[name.index()]) {
            (Some(index), Some(array)) => &mut array.texts[usize::from(index)],
            _ => self.texts[name.index()].get_or_insert_default(),
        };
        self.string_space = self.string_space - text.size + size;
        codes.clone_into(&mut text.codes);
        text.size = size;
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> Held<'_, N> {
        match cell.name.kind() {
            Kind::String => Held::Text(self.string(cell).0),
            _ => Held::Number(self.number(cell)),
        }
    }

    /// The simple variables and functions that exist.
    pub fn simple_names(&self) -> &[Name] {
        &self.simple_names
    }

    pub fn array_names(&self) -> &[Name] {
        &self.array_names
    }

    /// How many elements an array has.
    pub fn count(&self, name: Name) -> usize {
        let array = self.arrays[name.index()].as_ref();
        array.map_or(0, |array| array.numbers.len() + array.texts.len())
    }

    /// A cell as a program would write it: `X` or `A$(2,3)`.
    pub fn spell(&self, Cell { name, index }: Cell) -> String {
        let Some(mut index) = index else {
            return name.to_string();
        };
        let lengths = self.arrays[name.index()]
            .iter()
            .flat_map(|array| &array.lengths);
        let mut subscripts = lengths.map(|length| {
            let subscript = index % length;
            index /= length;
            subscript
        });
        format!("{name}({})", subscripts.join(","))
    }
}
