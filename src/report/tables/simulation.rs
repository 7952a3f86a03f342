//! A simulation as text and as rows of CSV.

use std::iter::once;

use itertools::Itertools;

use super::study::{self, csv_number};
use crate::report::block::{Block, Table, plain};
use crate::report::text::{NOT_DEFINED, count, significant};
use crate::stats::simulate::{NoiseRange, Scan, SimulatedCell, Simulation};
use crate::stats::{Columns, Criteria, Criterion};

pub(crate) fn text(simulation: &Simulation, with_plots: bool) -> String {
    let cells = simulation.paper_cells();
    let tables = study::blocks(&cells, simulation.options.design.is_papers(), with_plots);
    let found = simulation.scan.as_ref().map(scan).map(Block::Text);
    plain(
        once(Block::Text(size(simulation)))
            .chain(tables)
            .chain([methods(simulation)])
            .chain(found),
    )
}

pub(crate) fn size(Simulation { options, .. }: &Simulation) -> String {
    let design = if options.design.is_papers() {
        "The paper's design"
    } else {
        "Your design"
    };
    let (angles, subjects) = (options.design.angles.len(), count(options.subjects));
    format!(
        "{design}: {angles} angles, {subjects} subjects a cell, seed {}.",
        options.seed
    )
}

pub(crate) fn methods(simulation: &Simulation) -> Block {
    let row = |SimulatedCell { cell, criteria }: &SimulatedCell| {
        let right = once(Some(cell.cv_right().value));
        let rates = right.chain(criteria.to_array().map(|rate| rate.map(|rate| rate.value)));
        [cell.source.to_string(), cell.noise.to_string()]
            .into_iter()
            .chain(rates.map(|rate| rate.map_or(NOT_DEFINED.into(), |rate| format!("{rate:.4}"))))
    };
    let criteria = Criterion::ALL.map(|criterion| criterion.to_string());
    let header = ["Source", "Noise", "CV"]
        .into_iter()
        .chain(criteria.iter().map(String::as_str))
        .collect_vec();
    let title = format!(
        "How often each method names the right source. Cross-validation (CV) uses both \
         sets, and the others only the first. No standard error is above {:.4}.",
        (0.5e4 / (simulation.options.subjects as f64).sqrt()).ceil() / 1e4,
    );
    Block::Table(Table::new(
        title,
        1,
        &header,
        simulation.cells.iter().map(row),
    ))
}

/// Where each model's wins reach the target, in sentences.
pub(crate) fn scan(scan: &Scan) -> String {
    let level = |noise| significant(noise, 3);
    let range = |range: &NoiseRange| match (range.from, range.to) {
        (None, None) => "at every level scanned".to_owned(),
        (None, Some(to)) => format!("for noise up to {}", level(to)),
        (Some(from), None) => format!("for noise of {} and more", level(from)),
        (Some(from), Some(to)) => format!("for noise from {} to {}", level(from), level(to)),
    };
    let line = |model: &str, ranges: &[NoiseRange]| {
        let ranges = if ranges.is_empty() {
            "at none of the levels".to_owned()
        } else {
            ranges.iter().map(range).join(", and ")
        };
        format!("{model}: {ranges}.")
    };
    let (lowest, highest) = scan
        .grid
        .iter()
        .map(|point| point.noise)
        .minmax()
        .into_option()
        .unwrap_or_default();
    let heading = format!(
        "Where a winner of cross-validation is the source with probability {} or more ({} noise levels from {lowest} to {highest}, {} subjects a cell):",
        scan.target,
        scan.grid.len(),
        count(scan.subjects)
    );
    [
        heading,
        line("The line", &scan.linear),
        line("The threshold model", &scan.threshold),
    ]
    .join("\n")
}

/// A replay's columns, then the criteria, then the standard error of each.
pub(crate) fn csv_rows(simulation: &Simulation) -> impl Iterator<Item = Vec<String>> {
    let criteria = Criteria::<()>::NAMES;
    let errors = Columns::NAMES
        .into_iter()
        .chain(criteria)
        .map(|name| format!("{name}_se"));
    let header = study::csv_header()
        .chain(criteria)
        .map(String::from)
        .chain(errors)
        .collect();
    let row = |SimulatedCell { cell, criteria }: &SimulatedCell| {
        let values = criteria
            .to_array()
            .map(|rate| rate.map_or(f64::NAN, |rate| rate.value));
        let errors = criteria
            .to_array()
            .map(|rate| rate.map_or(f64::NAN, |rate| rate.standard_error));
        let numbers = values
            .into_iter()
            .chain(cell.standard_errors.to_array())
            .chain(errors);
        study::csv_row(cell)
            .chain(numbers.map(csv_number))
            .collect()
    };
    once(header).chain(simulation.cells.iter().map(row))
}
