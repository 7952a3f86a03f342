//! `xval fit`: both models, fitted to a researcher's own table.

use std::path::PathBuf;

use anyhow::Context;

use super::command_line;
use super::exit::note;
use super::options::{Jobs, read_file};
use super::output::{Format, FormatOption};
use super::reporting::ReportOptions;
use crate::report::block::Block;
use crate::report::{Provenance, Report, TableFit, tables};
use crate::stats::fit;
use crate::table::{self, DecimalMark};

/// Fit the line and the threshold model to your own response times
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xval fit docs/samples/rotation.csv\n  xval fit trials.xlsx --rt Latency --where Correct=1"
)]
pub(super) struct Args {
    /// A table with a row for each trial or mean: CSV, TSV or .xlsx
    file: PathBuf,
    /// The column of angles, in degrees [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    angle: Option<String>,
    /// The column of response times [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    rt: Option<String>,
    /// The column of subjects [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    subject: Option<String>,
    /// A column whose two values split the trials [default: found by its name, or random halves]
    #[arg(long, value_name = "COLUMN")]
    set: Option<String>,
    /// Keep only these rows; repeat it for more columns, or for more values of one
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = filter)]
    filters: Vec<(String, String)>,
    /// Make one fit to all the trials, whoever they belong to
    #[arg(long)]
    pool: bool,
    /// The sheet of a workbook [default: the one that holds trials]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The decimal mark, if numbers such as 1,034 leave it in doubt
    #[arg(long, value_enum, value_name = "MARK")]
    decimal: Option<DecimalMark>,
    /// The encoding of a text file, such as windows-1252 [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Data sets to simulate from each fitted curve [default: 4000, or fewer for a large table]
    #[arg(long, value_name = "N")]
    simulations: Option<u64>,
    /// The same seed gives the same results
    #[arg(long, value_name = "N", default_value_t = fit::Options::default().seed)]
    seed: u64,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    reporting: ReportOptions,
}

fn filter(text: &str) -> Result<(String, String), &'static str> {
    let (column, value) = text
        .split_once('=')
        .ok_or("write it as COLUMN=VALUE, such as Correct=1")?;
    Ok((column.into(), value.into()))
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let Args {
        file,
        angle,
        rt,
        subject,
        set,
        filters,
        pool,
        sheet,
        decimal,
        encoding,
        simulations,
        seed,
        jobs,
        output,
        reporting,
    } = args;
    let wanted = table::Options {
        angle,
        rt,
        subject,
        set,
        filters,
        pool,
        sheet,
        decimal,
        encoding,
    };
    let bytes = read_file(&file, table::MAX_BYTES)?;
    let destinations = reporting.check()?;
    let (subjects, input) =
        table::read(&bytes, &wanted).with_context(|| file.display().to_string())?;
    let data = Some(command_line::fingerprint(&file, &bytes));
    drop(bytes);
    let analysis = jobs
        .install(|| fit::Options { seed, simulations }.run(&subjects))?
        .inspect_err(|error| {
            note(Block::Text(tables::fit::reading(&input)));
            if subjects.len() > 1 && matches!(error, fit::Error::TooFewAngles(_)) {
                note("If different people saw different angles, --pool makes one fit to them all.");
            }
        })?;
    if output.format != Format::Table {
        note(Block::Text(tables::fit::preamble(&input, &analysis)));
    }
    let results = TableFit { input, analysis };
    let provenance = Provenance {
        data,
        ..Provenance::fit(
            command_line::repeatable(),
            &wanted,
            &fit::Options { seed, simulations },
            &results,
        )
    };
    let report = |provenance| Report::fit(&results.input, &results.analysis, provenance);
    destinations.deliver(&output, &jobs, &results, provenance, report)
}
