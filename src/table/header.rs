//! Finds the header among a table's first rows.

use csv::StringRecord;

use super::numbers::is_number;
use super::roles::{ANGLE, RT};
use super::wide::Wide;
use super::{Error, Options, Rows, tidy};

/// The header is looked for in this many rows.
pub(super) const HEADER_WITHIN: usize = 200;

/// The row most like a header.
#[derive(Default)]
pub(super) struct Header {
    pub names: StringRecord,
    /// How many rows to read to be past it.
    pub rows: usize,
    pub wide: Option<Wide>,
    /// Whether it has both angles and times, with a number beneath.
    pub is_convincing: bool,
    /// Whether the next row has any number.
    is_over_numbers: bool,
}

impl Header {
    /// Takes the last row that names angles and times before the first number beneath them, since a
    /// title may use the same words. Failing that, takes the row with most words, for a message to list.
    pub fn find(rows: &mut dyn Rows, options: &Options) -> Result<Self, Error> {
        let (mut best, mut above, mut row) =
            (Self::default(), Self::default(), StringRecord::new());
        let mut numeric = Vec::new();
        for count in 1..=HEADER_WITHIN {
            if rows.next(&mut row)?.is_none() {
                break;
            }
            if is_blank(&row) {
                continue;
            }
            let (angles, times) = (
                ANGLE.candidates(&row, &options.angle),
                RT.candidates(&row, &options.rt),
            );
            let names_both = !times.is_empty() && angles.iter().any(|angle| times != [*angle]);
            if numeric
                .iter()
                .any(|&column| row.get(column).is_some_and(|cell| is_number(tidy(cell))))
            {
                return Ok(Header {
                    is_convincing: true,
                    ..best
                });
            }
            above.is_over_numbers = row.iter().any(|cell| is_number(tidy(cell)));
            if numeric.is_empty() && above.merit() > best.merit() {
                best = above;
            }
            // Beneath a row of words as wide as itself, a row of numbers is data.
            let may_be_header = !best.is_over_numbers || best.words() + 1 < filled(&row);
            let wide = (!names_both && may_be_header)
                .then(|| Wide::find(&row, options))
                .flatten();
            above = Header {
                names: row.clone(),
                rows: count,
                ..Header::default()
            };
            if names_both || wide.is_some() {
                numeric = wide
                    .as_ref()
                    .map_or_else(|| [angles, times].concat(), Wide::columns);
                best = Header {
                    names: row.clone(),
                    rows: count,
                    wide,
                    ..Header::default()
                };
            }
        }
        Ok(if numeric.is_empty() && above.merit() > best.merit() {
            above
        } else {
            best
        })
    }

    fn words(&self) -> usize {
        self.names
            .iter()
            .map(tidy)
            .filter(|cell| !cell.is_empty() && !is_number(cell))
            .count()
    }

    /// Higher for a likelier header.
    pub fn merit(&self) -> impl Ord + use<> {
        (
            self.is_convincing,
            self.is_over_numbers,
            self.words(),
            filled(&self.names),
        )
    }

    /// The headings, with a wide table's as they are once it has a row for each time.
    pub fn long_names(&self) -> StringRecord {
        self.wide
            .as_ref()
            .map_or_else(|| self.names.clone(), |wide| wide.long_names(&self.names))
    }

    /// The options that suit those headings.
    pub fn adapt(&self, options: &Options) -> Options {
        self.wide
            .as_ref()
            .map_or_else(|| options.clone(), |wide| wide.adapt(options))
    }
}

pub(super) fn is_blank(row: &StringRecord) -> bool {
    row.iter().all(|cell| cell.trim().is_empty())
}

fn filled(row: &StringRecord) -> usize {
    row.iter().filter(|cell| !tidy(cell).is_empty()).count()
}
