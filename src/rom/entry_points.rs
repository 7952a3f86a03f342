//! The addresses that programs may call.

use std::sync::LazyLock;

use super::{built, number, rows};

/// An address at which the built-in ROM does what Apple's does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    /// In the ROM, but for CHRGET and CHRGOT, which BASIC copies to the zero page.
    pub address: u16,
    /// Its customary name in capitals, such as `COUT`, if it has one.
    pub name: Option<&'static str>,
}

static ENTRY_POINTS: LazyLock<Vec<EntryPoint>> = LazyLock::new(|| {
    let entry = |[address, name]: [&'static str; 2]| EntryPoint {
        address: number(address),
        name: Some(name).filter(|name| !name.is_empty()),
    };
    let mut entries: Vec<_> = rows(built!(include_str, "system-entries.tsv"))
        .map(entry)
        .collect();
    entries.sort_by_key(|entry| entry.address);
    entries
});

/// Every entry point, in order of address.
pub fn entry_points() -> &'static [EntryPoint] {
    &ENTRY_POINTS
}

/// Whether a program may call `address`. Any other address in the built-in ROM holds code unrelated to Apple's.
pub fn is_entry_point(address: u16) -> bool {
    ENTRY_POINTS
        .binary_search_by_key(&address, |entry| entry.address)
        .is_ok()
}
