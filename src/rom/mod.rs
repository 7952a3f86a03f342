//! The built-in ROM as the build assembled it: its source, with addresses, and its symbols.
//!
//! None of this describes another ROM, beyond the documented entry points.
//!
//! ```
//! let line = xval::rom::line_at(0xFDED).unwrap();
//! assert_eq!((line.routine, line.bytes), ("print_character", &[0x6C, 0x36, 0x00][..]));
//! assert_eq!(xval::rom::address_of("cout"), Some(0xFDED));
//! assert!(xval::rom::is_entry_point(0xFDED) && !xval::rom::is_entry_point(0xFDEE));
//! ```

mod entry_points;
mod listing;
mod symbols;

pub use entry_points::{EntryPoint, entry_points, is_entry_point};
pub use listing::{Line, line_at, listing};
pub use symbols::{Symbol, address_of, name_at, symbols};

use crate::cpu::HIGH_SIZE;

/// The contents of a file that the build wrote.
macro_rules! built {
    ($include:ident, $name:literal) => {
        $include!(concat!(env!("OUT_DIR"), "/", $name))
    };
}
use built;

/// The bytes at $D000-$FFFF.
pub static IMAGE: &[u8; HIGH_SIZE] = built!(include_bytes, "system.rom");

/// The same source with its routines in other places: a test of code that must work with any compatible ROM.
pub static REPACKED_IMAGE: &[u8; HIGH_SIZE] = built!(include_bytes, "system-repacked.rom");

/// A report of the bytes that each part takes, and the free bytes.
pub const USAGE: &str = built!(include_str, "system-usage.txt");

/// The rows of a table that the build wrote. The last field may hold tabs.
fn rows<const N: usize>(table: &'static str) -> impl Iterator<Item = [&'static str; N]> {
    table.lines().map(|row| {
        let mut fields = row.splitn(N, '\t');
        [(); N].map(|()| fields.next().unwrap_or_default())
    })
}

fn number(field: &str) -> u16 {
    field.parse().expect("the build writes numbers here")
}
