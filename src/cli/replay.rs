//! `xval replay`: the 1986 study on the emulated machine, checked by the twin.

use std::path::PathBuf;

use super::emulated::{RigOptions, classify, require_agreement};
use super::exit::note;
use super::gate::OutputFile;
use super::options::Jobs;
use super::output::{Format, FormatOption};
use super::recording::{save, spool};
use super::reporting::ReportOptions;
use super::rnd::parse_byte;
use super::{command_line, progress, study_file};
use crate::Cancel;
use crate::harness::study::{Listing, ReplayOptions, Seeding};
use crate::report::{Provenance, Report, tables};
use crate::stats::{Design, Model};

/// The options that mean nothing for a study file.
const BUNDLED_ONLY: [&str; 9] = [
    "source",
    "noise",
    "blocks",
    "subjects",
    "seed",
    "power_on",
    "per_subject",
    "basic",
    "figures",
];

/// Replay Collyer's study in BASIC on the emulated Apple II+ and check every result natively, or run your own study
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xval replay\n  xval replay --source threshold --noise 200,425 --blocks 2 --seed 7\n  xval replay mine.toml --to runs.csv"
)]
pub(super) struct Args {
    /// A study of your own: its program, replies, seeds and what to record [default: Collyer's]
    #[arg(value_name = "STUDY.toml", conflicts_with_all = BUNDLED_ONLY)]
    study: Option<PathBuf>,
    /// Write your study's recorded rows here
    #[arg(long, value_name = "FILE.csv", requires = "study", conflicts_with_all = BUNDLED_ONLY)]
    to: Option<PathBuf>,
    /// Run only the program with this source model [default: both]
    #[arg(long, value_enum)]
    source: Option<Model>,
    /// Standard deviations of the noise, in milliseconds
    #[arg(long, value_name = "SD,...", value_delimiter = ',', allow_hyphen_values = true, default_values_t = Design::default().noise)]
    noise: Vec<f64>,
    /// Blocks for each source and noise level; a block is one RUN
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    blocks: u64,
    /// Subjects in each block
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    subjects: u64,
    /// Shuffle the seeds that the blocks may get, for a different study [default: try them in order]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Seed nothing: run the blocks in turn on one machine, switched on with this byte (0-255) at $CD
    #[arg(long, value_name = "BYTE", value_parser = parse_byte, conflicts_with = "seed")]
    power_on: Option<u8>,
    /// Also write every subject's values and times, as the machine had them
    #[arg(long, value_name = "FILE.csv")]
    per_subject: Option<PathBuf>,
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
    let Args {
        study,
        to,
        per_subject,
        source,
        noise,
        blocks,
        subjects,
        seed,
        power_on,
        rig,
        jobs,
        output,
        reporting,
    } = args;
    if let Some(path) = study {
        return study_file::run(
            &path,
            to.as_deref(),
            &rig.rig()?,
            &jobs,
            &output,
            &reporting,
        );
    }
    let sources = source.map_or(Model::BOTH.to_vec(), |source| vec![source]);
    let listings = rig.listings(sources.iter().copied().map(Listing::replay).collect())?;
    let options = ReplayOptions {
        sources: sources.into_iter().zip(listings.clone()).collect(),
        noise,
        blocks,
        subjects,
        seeding: power_on
            .map(Seeding::PowerOn)
            .or(seed.map(Seeding::Shuffled))
            .unwrap_or(Seeding::InOrder),
    };
    let rig = rig.rig()?;
    let destinations = reporting.check()?;
    let per_subject = per_subject.as_deref().map(OutputFile::check).transpose()?;
    let spool = per_subject.as_ref().map(|_| spool());
    let bar = progress::bar(options.total_subjects(), "subjects");
    let (replay, subjects) = jobs
        .install(|| options.run_recorded(&rig, spool, &Cancel::default(), |_| bar.inc(1)))?
        .map_err(classify)?;
    drop(bar);
    let saved = (subjects.zip(per_subject)).map_or(Ok(()), |(table, file)| save(&table, &file));
    if let (Format::Csv, Some(reuse)) = (output.format, tables::replay::reuse(&replay)) {
        note(reuse);
    }
    let provenance = Provenance::replay(command_line::repeatable(), &options, &rig.rom);
    let report = |provenance| Report::replay(&replay, &listings, provenance);
    // A disagreement decides the exit status even if nobody reads the tables to their end.
    let printed = destinations.deliver(&output, &jobs, &replay, provenance, report);
    saved.and(require_agreement(&replay.verdict)).and(printed)
}
