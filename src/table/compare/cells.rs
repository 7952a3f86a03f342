//! Whether two cells hold the same value, and if not how far apart they are.

use serde::Serialize;

use crate::report::text::spreadsheet_text;
use crate::table::numbers::{self, DecimalMark, Number};
use crate::table::tidy;

/// The bits of mantissa in one of Applesoft's 40-bit numbers.
const MANTISSA_BITS: i32 = 32;

/// The distance between two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Gap {
    /// As a share of the larger.
    pub relative: f64,
    /// In units of the last place of the first, as a 40-bit number; of the second, if the first is 0.
    pub last_places: f64,
}

pub(super) enum Likeness {
    Same,
    /// With their gap, if both are numbers.
    Apart(Option<Gap>),
}

/// `separators` are those of the cells' tables.
#[inline]
pub(super) fn likeness(cells: [&[u8]; 2], separators: [u8; 2], holds_text: bool) -> Likeness {
    if cells[0] == cells[1] {
        return Likeness::Same;
    }
    let [Ok(first), Ok(second)] = cells.map(|cell| str::from_utf8(cell).map(tidy)) else {
        return Likeness::Apart(None);
    };
    if !holds_text
        && let (Some(a), Some(b)) = (number(first, separators[0]), number(second, separators[1]))
    {
        return match a == b {
            true => Likeness::Same,
            false => Likeness::Apart(Some(Gap::between(a, b))),
        };
    }
    let is_absent = |cell: &str| match holds_text {
        true => ["", "NA"].contains(&cell),
        false => numbers::is_missing(cell),
    };
    // A recorded string may have been guarded against spreadsheets.
    match spreadsheet_text(first) == spreadsheet_text(second)
        || is_absent(first) && is_absent(second)
    {
        true => Likeness::Same,
        false => Likeness::Apart(None),
    }
}

#[inline]
fn number(cell: &str, separator: u8) -> Option<f64> {
    if let Ok(value) = cell.parse::<f64>() {
        return value.is_finite().then_some(value);
    }
    let Some(number) = numbers::parse(cell) else {
        return cell.replace(',', ".").parse().ok();
    };
    match number {
        Number::Missing => None,
        // Where commas separate the cells, one within a number marks its thousands.
        Number::Doubtful(value, DecimalMark::Comma) if separator == b',' => {
            Some((value * 1000.0).round())
        }
        Number::Certain(value, _) | Number::Doubtful(value, _) => Some(value),
    }
}

impl Gap {
    fn between(first: f64, second: f64) -> Gap {
        const EXPONENT_FIELD: u64 = 0x7FF << 52;
        let gap = (first - second).abs();
        let measure = if first == 0.0 { second } else { first };
        let leading_bit = f64::from_bits(measure.to_bits() & EXPONENT_FIELD).max(f64::MIN_POSITIVE);
        Gap {
            relative: (gap / first.abs().max(second.abs())).min(2.0),
            last_places: (gap / leading_bit * 2f64.powi(MANTISSA_BITS - 1)).min(f64::MAX),
        }
    }
}
