//! The paper's tables and the numbers behind its figures, for a replay or a simulation.

use itertools::Itertools;

use crate::report::block::{Block, Table};
use crate::report::charts::study::{TITLES, overview};
use crate::report::text::NOT_DEFINED;
use crate::stats::{Cell, Columns, Estimate, Posterior, Printed};

/// All the tables, and small plots under them if `with_plots`.
pub(super) fn blocks(
    cells: &[Cell],
    beside_paper: bool,
    with_plots: bool,
) -> impl Iterator<Item = Block> {
    let plots = with_plots.then(|| Block::Figure(overview(cells)));
    fits(cells, beside_paper)
        .into_iter()
        .chain(behind_figures(cells))
        .chain(plots)
}

/// Tables 1 and 2, beside the paper's if `beside_paper`.
pub(crate) fn fits(cells: &[Cell], beside_paper: bool) -> [Block; 3] {
    let printed = |cell: &Cell| Printed::of(cell.source, cell.noise).filter(|_| beside_paper);
    let has_paper = cells.iter().any(|cell| printed(cell).is_some());
    let fits = |title, columns: [usize; 2]| {
        let header = ["Line", "Threshold model"]
            .into_iter()
            .flat_map(|model| [model, "Paper"]);
        let step = if has_paper { 1 } else { 2 };
        by_cell(title, cells, header.step_by(step), |cell| {
            let paper = |column: usize| {
                let Some(printed) = printed(cell).map(|row| row[column]) else {
                    return String::new();
                };
                let flag = if printed.is_at_odds_with(cell, column) {
                    '*'
                } else {
                    ' '
                };
                format!("{printed:<4}{flag}")
            };
            columns
                .into_iter()
                .flat_map(|column| [figure(cell, column, 5), paper(column)])
                .step_by(step)
                .collect()
        })
    };
    let mut key = "± is one standard error.".to_owned();
    if has_paper {
        let gap = Printed::NOTABLE_GAP;
        key += &format!(
            " * The paper's value is over {gap} standard errors of the difference from ours, even allowing for its rounding. \
             Against our reconstruction, the printed tables scatter as means of about 100 subjects do, not of the paper's 1,000. \
             `xval simulate --versus-paper` measures that; its cause is not known."
        );
    }
    [
        fits(
            "Table 1. Conventional fit: variance accounted for in the estimator set",
            [0, 1],
        ),
        fits(
            "Table 2. Cross-validation fit: the same predictions on the criterion set",
            [2, 3],
        ),
        Block::Text(key),
    ]
}

/// The numbers of Figures 1 to 3, and the set correlations.
pub(crate) fn behind_figures(cells: &[Cell]) -> Vec<Block> {
    let wins = by_cell(
        TITLES[0],
        cells,
        ["Conventionally", "In cross-validation"],
        |cell| vec![figure(cell, 5, 4), figure(cell, 6, 4)],
    );
    let chance = |chance: Option<Estimate>| {
        chance.map_or("never won".to_owned(), |chance| estimate(chance, 4))
    };
    let rows = Posterior::of(cells).into_iter().map(|row| {
        [
            row.noise.to_string(),
            chance(row.linear),
            chance(row.threshold),
        ]
    });
    let posteriors = Table::new(TITLES[1], 0, &["Noise", "Line", "Threshold model"], rows);
    let posteriors = (!posteriors.rows.is_empty()).then_some(Block::Table(posteriors));
    let title = format!("{}, beside the mean correlation of the two sets", TITLES[2]);
    let margins = by_cell(&title, cells, ["Margins", "Sets"], |cell| {
        vec![figure(cell, 7, 4), figure(cell, 4, 5)]
    });
    [Some(wins), posteriors, Some(margins)]
        .into_iter()
        .flatten()
        .collect()
}

/// The names of [`csv_row`]'s fields.
pub(crate) fn csv_header() -> impl Iterator<Item = &'static str> {
    ["source", "noise", "subjects"]
        .into_iter()
        .chain(Columns::NAMES)
}

/// A cell's conditions and values.
pub(crate) fn csv_row(cell: &Cell) -> impl Iterator<Item = String> {
    let conditions = [
        cell.source.to_string(),
        cell.noise.to_string(),
        cell.subjects.to_string(),
    ];
    conditions
        .into_iter()
        .chain(cell.values.to_array().map(csv_number))
}

/// Empty where the value is not defined, which R and pandas read as missing.
pub(crate) fn csv_number(value: f64) -> String {
    if value.is_finite() {
        value.to_string()
    } else {
        String::new()
    }
}

/// A table with a row for each cell.
fn by_cell<'a>(
    title: &str,
    cells: &[Cell],
    header: impl IntoIterator<Item = &'a str>,
    row: impl Fn(&Cell) -> Vec<String>,
) -> Block {
    let rows = cells.iter().map(|cell| {
        [cell.source.to_string(), cell.noise.to_string()]
            .into_iter()
            .chain(row(cell))
            .collect_vec()
    });
    let header = ["Source", "Noise"].into_iter().chain(header).collect_vec();
    Block::Table(Table::new(title, 1, &header, rows))
}

/// A value with its standard error, as far as each is defined.
fn estimate(
    Estimate {
        value,
        standard_error,
    }: Estimate,
    decimals: usize,
) -> String {
    match (value.is_finite(), standard_error.is_finite()) {
        (true, true) => format!("{value:.decimals$} ± {standard_error:.decimals$}"),
        (true, false) => format!("{value:.decimals$}"),
        (false, _) => NOT_DEFINED.to_owned(),
    }
}

fn figure(cell: &Cell, column: usize, decimals: usize) -> String {
    let [value, standard_error] =
        [cell.values, cell.standard_errors].map(|columns| columns.to_array()[column]);
    estimate(
        Estimate {
            value,
            standard_error,
        },
        decimals,
    )
}
