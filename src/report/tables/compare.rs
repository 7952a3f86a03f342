//! A comparison of two tables, in words and by column.

use itertools::Itertools;

use crate::report::block::{Block, Table, plain};
use crate::report::text::{count, counted, significant, spreadsheet_text};
use crate::report::{Csv, Results};
use crate::table::compare::{Column, Comparison, Gap, Mismatch};

/// Columns that are named in a sentence, before the rest are only counted.
const NAMED: usize = 12;

impl Comparison {
    /// Each way in which the tables disagree, as a clause. There is none if they agree.
    pub fn faults(&self) -> Vec<String> {
        let [first, second] = &self.tables;
        let values = (self.differing > 0).then(|| {
            format!(
                "the tables differ in {} of {}{}",
                count(self.differing),
                counted(self.compared, "value"),
                self.allowance(" by more than")
            )
        });
        let rows = (self.rows[0] != self.rows[1]).then(|| {
            let [ours, theirs] = self.rows;
            format!(
                "{first} has {} and {second} has {}",
                counted(ours, "row"),
                count(theirs)
            )
        });
        let lacks = [second, first].into_iter().zip(&self.unmatched);
        let lacks = lacks
            .filter(|(_, columns)| !columns.is_empty())
            .map(|(table, columns)| format!("{table} has no column {}", named(columns)));
        let disjoint = self
            .columns
            .is_empty()
            .then(|| "no column was compared".to_owned());
        values
            .into_iter()
            .chain(rows)
            .chain(lacks)
            .chain(disjoint)
            .collect()
    }

    fn allowance(&self, words: &str) -> String {
        match self.tolerance {
            0.0 => String::new(),
            tolerance => format!("{words} a relative {tolerance:e}"),
        }
    }

    fn outcome(&self) -> String {
        let size = format!(
            "Compared {} of {}.",
            counted(self.rows[0].min(self.rows[1]), "row"),
            counted(self.columns.len() as u64, "column")
        );
        let left_out = (!self.left_out.is_empty())
            .then(|| format!("Not compared: {}.", named(&self.left_out)));
        let agreement = (self.compared > 0 && self.differing == 0).then(|| match self.tolerance {
            0.0 => "Every value compared is exactly the same.".to_owned(),
            _ => format!(
                "Every value compared is the same{}.",
                self.allowance(" within")
            ),
        });
        let faults = self
            .faults()
            .into_iter()
            .map(|fault| format!("DIFFERENT: {fault}."));
        [size]
            .into_iter()
            .chain(left_out)
            .chain(agreement)
            .chain(faults)
            .join("\n")
    }

    fn first(&self, first: &Mismatch) -> String {
        let width = self
            .tables
            .iter()
            .map(|name| name.chars().count())
            .max()
            .unwrap_or(0);
        let sides = self.tables.iter().zip(&first.values).map(|(table, value)| {
            let value = if value.is_empty() { "(empty)" } else { value };
            format!("  {table:width$}  {}", value.replace('\n', "\\n"))
        });
        let gap = first.gap.map(|gap| {
            let [relative, places] = measures(gap);
            format!(
                "  The gap is a relative {relative}, or {places} in units of the 40-bit last place."
            )
        });
        let place = format!(
            "The first difference is in row {}, column {}:",
            count(first.row),
            first.column
        );
        [place].into_iter().chain(sides).chain(gap).join("\n")
    }

    fn by_column(&self) -> Option<Block> {
        let row = |column: &Column| {
            let worst = column
                .worst
                .as_ref()
                .map_or_else(Default::default, |worst| {
                    let [relative, places] = worst
                        .gap
                        .map_or(["not numbers".into(), String::new()], measures);
                    [count(worst.row), relative, places]
                });
            [column.name.clone(), count(column.differing)]
                .into_iter()
                .chain(worst)
        };
        let mut worsts = self
            .columns
            .iter()
            .filter_map(|column| column.worst.as_ref())
            .peekable();
        worsts.peek()?;
        let is_slight = worsts.all(|worst| worst.gap.is_some_and(|gap| gap.last_places < 1e-3));
        let note = "Every gap is far below a 40-bit number's last place. Were the numbers written with fewer than 17 digits?";
        let header = [
            "Column",
            "Differing",
            "Worst row",
            "Relative",
            "Last places",
        ];
        Some(Block::Table(Table {
            note: (is_slight && self.differing > 0).then(|| note.into()),
            ..Table::new(
                "The widest gap in each column",
                1,
                &header,
                self.columns.iter().map(row),
            )
        }))
    }
}

fn measures(gap: Gap) -> [String; 2] {
    let places = match gap.last_places {
        1e6.. => format!("{:.1e}", gap.last_places),
        whole if whole > 0.5 && (whole - whole.round()).abs() < 1e-3 => whole.round().to_string(),
        places => significant(places, 2),
    };
    [format!("{:.1e}", gap.relative), places]
}

fn named(columns: &[String]) -> String {
    let shown = columns.iter().take(NAMED).join(", ");
    match columns.len().saturating_sub(NAMED) {
        0 => shown,
        more => format!("{shown} and {} more", count(more as u64)),
    }
}

impl Results for Comparison {
    fn text(&self) -> String {
        let first = self
            .first_difference
            .iter()
            .map(|first| Block::Code(self.first(first)));
        plain(
            [Block::Text(self.outcome())]
                .into_iter()
                .chain(first)
                .chain(self.by_column()),
        )
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        csv.write_record([
            "column",
            "differing",
            "worst_row",
            "first",
            "second",
            "relative",
            "last_places",
        ])?;
        self.columns.iter().try_for_each(|column| {
            let worst = column.worst.as_ref();
            let gap = worst.and_then(|worst| worst.gap);
            csv.serialize((
                spreadsheet_text(&column.name),
                column.differing,
                worst.map(|worst| worst.row),
                [0, 1].map(|side| worst.map(|worst| spreadsheet_text(&worst.values[side]))),
                gap.map(|gap| gap.relative),
                gap.map(|gap| gap.last_places),
            ))
        })
    }
}
