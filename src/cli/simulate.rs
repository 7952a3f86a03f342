//! `xval simulate`: the 1986 study natively, on any design.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::exit::note;
use super::gate::{OutputFile, read_file};
use super::options::Jobs;
use super::output::{Format, FormatOption, print};
use super::reporting::ReportOptions;
use super::{command_line, progress};
use crate::Cancel;
use crate::report::{Fingerprint, Provenance, Report, tables};
use crate::stats::simulate::Options;
use crate::stats::{Design, Model, VersusPaper};

const MAX_DESIGN_FILE: u64 = 1 << 20;

/// Run the 1986 study natively, on the paper's design or your own
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xval simulate --subjects 1000000\n  xval simulate --print-design > mine.toml\n  xval simulate --design mine.toml --target 0.75"
)]
pub(super) struct Args {
    /// Draw from this model only [default: both]
    #[arg(long, value_enum)]
    source: Option<Model>,
    /// Standard deviations of the noise [default: the design's]
    #[arg(
        long,
        value_name = "SD,...",
        value_delimiter = ',',
        allow_negative_numbers = true
    )]
    noise: Vec<f64>,
    /// Subjects in each cell
    #[arg(long, value_name = "N", default_value_t = Options::default().subjects)]
    subjects: u64,
    /// The same seed gives the same results
    #[arg(long, value_name = "N", default_value_t = Options::default().seed)]
    seed: u64,
    /// Your own angles, sources, noise levels and candidate thresholds
    #[arg(long, value_name = "FILE.toml")]
    design: Option<PathBuf>,
    /// Print the paper's design, to edit and give to --design
    #[arg(long, exclusive = true)]
    print_design: bool,
    /// Find the noise at which a winner is the true model with this probability
    #[arg(long, value_name = "P")]
    target: Option<f64>,
    /// Also find how many subjects a cell the paper's printed tables scatter like
    #[arg(long, conflicts_with = "design")]
    versus_paper: bool,
    /// Also write every subject's fits
    #[arg(long, value_name = "FILE.csv")]
    per_subject: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    reporting: ReportOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    if args.print_design {
        return print(Design::TEMPLATE);
    }
    let (design, data) = args.design.as_deref().map(read_design).transpose()?.unzip();
    let options = args.options(design.unwrap_or_default());
    let total = options.total_subjects()?;
    let destinations = args.reporting.check()?;
    let per_subject = args
        .per_subject
        .as_deref()
        .map(OutputFile::check)
        .transpose()?;
    let mut simulation = {
        let bar = progress::bar(total, "subjects");
        args.jobs
            .install(|| options.run(|subjects| bar.inc(subjects)))??
    };
    if args.versus_paper {
        let subjects = options.subjects.max(VersusPaper::AMPLE);
        let versus = || VersusPaper::new(subjects, options.seed, &Cancel::default());
        simulation.versus_paper = Some(args.jobs.install(versus)??);
    }
    if let Some(file) = per_subject {
        let rows = simulation.cells.len() as u64 * options.subjects;
        file.write_with(|file| args.jobs.install(|| write_subjects(&options, rows, file))?)?;
    }
    let provenance = Provenance {
        data,
        ..Provenance::simulation(command_line::repeatable(), &options)
    };
    let report = |provenance| Report::simulation(&simulation, provenance);
    destinations.deliver(&args.output, &args.jobs, &simulation, provenance, report)?;
    if let (Format::Csv, Some(scan)) = (args.output.format, &simulation.scan) {
        note(tables::simulation::scan(scan));
    }
    if let (Format::Csv, Some(versus)) = (args.output.format, &simulation.versus_paper) {
        note(tables::versus_paper::finding(versus));
    }
    Ok(())
}

impl Args {
    fn options(&self, mut design: Design) -> Options {
        if !self.noise.is_empty() {
            design.noise.clone_from(&self.noise);
        }
        let sources = self
            .source
            .map_or(Model::BOTH.into(), |source| vec![source]);
        Options {
            design,
            sources,
            subjects: self.subjects,
            seed: self.seed,
            target: self.target,
        }
    }
}

fn read_design(path: &Path) -> anyhow::Result<(Design, Fingerprint)> {
    let bytes = read_file(path, MAX_DESIGN_FILE)?;
    let design = Design::from_toml(&encoding_rs::UTF_8.decode(&bytes).0).with_context(|| {
        format!(
            "{} is not a design like that of `xval simulate --print-design`",
            path.display()
        )
    })?;
    Ok((design, command_line::fingerprint(path, &bytes)))
}

fn write_subjects(options: &Options, rows: u64, file: &mut dyn Write) -> anyhow::Result<()> {
    let bar = progress::bar(rows, "rows written");
    options.subjects_csv(|rows, bytes| {
        bar.inc(rows);
        Ok(file.write_all(bytes)?)
    })
}
