//! `xval fit`: the verdict on a researcher's own tables.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};

use super::exit::note;
use super::options::Jobs;
use super::output::{Format, FormatOption};
use super::reporting::ReportOptions;
use super::{command_line, gate};
use crate::Cancel;
use crate::report::block::Block;
use crate::report::{self, FitError, FitRequest, Provenance, Report};
use crate::stats::fit::{self, PlanOptions};
use crate::table::{self, DecimalMark, Problem, Setting};

/// Ask whether your own response times show a threshold, and measure their slope
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xval fit docs/samples/rotation.csv\n  xval fit trials.xlsx --rt Latency --where 'Block>1' --by Pair\n  xval fit subject-*.csv --report results.html\n  xval fit pilot.csv --plan --threshold 45"
)]
pub(super) struct Args {
    /// Tables of trials or means: CSV, TSV, .xlsx, .xls or .ods [default: standard input, as with -]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The column of angles, or the difference of two, as in B-A [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    angle: Option<String>,
    /// Take the angles as they stand: for distances, sizes and the like
    #[arg(long)]
    no_fold: bool,
    /// The column of response times [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    rt: Option<String>,
    /// The column of subjects [default: found by its name]
    #[arg(long, value_name = "COLUMN")]
    subject: Option<String>,
    /// A column whose two values split the trials [default: found by its name, or random halves]
    #[arg(long, value_name = "COLUMN")]
    set: Option<String>,
    /// Keep only the rows that pass: COLUMN=VALUE, or the same with !=, <, <=, > or >=; may be repeated
    #[arg(long = "where", value_name = "TEST")]
    filters: Vec<String>,
    /// Fit each value of this column apart
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Keep wrong answers, practice trials, times of zero or less and gross outliers
    #[arg(long)]
    keep_all: bool,
    /// Take the data for a pilot: say what a study like it would find, and how large one must be
    #[arg(long)]
    plan: bool,
    /// The threshold to plan for [default: the pilot's own, or an angle a quarter of the way up]
    #[arg(
        long,
        value_name = "ANGLE",
        requires = "plan",
        allow_negative_numbers = true
    )]
    threshold: Option<f64>,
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
    /// Data sets to simulate for the chance of a right identification [default: up to 4000]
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

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let Args {
        mut files,
        angle,
        no_fold,
        rt,
        subject,
        set,
        filters,
        by,
        keep_all,
        plan,
        threshold,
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
    let mut request = FitRequest {
        table: table::Options {
            angle,
            rt,
            subject,
            set,
            by,
            keep_all,
            pool,
            sheet,
            decimal,
            encoding,
            ..Default::default()
        },
        fit: fit::Options {
            seed,
            simulations,
            fold: !no_fold,
        },
        plan: plan.then_some(PlanOptions { threshold }),
    };
    for filter in filters {
        ensure!(
            request.table.add_filter(&filter),
            "--where {filter}: write it as COLUMN=VALUE, such as Correct=1, or with !=, <, <=, > or >="
        );
    }
    if files.is_empty() {
        ensure!(
            !io::stdin().is_terminal(),
            "name a table to fit, or pipe one in"
        );
        files.push("-".into());
    }
    let destinations = reporting.check()?;
    let inputs = files.iter().map(|path| {
        (
            name(path),
            Input {
                path,
                opened: None,
                is_done: false,
            },
        )
    });
    // Wording the results on the thread that read the rows reuses their memory.
    jobs.install(|| {
        let results = request.run(inputs, &Cancel::default()).map_err(advised)?;
        if output.format != Format::Table {
            note(Block::Text(results.account()));
        }
        let provenance = Provenance::fit(command_line::repeatable(), &request, &results);
        destinations.deliver(&output, &jobs, &results, provenance, |provenance| {
            Report::table_fit(&results, provenance)
        })?;
        if let Some(split) = results
            .input
            .splits
            .first()
            .filter(|_| request.table.by.is_none())
        {
            let column = shlex::try_quote(&split.column).unwrap_or_default();
            note(Block::Text(format!(
                "hint: --by {column} fits those slopes apart"
            )));
        }
        Ok(())
    })?
}

fn name(path: &Path) -> String {
    if path == "-" {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

/// A file that is open only while it is read, since a study may have more files than a process can hold.
struct Input<'a> {
    path: &'a Path,
    opened: Option<Box<dyn Read>>,
    is_done: bool,
}

impl Input<'_> {
    fn open(&self) -> anyhow::Result<Box<dyn Read>> {
        if self.path == "-" {
            return Ok(Box::new(io::stdin()));
        }
        let file = gate::open(self.path)?;
        ensure!(
            file.metadata()?.len() <= table::MAX_BYTES,
            Problem::TooLarge
        );
        Ok(Box::new(file))
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.opened.is_none() && !self.is_done {
            self.opened = Some(
                self.open()
                    .map_err(|error| io::Error::other(error.root_cause().to_string()))?,
            );
        }
        let read = self
            .opened
            .as_mut()
            .map_or(Ok(0), |file| file.read(buffer))?;
        if read == 0 && !buffer.is_empty() {
            (self.opened, self.is_done) = (None, true);
        }
        Ok(read)
    }
}

/// The error, with the option that would cure it.
fn advised(error: FitError) -> anyhow::Error {
    let advice = match &error {
        FitError::Table(error) => error.setting().map(|setting| match setting {
            Setting::Angle => "name the column of angles with --angle",
            Setting::Rt => "name the column of response times with --rt",
            Setting::Subject => "name the column of subjects with --subject, or give --pool",
            Setting::Set => "--set takes a column with two values",
            Setting::Filters => "--where takes a test such as Correct=1 or 'RT<3000'",
            Setting::By => "--by takes a column of conditions",
            Setting::KeepAll => "--keep-all keeps such rows",
            Setting::Sheet => "choose one with --sheet",
            Setting::Decimal => "say which with --decimal point or --decimal comma",
            Setting::Encoding => {
                "save the file as UTF-8, or give its encoding, as in --encoding windows-1252"
            }
        }),
        FitError::NotAngles { .. } => Some(
            "--no-fold takes its values as they stand; if they are angles, put \"angle\" in the heading",
        ),
        FitError::Trials { problem, input } => {
            note(Block::Text(report::fit::reading(input)));
            let has_subjects = input.columns.subject.is_some() || input.subjects_are_files;
            let may_pool = has_subjects && matches!(problem, fit::Error::TooFewAngles(_));
            may_pool.then_some(
                "if different people saw different angles, --pool makes one fit to them all",
            )
        }
    };
    anyhow!(
        "{error}{}",
        advice.map_or(String::new(), |advice| format!("\nhint: {advice}"))
    )
}
