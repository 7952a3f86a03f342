//! A set of 16-bit addresses, quick enough to consult at every instruction.

const WORDS: usize = 0x10000 / 64;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct AddressSet(Box<[u64; WORDS]>);

impl Default for AddressSet {
    fn default() -> Self {
        Self(Box::new([0; WORDS]))
    }
}

impl AddressSet {
    #[inline]
    pub fn contains(&self, address: u16) -> bool {
        self.0[usize::from(address / 64)] >> (address % 64) & 1 != 0
    }

    /// Adds or removes an address.
    pub fn set(&mut self, address: u16, member: bool) {
        let word = &mut self.0[usize::from(address / 64)];
        *word = *word & !(1 << (address % 64)) | u64::from(member) << (address % 64);
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0.iter()).any(|(a, b)| a & b != 0)
    }
}
