//! Fits to a researcher's table, as text and as rows of CSV.

use std::iter::once;

use itertools::Itertools;

use crate::report::block::{Block, Table, plain};
use crate::report::text::{NOT_DEFINED, count, printable, significant, spreadsheet_text};
use crate::report::{Csv, Provenance, Results};
use crate::stats::fit::{Analysis, SubjectFit};
use crate::stats::{Criterion, Model};
use crate::table::Reading;

/// A sentence names this many subjects at most.
const NAMED: usize = 8;

pub(crate) fn text(input: &Reading, analysis: &Analysis) -> String {
    let opening = once(Block::Text(preamble(input, analysis)));
    let closing = conclusions(analysis).chain([Block::Text(overall_conclusion(analysis))]);
    plain(opening.chain(tables(analysis)).chain(closing))
}

pub(crate) fn tables(analysis: &Analysis) -> [Block; 3] {
    [
        parameters(analysis),
        winners(analysis),
        identification(analysis),
    ]
    .map(Block::Table)
}

/// Which columns and rows were used.
pub(crate) fn reading(input: &Reading) -> String {
    let columns = &input.columns;
    let chosen = [
        ("angles", Some(&columns.angle)),
        ("times", Some(&columns.rt)),
        ("subjects", columns.subject.as_ref()),
        ("sets", columns.set.as_ref()),
    ];
    let chosen = chosen
        .into_iter()
        .filter_map(|(what, name)| Some(format!("{what} from \"{}\"", name?)))
        .join(", ");
    let sheet = input
        .sheet
        .as_ref()
        .map_or(String::new(), |sheet| format!(" of sheet \"{sheet}\""));
    let pooled = if columns.subject.is_none() {
        " All are taken as one subject's."
    } else {
        ""
    };
    let left_out = input.left_out.iter().map(|left| {
        format!(
            "Left out {}: {} (the first is on line {}).",
            plural(left.rows, "row"),
            left.reason,
            left.first_line
        )
    });
    paragraphs(
        once(format!(
            "Used {}{sheet}: {chosen}.{pooled}",
            plural(input.rows_used, "row")
        ))
        .chain(left_out)
        .chain(input.notes.clone()),
    )
}

/// Everything that was chosen, changed or left out on the way to the fits.
pub(crate) fn preamble(input: &Reading, analysis: &Analysis) -> String {
    let thin = &analysis.subjects_left_out;
    let left_out = (!thin.is_empty()).then(|| {
        let (rows, names) = (
            thin.iter().map(|left| left.trials).sum(),
            some_names(thin.iter().map(|left| left.subject.as_str())),
        );
        format!(
            "Left out {} with fewer than four angles ({} of those used): {names}.",
            plural(thin.len(), "subject"),
            plural(rows, "row")
        )
    });
    let rest = paragraphs(left_out.into_iter().chain(analysis.notes.clone()));
    format!("{}\n{rest}", reading(input)).trim_end().to_owned()
}

fn paragraphs(texts: impl Iterator<Item = String>) -> String {
    texts.map(|text| printable(&text)).join("\n")
}

fn plural(number: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        count(number as u64),
        if number == 1 { "" } else { "s" }
    )
}

fn some_names<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let first = names.by_ref().take(NAMED).join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {} more", count(more as u64)),
    }
}

/// Each subject, and the overall fit unless it is the only subject's.
fn fits(analysis: &Analysis) -> impl Iterator<Item = &SubjectFit> {
    analysis
        .subjects
        .iter()
        .chain(once(&analysis.overall).filter(|_| analysis.subjects.len() > 1))
}

fn by_subject<const N: usize>(
    analysis: &Analysis,
    title: &str,
    header: [&str; N],
    row: impl Fn(&SubjectFit) -> [String; N],
) -> Table {
    let rows = fits(analysis).map(|fit| once(fit.subject.clone()).chain(row(fit)));
    Table::new(title, 1, &once("Subject").chain(header).collect_vec(), rows)
}

fn share(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.3}"))
}

fn parameters(analysis: &Analysis) -> Table {
    let header = [
        "Slope",
        "Intercept",
        "Fit",
        "Level",
        "Up to ",
        "Slope",
        "Intercept",
        "Fit",
    ];
    let title = "The line (three columns) and the threshold model (five), fitted to the mean time at each angle. Fit is the share of the variance accounted for.";
    let table = by_subject(analysis, title, header, |fit| {
        let (line, threshold, number) = (fit.linear.model, fit.threshold.model, |value| {
            significant(value, 4)
        });
        [
            number(line.slope),
            number(line.intercept),
            share(Some(fit.linear.fit)),
            number(threshold.level),
            format!(
                "{}°{}",
                threshold.threshold,
                if fit.level_on_one_angle { '*' } else { ' ' }
            ),
            number(threshold.slope),
            number(threshold.intercept),
            share(Some(fit.threshold.fit)),
        ]
    });
    let flagged = fits(analysis).any(|fit| fit.level_on_one_angle);
    let note = flagged
        .then(|| "* The level rests on one angle, which is no evidence of a threshold.".into());
    Table { note, ..table }
}

fn winners(analysis: &Analysis) -> Table {
    let [adj_r2, aic, aicc, bic] = Criterion::ALL.map(|criterion| criterion.to_string());
    by_subject(
        analysis,
        "The winner by cross-validation (CV) and by each criterion.",
        ["CV", &adj_r2, &aic, &aicc, &bic],
        |fit| {
            let [adj_r2, aic, aicc, bic] = fit.winners.criteria.to_array();
            [fit.winners.cross_validation, adj_r2, aic, aicc, bic]
                .map(|winner| winner.map_or(NOT_DEFINED.into(), |model| model.to_string()))
        },
    )
}

fn identification(analysis: &Analysis) -> Table {
    let halves = match analysis.halvings {
        _ if fits(analysis).all(|fit| fit.cross_validated_angles == 0) => String::new(),
        Some(halvings) => format!(
            "Cross-validation fits, both ways over {halvings} random halvings (seed {}). ",
            analysis.options.seed
        ),
        None => "Cross-validation fits, both ways between the two sets. ".into(),
    };
    let title = halves
        + "Chance is how often this design, at this noise, would name the right curve if the two fitted curves were the only \
           possibilities; 0.5 is a guess. It is corrected for fitted noise, which passes for signal in the uncorrected figure. \
           p is how often a true line would favour the threshold model as much.";
    by_subject(
        analysis,
        &title,
        [
            "CV line",
            "CV threshold",
            "Noise",
            "Chance",
            "Uncorrected",
            "p",
        ],
        |fit| {
            let found = fit.identification.as_ref();
            let two_places =
                |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.2}"));
            let chance = two_places(found.map(|found| found.corrected.chance));
            let uncorrected = two_places(found.map(|found| found.uncorrected));
            let p = match found.and_then(|found| found.p_value) {
                Some(..0.001) => "<0.001".into(),
                p => share(p),
            };
            [
                share(fit.linear.cv_fit),
                share(fit.threshold.cv_fit),
                significant(fit.noise, 3),
                chance,
                uncorrected,
                p,
            ]
        },
    )
}

/// Subjects with the same conclusion share a sentence. A lone subject has only the overall one.
pub(crate) fn conclusions(analysis: &Analysis) -> impl Iterator<Item = Block> {
    let subjects = analysis
        .subjects
        .iter()
        .enumerate()
        .filter(|_| analysis.subjects.len() > 1);
    let groups = subjects.into_group_map_by(|(_, fit)| &fit.conclusion);
    groups
        .into_iter()
        .sorted_by_key(|(_, fits)| fits[0].0)
        .map(|(conclusion, fits)| {
            let everyone = fits.len() == analysis.subjects.len();
            let who = if everyone {
                "Every subject".into()
            } else {
                some_names(fits.iter().map(|(_, fit)| fit.subject.as_str()))
            };
            Block::Text(format!("{}: {conclusion}", printable(&who)))
        })
}

pub(crate) fn overall_conclusion(analysis: &Analysis) -> String {
    let label = if analysis.subjects.len() > 1 {
        "Overall: "
    } else {
        ""
    };
    format!("{label}{}", analysis.overall.conclusion)
}

/// A header, then a row for each fit.
pub(crate) fn csv_rows(analysis: &Analysis) -> impl Iterator<Item = Vec<String>> {
    let header = csv_fields(&analysis.overall, "").map(|(name, _)| name.to_owned());
    let scope = |index| {
        if index < analysis.subjects.len() {
            "subject"
        } else {
            "overall"
        }
    };
    let rows = fits(analysis).enumerate().map(move |(index, fit)| {
        csv_fields(fit, scope(index))
            .map(|(_, value)| value)
            .collect()
    });
    once(header.collect()).chain(rows)
}

fn csv_fields(
    fit: &SubjectFit,
    scope: &str,
) -> impl Iterator<Item = (&'static str, String)> + use<> {
    let (line, threshold, found) = (fit.linear, fit.threshold, fit.identification.as_ref());
    let number = |value: Option<f64>| value.map_or(String::new(), |value| value.to_string());
    let winner = |model: Option<Model>| model.map_or(String::new(), |model| model.to_string());
    [
        ("subject", spreadsheet_text(&fit.subject).into()),
        ("scope", scope.into()),
        ("angles", fit.means.len().to_string()),
        (
            "trials",
            fit.means
                .iter()
                .map(|mean| mean.trials)
                .sum::<usize>()
                .to_string(),
        ),
        ("linear_slope", line.model.slope.to_string()),
        ("linear_intercept", line.model.intercept.to_string()),
        ("threshold_level", threshold.model.level.to_string()),
        ("threshold", threshold.model.threshold.to_string()),
        ("threshold_slope", threshold.model.slope.to_string()),
        ("threshold_intercept", threshold.model.intercept.to_string()),
        ("level_on_one_angle", fit.level_on_one_angle.to_string()),
        ("conv_linear", line.fit.to_string()),
        ("conv_threshold", threshold.fit.to_string()),
        ("cv_linear", number(line.cv_fit)),
        ("cv_threshold", number(threshold.cv_fit)),
        ("noise", fit.noise.to_string()),
        ("cv_winner", winner(fit.winners.cross_validation)),
        ("adj_r2_winner", winner(fit.winners.criteria.adj_r2)),
        ("aic_winner", winner(fit.winners.criteria.aic)),
        ("aicc_winner", winner(fit.winners.criteria.aicc)),
        ("bic_winner", winner(fit.winners.criteria.bic)),
        ("chance", number(found.map(|found| found.corrected.chance))),
        (
            "chance_uncorrected",
            number(found.map(|found| found.uncorrected)),
        ),
        ("p_value", number(found.and_then(|found| found.p_value))),
        ("conclusion", fit.conclusion.clone()),
    ]
    .into_iter()
}

/// What was read from a table, and what came of it.
#[derive(serde::Serialize)]
pub struct TableFit {
    /// What was read.
    pub input: Reading,
    /// The fits.
    #[serde(flatten)]
    pub analysis: Analysis,
}

impl Results for TableFit {
    fn text(&self) -> String {
        text(&self.input, &self.analysis)
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        csv_rows(&self.analysis).try_for_each(|row| csv.write_record(row))
    }
}

impl Provenance {
    /// The record of a fit, less the table's fingerprint.
    pub fn fit(
        command: impl Into<String>,
        wanted: &crate::table::Options,
        options: &crate::stats::fit::Options,
        results: &TableFit,
    ) -> Self {
        let filters = Vec::from_iter(
            wanted
                .filters
                .iter()
                .map(|(column, value)| format!("{column}={value}")),
        );
        let settings = serde_json::json!({
            "columns": results.input.columns, "sheet": results.input.sheet, "where": filters,
            "halvings": results.analysis.halvings, "simulations": options.simulations,
        });
        Provenance::new(command, Some(options.seed), settings)
    }
}
