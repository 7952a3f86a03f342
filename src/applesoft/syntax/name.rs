//! What Applesoft keeps of a name: two characters and a type.

use std::fmt;

/// The type of a name. Its two bits are bit 7 of the name's two bytes in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Real,
    String,
    Function,
    Integer,
}

/// A name, numbered densely so that it can index a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name(u16);

/// What may follow a name's first letter; 0 is nothing.
const SECONDS: &[u8; 37] = b"\x000123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const STEM_BITS: u32 = 10;

impl Name {
    /// The size of a table with a place for every name.
    pub const COUNT: usize = 4 << STEM_BITS;

    /// The name that these two bytes of memory stand for, if a program can spell it.
    pub fn from_key([first, second]: [u8; 2]) -> Option<Self> {
        let letter = (first & 0x7F).checked_sub(b'A').filter(|&at| at < 26)?;
        let follower = SECONDS.iter().position(|&code| code == second & 0x7F)?;
        let stem = usize::from(letter) * SECONDS.len() + follower;
        let kind = u16::from(first >> 7 << 1 | second >> 7);
        Some(Self(kind << STEM_BITS | stem as u16))
    }

    /// Stands where a name is missing, in a node that fails before it is used.
    pub(super) const MISSING: Self = Self(0);

    pub fn with_kind(self, kind: Kind) -> Self {
        Self((kind as u16) << STEM_BITS | self.stem() as u16)
    }

    /// The two bytes that stand for it in memory.
    #[inline]
    pub fn key(self) -> [u8; 2] {
        let kind = self.kind() as u8;
        let first = b'A' + (self.stem() / SECONDS.len()) as u8;
        let second = SECONDS[self.stem() % SECONDS.len()];
        [first | kind >> 1 << 7, second | kind << 7]
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        match self.0 >> STEM_BITS {
            0 => Kind::Real,
            1 => Kind::String,
            2 => Kind::Function,
            _ => Kind::Integer,
        }
    }

    /// Below [`Name::COUNT`].
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }

    fn stem(self) -> usize {
        usize::from(self.0) % (1 << STEM_BITS)
    }
}

impl Kind {
    /// The kind that the high bits of a name's two bytes give.
    pub fn of([first, second]: [u8; 2]) -> Self {
        match (first >> 7, second >> 7) {
            (0, 0) => Self::Real,
            (0, _) => Self::String,
            (_, 0) => Self::Function,
            _ => Self::Integer,
        }
    }

    /// Bytes to an array element.
    pub fn size(self) -> usize {
        match self {
            Self::Real | Self::Function => 5,
            Self::Integer => 2,
            Self::String => 3,
        }
    }

    /// A name of this kind as it is written: `X`, `N1%`, `A$` or `FN F`.
    pub fn spell(self, stem: &str) -> String {
        match self {
            Self::Real => stem.to_owned(),
            Self::String => format!("{stem}$"),
            Self::Function => format!("FN {stem}"),
            Self::Integer => format!("{stem}%"),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let codes = self.key().map(|code| code & 0x7F);
        let letters = codes.into_iter().filter(|&code| code != 0).map(char::from);
        f.write_str(&self.kind().spell(&letters.collect::<String>()))
    }
}
