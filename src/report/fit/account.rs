//! What was chosen, changed and left out on the way to the fits.

use std::iter::once;

use itertools::Itertools;

use super::Part;
use crate::report::block::Table;
use crate::report::text::{count, counted, printable};
use crate::table::{LeftOut, Reading, quoted};

/// A sentence names this many subjects at most.
const NAMED: usize = 8;

/// Which columns and rows were used, and which rows were not.
pub(crate) fn reading(input: &Reading) -> String {
    whole(input, &[], true)
}

pub(super) fn whole(input: &Reading, parts: &[Part], has_rows_left_out: bool) -> String {
    let left_out = input
        .left_out
        .iter()
        .filter(|_| has_rows_left_out)
        .map(|left| {
            format!(
                "Left out {}: {} (the first is on {}).",
                counted(left.rows as u64, noun(input)),
                left.reason,
                place(left)
            )
        });
    let of_input = once(used(input))
        .chain(left_out)
        .chain(input.notes.clone())
        .chain(input.splits.iter().map(ToString::to_string));
    // A note that holds for every condition is given once.
    let notes = parts.iter().map(Part::notes).collect_vec();
    let is_shared = |note: &String| notes.iter().all(|own| own.contains(note));
    let shared = notes
        .first()
        .into_iter()
        .flatten()
        .filter(|note| is_shared(note))
        .cloned();
    let own = parts.iter().zip(&notes).flat_map(|(part, notes)| {
        notes
            .iter()
            .filter(|note| !is_shared(note))
            .map(|note| part.labelled(note))
    });
    of_input
        .chain(shared)
        .chain(own)
        .map(|text| printable(&text))
        .join("\n")
}

/// A wide table's row holds many times.
pub(super) fn noun(input: &Reading) -> &'static str {
    if input.wide.is_some() { "time" } else { "row" }
}

fn place(left: &LeftOut) -> String {
    let file = left
        .first_file
        .as_ref()
        .map_or(String::new(), |file| format!(" of {file}"));
    format!("line {}{file}", left.first_line)
}

fn used(input: &Reading) -> String {
    let columns = &input.columns;
    let chosen = [
        ("angles", Some(&columns.angle)),
        ("times", Some(&columns.rt)),
        ("subjects", columns.subject.as_ref()),
        ("sets", columns.set.as_ref()),
        ("conditions", columns.by.as_ref()),
    ];
    let source = |(what, name): (&str, Option<&String>)| {
        Some(match &input.wide {
            Some(wide) if what == "times" => format!(
                "times from {} to {}",
                quoted(&wide.first),
                quoted(&wide.last)
            ),
            Some(wide) if what == wide.headings_hold => format!("{what} from the times' headings"),
            _ => format!("{what} from \"{}\"", name?),
        })
    };
    let whole = match (input.files, &input.sheet) {
        (1, Some(sheet)) => format!(" of sheet \"{sheet}\""),
        (1, None) => String::new(),
        (files, _) => format!(" of {} files", count(files as u64)),
    };
    let owner = match (&columns.subject, input.subjects_are_files) {
        (Some(_), _) => "",
        (None, true) => " Each file is one subject's.",
        (None, false) => " All are taken as one subject's.",
    };
    let unit = input.time_unit.filter(|unit| unit.is_inferred);
    let unit = unit.map_or(String::new(), |unit| {
        format!(
            " From their size, the times are taken to be in {}.",
            if unit.symbol == "s" {
                "seconds"
            } else {
                unit.symbol
            }
        )
    });
    format!(
        "Used {}{whole}: {}.{owner}{unit}",
        counted(input.rows_used as u64, noun(input)),
        chosen.into_iter().filter_map(source).join(", ")
    )
}

/// Every row of the table, by what became of it.
pub(super) fn table(input: &Reading) -> Table {
    let all = input.rows_used + input.left_out.iter().map(|left| left.rows).sum::<usize>();
    let row = |what: String, rows: usize, first: String| {
        [
            what,
            first,
            count(rows as u64),
            format!("{:.1}%", 100.0 * rows as f64 / all as f64),
        ]
    };
    let rows = input
        .left_out
        .iter()
        .map(|left| row(format!("Left out: {}", left.reason), left.rows, place(left)));
    let title = if input.left_out.is_empty() {
        "Nothing was left out."
    } else {
        "What was left out, by the first rule that applied."
    };
    let header = [
        "Fate",
        "The first",
        if input.wide.is_some() {
            "Times"
        } else {
            "Rows"
        },
        "Share",
    ];
    Table::new(
        title,
        2,
        &header,
        rows.chain([row("Used".into(), input.rows_used, String::new())]),
    )
}

impl Part<'_> {
    fn notes(&self) -> Vec<String> {
        let (thin, narrow, noun) = (
            &self.analysis.subjects_left_out,
            &self.analysis.subjects_not_in_overall,
            self.units.noun(),
        );
        let thin = (!thin.is_empty()).then(|| {
            let (rows, names) = (
                thin.iter().map(|left| left.trials as u64).sum(),
                some_names(thin.iter().map(|left| &left.subject)),
            );
            format!(
                "Left out {} with only one {noun} ({} of those used): {names}.",
                counted(thin.len() as u64, "subject"),
                counted(rows, "row")
            )
        });
        let narrow = (!narrow.is_empty()).then(|| {
            format!("Left out of the overall fit, since their {noun}s span under half the usual range: {}.", some_names(narrow.iter()))
        });
        thin.into_iter()
            .chain(narrow)
            .chain(self.analysis.notes.clone())
            .collect()
    }
}

fn some_names<'a>(mut names: impl Iterator<Item = &'a String>) -> String {
    let first = names.by_ref().take(NAMED).join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {} more", count(more as u64)),
    }
}
