//! The source, line by line.

use std::fmt;
use std::sync::LazyLock;

use itertools::Itertools;

use super::{IMAGE, built, number, rows};
use crate::cpu::HIGH_START;

/// The longest instruction.
const BYTES_PER_ROW: usize = 3;

/// One line of the source. It displays as in an assembler's listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// Its file, from `roms/`.
    pub file: &'static str,
    /// Where its bytes lie, if it has any.
    pub address: Option<u16>,
    /// What it assembles to.
    pub bytes: &'static [u8],
    /// The routine or table that its bytes belong to.
    pub routine: &'static str,
    /// The line as written, with its comment.
    pub text: &'static str,
}

static LINES: LazyLock<Vec<Line>> = LazyLock::new(|| {
    let line = |[file, address, length, routine, text]: [&'static str; 5]| {
        let address = (number(length) > 0).then(|| number(address));
        let start = usize::from(address.map_or(0, |address| address - HIGH_START));
        Line {
            file,
            address,
            bytes: &IMAGE[start..][..number(length).into()],
            routine,
            text,
        }
    };
    rows(built!(include_str, "system-listing.tsv"))
        .map(line)
        .collect()
});

/// The lines that have bytes.
static BY_ADDRESS: LazyLock<Vec<&Line>> = LazyLock::new(|| {
    LINES
        .iter()
        .filter(|line| line.address.is_some())
        .sorted_by_key(|line| line.address)
        .collect()
});

/// Every line, file by file.
pub fn listing() -> &'static [Line] {
    &LINES
}

/// The line whose bytes include `address`.
pub fn line_at(address: u16) -> Option<&'static Line> {
    let line =
        *BY_ADDRESS[..BY_ADDRESS.partition_point(|line| line.address <= Some(address))].last()?;
    (usize::from(address - line.address?) < line.bytes.len()).then_some(line)
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = self
            .bytes
            .chunks(BYTES_PER_ROW)
            .enumerate()
            .map(|(row, bytes)| {
                let address = usize::from(self.address.unwrap_or_default()) + row * BYTES_PER_ROW;
                format!("{address:04X}  {:02X}", bytes.iter().format(" "))
            });
        f.write_str(format!("{:16}{}", rows.next().unwrap_or_default(), self.text).trim_end())?;
        rows.try_for_each(|row| write!(f, "\n{row}"))
    }
}
