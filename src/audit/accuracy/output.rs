//! The program's output as rows of text, with the digits that don't survive marked.

use std::ops::Range;

use super::Printed;
use crate::applesoft::Real;
use crate::applesoft::twin::Shown;
use crate::report::block::MarkedRow;

const MAX_ROWS: usize = 2000;
const SCREEN_WIDTH: usize = 40;
/// A longer row is broken, between items.
const MAX_WIDTH: usize = 2 * SCREEN_WIDTH;
const ZONE: usize = 16;
/// From this column on, a comma begins a new row.
const LAST_ZONE_LIMIT: usize = 24;

#[derive(Default)]
pub(super) struct Output {
    rows: Vec<String>,
    row: String,
    /// The row and the column of each number, and its index among those kept.
    numbers: Vec<(usize, usize, usize)>,
    is_cut: bool,
}

/// The characters of a number after its first `digits` significant ones, less any exponent.
fn lost_digits(text: &str, digits: u8) -> Range<usize> {
    let mantissa = text.split('E').next().unwrap_or(text);
    let first = mantissa.find(|c| matches!(c, '1'..='9')).unwrap_or(0);
    let mut significant = (first..mantissa.len()).filter(|&at| mantissa.as_bytes()[at] != b'.');
    significant.nth(digits.into()).unwrap_or(mantissa.len())..mantissa.len()
}

impl Output {
    fn is_full(&mut self) -> bool {
        self.is_cut |= self.rows.len() >= MAX_ROWS;
        self.is_cut
    }

    fn end_row(&mut self) {
        self.rows.push(std::mem::take(&mut self.row));
    }

    fn make_room(&mut self, length: usize) {
        if self.row.len() + length > MAX_WIDTH {
            self.end_row();
        }
    }

    fn put(&mut self, code: u8) {
        match code & 0x7F {
            b'\r' => self.end_row(),
            code @ b' '..=b'~' => {
                self.make_room(1);
                self.row.push(code.into());
            }
            _ => {}
        }
    }

    fn pad(&mut self, spaces: usize) {
        (0..spaces).for_each(|_| self.put(b' '));
    }

    pub fn number(&mut self, text: &str, kept: Option<usize>) {
        // A number that is not kept could not be marked.
        self.is_cut |= kept.is_none();
        if let (false, Some(index)) = (self.is_full(), kept) {
            self.make_room(text.len());
            self.numbers.push((self.rows.len(), self.row.len(), index));
            self.row += text;
        }
    }

    pub fn show(&mut self, shown: &Shown<Real, Range<usize>>, codes: &[u8]) {
        let column = self.row.len() % SCREEN_WIDTH;
        match *shown {
            _ if self.is_full() => {}
            Shown::Text(ref range) | Shown::Dialogue(ref range) => {
                codes[range.clone()].iter().for_each(|&code| self.put(code));
            }
            Shown::Spaces(count) => self.pad(count.into()),
            Shown::Column(wanted) => self.pad(usize::from(wanted).saturating_sub(column)),
            Shown::Comma if column < LAST_ZONE_LIMIT => self.pad(ZONE - column % ZONE),
            Shown::Row if self.row.is_empty() => {}
            Shown::Comma | Shown::NewLine | Shown::Row => self.end_row(),
            Shown::Number(..) => {}
        }
    }

    /// The rows, and whether there were more.
    pub fn finish(mut self, printed: &[Printed]) -> (Vec<MarkedRow>, bool) {
        if !self.row.is_empty() {
            self.end_row();
        }
        let row = |text: &String| MarkedRow {
            text: text.trim_end().to_owned(),
            ..MarkedRow::default()
        };
        let mut rows: Vec<MarkedRow> = self.rows.iter().map(row).collect();
        for (row, column, index) in self.numbers {
            let lost = lost_digits(&printed[index].text, printed[index].digits.unwrap_or(0));
            rows[row]
                .marks
                .extend((!lost.is_empty()).then(|| column + lost.start..column + lost.end));
        }
        (rows, self.is_cut)
    }
}
