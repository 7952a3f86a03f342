//! The paper's tables and the numbers behind its figures, for a replay or a simulation.

use itertools::Itertools;

use crate::report::text::table;
use crate::stats::{Cell, Columns, Estimate, Posterior, Printed};

/// Tables 1 and 2 beside the paper's, if `beside_paper`, then the set correlations and Figures 1 to 3.
pub(super) fn text(cells: &[Cell], posteriors: &[Posterior], beside_paper: bool) -> String {
    let printed = |cell: &Cell| Printed::of(cell.source, cell.noise).filter(|_| beside_paper);
    let has_paper = cells.iter().any(|cell| printed(cell).is_some());
    let fits = |columns: [usize; 2]| {
        let header = ["Line", "Threshold model"]
            .into_iter()
            .flat_map(|model| [model, "Paper"]);
        let step = if has_paper { 1 } else { 2 };
        by_cell(cells, header.step_by(step), |cell| {
            let paper = |column: usize| {
                let Some(printed) = printed(cell).map(|row| row[column]) else {
                    return String::new();
                };
                format!(
                    "{printed:<4}{}",
                    if printed.is_at_odds_with(cell, column) {
                        '*'
                    } else {
                        ' '
                    }
                )
            };
            columns
                .into_iter()
                .flat_map(|column| [figure(cell, column, 5), paper(column)])
                .step_by(step)
                .collect()
        })
    };
    let mut sections = vec![
        format!(
            "Table 1. Conventional fit: variance accounted for in the estimator set\n{}",
            fits([0, 1])
        ),
        format!(
            "Table 2. Cross-validation fit: the same predictions on the criterion set\n{}",
            fits([2, 3])
        ),
    ];
    let mut key = "± is one standard error.".to_owned();
    if has_paper {
        let gap = Printed::NOTABLE_GAP;
        key += &format!(
            " * The paper's value is over {gap} standard errors of the\ndifference from ours, even allowing for its rounding."
        );
    }
    sections.extend([
        key,
        format!(
            "Figure 1. How often the threshold model fits at least as well as the line\n{}",
            by_cell(
                cells,
                ["Conventionally", "In cross-validation"],
                |cell| vec![figure(cell, 5, 4), figure(cell, 6, 4)]
            ),
        ),
    ]);
    if !posteriors.is_empty() {
        let chance = |chance: Option<Estimate>| {
            chance.map_or("never won".to_owned(), |chance| estimate(chance, 4))
        };
        let rows = posteriors.iter().map(|row| {
            vec![
                row.noise.to_string(),
                chance(row.linear),
                chance(row.threshold),
            ]
        });
        sections.push(format!(
            "Figure 2. Probability that a model was the source, given that it won in\ncross-validation\n{}",
            table(0, &["Noise", "Line", "Threshold model"], rows),
        ));
    }
    sections.push(format!(
        "Figure 3. Correlation of the threshold model's conventional and cross-validation\n\
         margins over the line, beside the mean correlation of the two sets\n{}",
        by_cell(cells, ["Margins", "Sets"], |cell| vec![
            figure(cell, 7, 4),
            figure(cell, 4, 5)
        ]),
    ));
    sections.join("\n\n")
}

/// The names of [`csv_row`]'s fields.
pub(super) fn csv_header() -> impl Iterator<Item = &'static str> {
    ["source", "noise", "subjects"]
        .into_iter()
        .chain(Columns::NAMES)
}

/// A cell's conditions and values.
pub(super) fn csv_row(cell: &Cell) -> impl Iterator<Item = String> {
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
pub(super) fn csv_number(value: f64) -> String {
    if value.is_finite() {
        value.to_string()
    } else {
        String::new()
    }
}

/// A table with a row for each cell.
pub(super) fn by_cell<'a>(
    cells: &[Cell],
    header: impl IntoIterator<Item = &'a str>,
    row: impl Fn(&Cell) -> Vec<String>,
) -> String {
    let rows = cells.iter().map(|cell| {
        [cell.source.to_string(), cell.noise.to_string()]
            .into_iter()
            .chain(row(cell))
            .collect_vec()
    });
    table(
        1,
        &["Source", "Noise"].into_iter().chain(header).collect_vec(),
        rows,
    )
}

/// A value with its standard error, as far as each is defined.
pub(super) fn estimate(
    Estimate {
        value,
        standard_error,
    }: Estimate,
    decimals: usize,
) -> String {
    match (value.is_finite(), standard_error.is_finite()) {
        (true, true) => format!("{value:.decimals$} ± {standard_error:.decimals$}"),
        (true, false) => format!("{value:.decimals$}"),
        (false, _) => "not defined".to_owned(),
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
