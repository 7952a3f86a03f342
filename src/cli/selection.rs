//! `xval selection`: the 2011 comparison of model-selection methods.

use serde_json::json;

use super::options::Jobs;
use super::output::{FormatOption, Results};
use super::reporting::ReportOptions;
use super::{command_line, progress};
use crate::report::{Provenance, Report, block, tables};
use crate::stats::selection::{Options, Selection};

/// Count how often seven methods pick y ~ x1 over y ~ x1 + x2
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xval selection --as-published\n  xval selection --n 20,200 --effect 0.5 --replicates 100000"
)]
pub(super) struct Args {
    /// Rows in a data set, from 6 [default: 10,100,1000,10000]
    #[arg(long, value_name = "N,…", value_delimiter = ',')]
    n: Option<Vec<usize>>,
    /// Data sets drawn at each n [default: 2000]
    #[arg(long, value_name = "N")]
    replicates: Option<u64>,
    /// Folds of cross-validation
    #[arg(long, value_name = "K", default_value_t = Options::default().folds)]
    folds: usize,
    /// The share of the rows that validation fits to
    #[arg(long, value_name = "SHARE", default_value_t = Options::default().train_share)]
    train_share: f64,
    /// The true coefficient of x2; unless it is 0, picking y ~ x1 is a mistake
    #[arg(long, value_name = "B", default_value_t = Options::default().effect, allow_negative_numbers = true)]
    effect: f64,
    /// The same seed gives the same results
    #[arg(long, value_name = "N", default_value_t = Options::default().seed)]
    seed: u64,
    /// Draw the random numbers that R gave in 2011, to get the published digits
    #[arg(long)]
    as_published: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    reporting: ReportOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let options = args.options(Options::default());
    let destinations = args.reporting.check()?;
    let results = {
        let bar = progress::bar(options.total_rows(), "rows");
        args.jobs.install(|| options.run(|rows| bar.inc(rows)))??
    };
    let provenance = Provenance::new(
        command_line::repeatable(),
        Some(options.seed),
        json!(results.options),
    );
    let report = |provenance| Report::selection(&results, provenance);
    destinations.deliver(&args.output, &args.jobs, &results, provenance, report)
}

impl Args {
    fn options(&self, defaults: Options) -> Options {
        let Args {
            folds,
            train_share,
            effect,
            seed,
            as_published,
            ..
        } = *self;
        let (n, replicates) = (
            self.n.clone().unwrap_or(defaults.n),
            self.replicates.unwrap_or(defaults.replicates),
        );
        Options {
            n,
            replicates,
            folds,
            train_share,
            effect,
            seed,
            as_published,
        }
    }
}

impl Results for Selection {
    fn text(&self) -> String {
        block::plain(tables::selection::blocks(self))
    }

    fn write_csv(&self, csv: &mut csv::Writer<Vec<u8>>) -> csv::Result<()> {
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
