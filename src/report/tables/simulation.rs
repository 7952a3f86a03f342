//! A simulation as text and as rows of CSV.

use std::iter::once;

use itertools::Itertools;
use serde_json::json;

use super::study::{self, csv_number};
use super::versus_paper;
use crate::report::block::{Block, Table, plain};
use crate::report::text::{NOT_DEFINED, count, significant};
use crate::report::{Csv, Provenance, Results};
use crate::stats::simulate::{Batch, Error, NoiseRange, Options, Scan, SimulatedCell, Simulation};
use crate::stats::{Columns, Criteria, Criterion};

fn text(simulation: &Simulation, with_plots: bool) -> String {
    let cells = simulation.paper_cells();
    let tables = study::blocks(&cells, simulation.options.design.is_papers(), with_plots);
    let found = simulation.scan.as_ref().map(scan).map(Block::Text);
    let versus = simulation.versus_paper.iter();
    plain(
        once(Block::Text(size(simulation)))
            .chain(tables)
            .chain([methods(simulation)])
            .chain(found)
            .chain(versus.flat_map(|versus| versus_paper::blocks(versus, with_plots))),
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
fn csv_rows(simulation: &Simulation) -> impl Iterator<Item = Vec<String>> {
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

impl Results for Simulation {
    fn text(&self) -> String {
        text(self, false)
    }

    fn text_with_plots(&self) -> String {
        text(self, true)
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        csv_rows(self).try_for_each(|row| csv.write_record(row))
    }
}

impl Provenance {
    /// The record of a simulation.
    pub fn simulation(command: impl Into<String>, options: &Options) -> Self {
        let mut settings = json!(options.design);
        settings["sources"] = json!(options.sources);
        settings["subjects"] = json!(options.subjects);
        settings["target"] = json!(options.target);
        Provenance::new(command, Some(options.seed), settings)
    }
}

impl Options {
    /// Every subject's fits as CSV, in constant memory. `take` gets each piece in order, with its count of subjects.
    pub fn subjects_csv<E: From<Error>>(
        &self,
        mut take: impl FnMut(u64, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        const HEADER: &str = "source,noise,subject,linear_slope,linear_intercept,threshold_level,threshold,threshold_slope,\
                              threshold_intercept,conv_linear,conv_threshold,cv_linear,cv_threshold,set_r\n";
        let as_csv = |batch: Batch| {
            let mut csv = csv::WriterBuilder::new()
                .has_headers(false)
                .from_writer(Vec::new());
            let (source, noise) = (batch.source.to_string(), batch.noise.to_string());
            for (number, fits) in (batch.start + 1..).zip(&batch.subjects) {
                csv.serialize((
                    &source,
                    &noise,
                    number,
                    fits.linear,
                    fits.threshold,
                    fits.scores,
                ))
                .expect("a subject is a row of numbers");
            }
            (
                batch.subjects.len() as u64,
                csv.into_inner().expect("memory can be written to"),
            )
        };
        take(0, HEADER.as_bytes())?;
        self.for_each_batch(as_csv, |(rows, bytes)| take(rows, &bytes))
    }
}
