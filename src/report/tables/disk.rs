//! A disk's catalog as text, JSON and CSV.

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::disk::{Entry, Volume};
use crate::report::text::{spreadsheet_text, table};
use crate::report::{Csv, Results};

const COLUMNS: [&str; 4] = ["name", "type", "locked", "sectors"];

#[derive(Serialize)]
struct Catalog<'a> {
    volume: &'a str,
    files: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    r#type: String,
    locked: bool,
    sectors: usize,
    catalog: &'a str,
}

impl Serialize for Volume {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let files = self.entries.iter().map(|entry| Row {
            name: &entry.name,
            r#type: entry.kind.to_string(),
            locked: entry.locked,
            sectors: entry.sectors,
            catalog: &entry.catalog,
        });
        Catalog {
            volume: &self.title,
            files: files.collect(),
        }
        .serialize(serializer)
    }
}

impl Results for Volume {
    fn text(&self) -> String {
        let row = |entry: &Entry| {
            let locked = if entry.locked { "yes" } else { "no" };
            [
                entry.name.clone(),
                entry.kind.to_string(),
                locked.into(),
                entry.sectors.to_string(),
            ]
        };
        let section = |title: &str, entries: &[Entry]| {
            format!("{title}\n\n{}", table(3, &COLUMNS, entries.iter().map(row)))
        };
        match self
            .entries
            .chunk_by(|a, b| a.catalog == b.catalog)
            .collect_vec()[..]
        {
            [first, second] => [first, second]
                .map(|entries| section(&entries[0].catalog, entries))
                .join("\n\n"),
            _ => section(&self.title, &self.entries),
        }
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        csv.write_record(COLUMNS)?;
        self.entries.iter().try_for_each(|entry| {
            csv.serialize((
                spreadsheet_text(&entry.name),
                entry.kind.to_string(),
                entry.locked,
                entry.sectors,
            ))
        })
    }
}
