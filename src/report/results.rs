//! The one way to show a result: as text, JSON or CSV.

use serde::Serialize;

use super::Provenance;
use super::text::{printable_json, printable_rows};

/// A table under construction in memory.
pub type Csv = csv::Writer<Vec<u8>>;

/// What a piece of work came to. Its serialised form is its JSON.
pub trait Results: Serialize {
    /// For people to read, without a final newline.
    fn text(&self) -> String;

    /// The same for a terminal, where there may be plots too.
    fn text_with_plots(&self) -> String {
        self.text()
    }

    /// Writes one table, header first.
    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()>;

    /// That table as text, with control characters spelt out so that it can't command a terminal.
    fn to_csv(&self) -> String {
        let mut csv = Csv::from_writer(Vec::new());
        self.write_csv(&mut csv)
            .expect("every row is as long as the header");
        let bytes = csv.into_inner().expect("memory can be written to");
        printable_rows(str::from_utf8(&bytes).expect("every field is text"))
    }

    /// One indented object, without a final newline.
    fn to_json(&self) -> String {
        printable_json(&serde_json::to_string_pretty(self).expect("every key is text"))
    }
}

/// Results whose JSON also says how to repeat them.
#[derive(Serialize)]
pub struct Recorded<'a, R> {
    /// What came out.
    #[serde(flatten)]
    pub results: &'a R,
    /// What it depends on.
    pub provenance: Provenance,
}

impl<R: Results> Results for Recorded<'_, R> {
    fn text(&self) -> String {
        self.results.text()
    }

    fn text_with_plots(&self) -> String {
        self.results.text_with_plots()
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        self.results.write_csv(csv)
    }
}
