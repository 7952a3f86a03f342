//! The traps that `check` found.

use crate::applesoft::{Findings, Severity};
use crate::report::text::{counted, spreadsheet_text};
use crate::report::{Csv, Results};

impl Results for Findings {
    fn text(&self) -> String {
        if self.count == 0 {
            return "No traps found.".to_owned();
        }
        let entries = self.findings.iter();
        let mut parts: Vec<String> = entries
            .map(|entry| {
                entry
                    .diagnostic
                    .render(&entry.file, Severity::Warning, self.colour)
            })
            .collect();
        if let unlisted @ 1.. = (self.count - self.findings.len()) as u64 {
            parts.push(format!(
                "Not listed: {}.",
                counted(unlisted, "more repeated line")
            ));
        }
        parts.join("\n\n")
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        csv.write_record(["file", "row", "column", "trap", "message"])?;
        self.findings.iter().try_for_each(|entry| {
            let file = spreadsheet_text(&entry.file);
            csv.serialize((file, entry.row, entry.column, entry.trap, &entry.message))
        })
    }
}
