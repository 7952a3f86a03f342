//! Where a program's cycles went.

use crate::applesoft::Program;
use crate::debugger::Profile;
use crate::machine::clock;
use crate::report::text::{count, duration, table};

/// Rows of each table, before the rest are summed in one.
const ROWS: usize = 20;
/// Characters that are shown of a line.
const EXCERPT: usize = 36;

impl Profile {
    /// The two tables, of `program`'s lines and of the ROM's routines.
    pub fn tables(&self, program: &Program) -> String {
        let lines = self.lines.iter().map(|share| {
            let text = match share.line {
                Some(number) => program
                    .line(number)
                    .map_or_else(|| number.to_string(), ToString::to_string),
                None => "(direct commands)".to_owned(),
            };
            let text = if text.chars().count() > EXCERPT {
                format!("{text:.0$}...", EXCERPT - 3)
            } else {
                text
            };
            (text, share.cycles)
        });
        let routines = self
            .routines
            .iter()
            .map(|share| (share.routine.clone(), share.cycles));
        format!(
            "{}\n\n{}",
            shares("Line", lines.collect(), self.cycles),
            shares("Routine", routines.collect(), self.cycles)
        )
    }
}

fn shares(heading: &str, mut rows: Vec<(String, u64)>, total: u64) -> String {
    if rows.len() > ROWS + 1 {
        let rest = rows.split_off(ROWS);
        rows.push((
            format!("{} others", rest.len()),
            rest.iter().map(|(_, cycles)| cycles).sum(),
        ));
    }
    rows.push(("Total".to_owned(), total));
    let row = |(name, cycles): (String, u64)| {
        let share = 100.0 * cycles as f64 / total.max(1) as f64;
        [
            name,
            count(cycles),
            format!("{share:.1}%"),
            duration(clock::seconds(cycles)),
        ]
    };
    table(
        1,
        &[heading, "Cycles", "Share", "On a II+"],
        rows.into_iter().map(row),
    )
}
