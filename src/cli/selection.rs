//! `xval selection`: the 2011 comparison of model-selection methods.

use clap::ArgGroup;

use super::emulated::{RigOptions, classify, require_agreement};
use super::exit::note;
use super::options::Jobs;
use super::output::{Format, FormatOption};
use super::reporting::ReportOptions;
use super::{command_line, progress};
use crate::harness::study::{EmulatedSelection, Listing};
use crate::report::{Provenance, Report, tables};
use crate::stats::selection::Options;

/// Count how often seven methods pick y ~ x1 over y ~ x1 + x2
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xval selection --as-published\n  xval selection --n 20,200 --effect 0.5 --replicates 100000\n  xval selection --emulated",
    group = ArgGroup::new("machine").args(["basic", "rom", "core"]).multiple(true).requires("emulated")
)]
pub(super) struct Args {
    /// Rows in a data set, from 6 [default: 10,100,1000,10000; emulated, 10,100,1000]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    n: Option<Vec<usize>>,
    /// Data sets drawn at each n [default: 2000; emulated, 100]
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
    /// Run it in BASIC on the emulated Apple II+, and check every result natively
    #[arg(long, conflicts_with = "as_published")]
    emulated: bool,
    #[command(flatten)]
    rig: RigOptions,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    reporting: ReportOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    if args.emulated {
        return run_emulated(args);
    }
    let options = args.options(Options::default());
    let destinations = args.reporting.check()?;
    let results = {
        let bar = progress::bar(options.total_rows(), "rows");
        args.jobs.install(|| options.run(|rows| bar.inc(rows)))??
    };
    let provenance = Provenance::selection(command_line::repeatable(), &results.options);
    let report = |provenance| Report::selection(&results, provenance);
    destinations.deliver(&args.output, &args.jobs, &results, provenance, report)
}

fn run_emulated(args: Args) -> anyhow::Result<()> {
    let options = args.options(EmulatedSelection::default_options());
    let (rig, listings) = (
        args.rig.rig()?,
        args.rig.listings(vec![Listing::selection()])?,
    );
    let destinations = args.reporting.check()?;
    let results = {
        let total = options
            .replicates
            .saturating_mul(options.sizes().count() as u64);
        let bar = progress::bar(total, "replicates");
        let run = || EmulatedSelection::run(&options, &listings[0], &rig, || bar.inc(1));
        args.jobs.install(run)?.map_err(classify)?
    };
    if let (Format::Csv, Some(reuse)) = (args.output.format, tables::selection::reuse(&results)) {
        note(reuse);
    }
    let provenance = Provenance::selection(command_line::repeatable(), &results.selection.options)
        .on_machine(&rig.rom, &listings);
    let report = |provenance| Report::emulated_selection(&results, &listings[0], provenance);
    let printed = destinations.deliver(&args.output, &args.jobs, &results, provenance, report);
    require_agreement(&results.verdict).and(printed)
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
