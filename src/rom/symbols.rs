//! The names in the source.

use std::sync::LazyLock;

use super::{built, number, rows};

/// A name and its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Labels are in lower case, a local one as `routine.label`. Constants are in capitals.
    pub name: &'static str,
    /// An address, unless it is a constant that stands for something else.
    pub value: u16,
    /// Whether it marks a place in the ROM. Constants name cells, devices, entry points and plain numbers.
    pub is_label: bool,
}

fn unsorted() -> impl Iterator<Item = Symbol> {
    rows(built!(include_str, "system-symbols.tsv")).map(|[value, kind, name]| Symbol {
        name,
        value: number(value),
        is_label: kind == "label",
    })
}

static SYMBOLS: LazyLock<Vec<Symbol>> = LazyLock::new(|| {
    let mut symbols: Vec<_> = unsorted().collect();
    symbols.sort_by_key(|symbol| (symbol.value, symbol.name.contains('.'), !symbol.is_label));
    symbols
});

/// Every symbol, in order of value.
pub fn symbols() -> &'static [Symbol] {
    &SYMBOLS
}

/// The value of `name`, in any letter case unless one matches exactly.
pub fn address_of(name: &str) -> Option<u16> {
    // Every run asks for an exact name, and sorting them all takes as long as a boot.
    let exact = unsorted().find(|symbol| symbol.name == name);
    exact
        .or_else(|| {
            let mut symbols = SYMBOLS.iter().copied();
            symbols.find(|symbol| symbol.name.eq_ignore_ascii_case(name))
        })
        .map(|symbol| symbol.value)
}

/// The best name for `address`: a routine's before a constant's or a local label. There is none in the zero
/// page, where a constant is as likely to be a plain number.
pub fn name_at(address: u16) -> Option<&'static str> {
    let symbol = SYMBOLS.get(SYMBOLS.partition_point(|symbol| symbol.value < address))?;
    (symbol.value == address && address > 0xFF).then_some(symbol.name)
}
