//! A set of 16-bit addresses, quick enough to consult at every instruction.

use std::ops::RangeInclusive;

const WORDS: usize = 0x10000 / 64;

#[derive(Clone)]
pub(super) struct AddressSet([u64; WORDS]);

impl Default for AddressSet {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

impl AddressSet {
    #[inline(always)]
    pub fn contains(&self, address: u16) -> bool {
        self.0[usize::from(address / 64)] >> (address % 64) & 1 != 0
    }

    /// Adds or removes an address.
    pub fn set(&mut self, address: u16, member: bool) {
        let word = &mut self.0[usize::from(address / 64)];
        *word = *word & !(1 << (address % 64)) | u64::from(member) << (address % 64);
    }

    /// Whether any of the addresses is in the set.
    pub fn meets(&self, addresses: RangeInclusive<u16>) -> bool {
        let (first, last) = addresses.into_inner();
        (first / 64..=last / 64).any(|word| {
            let from = if word == first / 64 {
                u64::MAX << (first % 64)
            } else {
                u64::MAX
            };
            let to = if word == last / 64 {
                u64::MAX >> (63 - last % 64)
            } else {
                u64::MAX
            };
            self.0[usize::from(word)] & from & to != 0
        })
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a |= b);
    }

    /// How many addresses are in both.
    pub fn count_shared(&self, other: &Self) -> u32 {
        self.0
            .iter()
            .zip(&other.0)
            .map(|(a, b)| (a & b).count_ones())
            .sum()
    }
}
