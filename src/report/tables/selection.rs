//! The comparison of selection methods as a table.

use crate::harness::study::EmulatedSelection;
use crate::report::block::{Block, Table, plain};
use crate::report::text::count;
use crate::report::{Csv, Provenance, Results};
use crate::stats::selection::{Options, Rate, Selection};

/// What was run, and the rates. Of an edited listing, only what it was asked for is known.
pub(crate) fn blocks(selection: &Selection, is_edited: bool) -> [Block; 2] {
    let options = &selection.options;
    let truth = match options.effect {
        0.0 => "the true model".to_owned(),
        effect => format!("a mistake, since x2 has a coefficient of {effect}"),
    };
    let question = match is_edited {
        false => format!("How often each method picks y ~ x1, {truth}, over y ~ x1 + x2."),
        true => format!(
            "How often each method picks the smaller model, by the errors that the edited listing reports. It was asked for: effect {},",
            options.effect
        ),
    };
    let heading = format!(
        "{question} {} replicates, {} folds, train share {}, {}seed {}.",
        count(options.replicates),
        options.folds,
        options.train_share,
        if options.as_published { "R's " } else { "" },
        options.seed,
    );
    let beside_published = selection.rates.iter().any(|rate| rate.post.is_some());
    let columns = if beside_published { 6 } else { 4 };
    let row = |rate: &Rate| {
        [
            if rate.n == options.n[0] {
                rate.method.to_string()
            } else {
                String::new()
            },
            count(rate.n as u64),
            format!("{:.4}", rate.rate),
            format!("{:.4}", rate.standard_error),
            rate.post.map_or(String::new(), |rate| format!("{rate:.4}")),
            rate.comment
                .map_or(String::new(), |rate| format!("{rate:.3}")),
        ]
        .into_iter()
        .take(columns)
    };
    let rates = Table::new(
        "",
        1,
        &["Method", "n", "Rate", "Std. error", "Post", "Comment"][..columns],
        selection.rates.iter().map(row),
    );
    let key = "Post: published in 2011, from 2,000 replicates. Comment: a reader's, from 200.";
    let note = beside_published.then(|| key.into());
    [Block::Text(heading), Block::Table(Table { note, ..rates })]
}

impl Results for Selection {
    fn text(&self) -> String {
        plain(blocks(self, false))
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        csv.write_record(["method", "n", "replicates", "rate", "standard_error"])?;
        self.rates.iter().try_for_each(|rate| {
            csv.serialize((
                rate.method,
                rate.n,
                rate.replicates,
                rate.rate,
                rate.standard_error,
            ))
        })
    }
}

/// How many random numbers came twice, if any did.
pub(crate) fn reuse(emulated: &EmulatedSelection) -> Option<String> {
    let rnd = &emulated.verdict.rnd;
    (!rnd.is_fresh()).then(|| format!("{rnd}."))
}

impl Results for EmulatedSelection {
    fn text(&self) -> String {
        let edits = super::replay::edits(&self.verdict);
        let rates = blocks(&self.selection, edits.is_some());
        let opening = reuse(self).into_iter().chain(edits).map(Block::Text);
        plain(
            opening
                .chain(rates)
                .chain([Block::Text(super::replay::verdict(&self.verdict))]),
        )
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        self.selection.write_csv(csv)
    }
}

impl Provenance {
    /// The record of a comparison of selection methods.
    pub fn selection(command: impl Into<String>, options: &Options) -> Self {
        Provenance::new(command, Some(options.seed), serde_json::json!(options))
    }
}
