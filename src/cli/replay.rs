//! `xval replay`: the 1986 study on the emulated machine, checked by the twin.

use super::emulated::{RigOptions, classify, require_agreement, verdict_text};
use super::exit::note;
use super::options::Jobs;
use super::output::{Format, FormatOption, Results};
use super::rnd::{parse_byte, repeats_text, state_name};
use super::{progress, study_tables};
use crate::harness::study::{Listing, Precision, Replay, ReplayOptions, Seeding};
use crate::report::text::count;
use crate::stats::{Design, Model};

/// Replay Collyer's study in BASIC on the emulated Apple II+, and check every result natively
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xval replay\n  xval replay --source threshold --noise 200,425 --blocks 2 --seed 7"
)]
pub(super) struct Args {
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
    #[command(flatten)]
    rig: RigOptions,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: FormatOption,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let Args {
        source,
        noise,
        blocks,
        subjects,
        seed,
        power_on,
        rig,
        jobs,
        output,
    } = args;
    let sources = source.map_or(Model::BOTH.to_vec(), |source| vec![source]);
    let listings = rig.listings(sources.iter().copied().map(Listing::replay).collect())?;
    let options = ReplayOptions {
        sources: sources.into_iter().zip(listings).collect(),
        noise,
        blocks,
        subjects,
        seeding: power_on
            .map(Seeding::PowerOn)
            .or(seed.map(Seeding::Shuffled))
            .unwrap_or(Seeding::InOrder),
    };
    let rig = rig.rig()?;
    let bar = progress::bar(options.total_subjects(), "subjects");
    let replay = jobs
        .install(|| options.run(&rig, || bar.inc(1)))?
        .map_err(classify)?;
    drop(bar);
    if let (Format::Csv, Some(repeats)) = (output.format, &replay.repeats) {
        note(repeats_text(repeats));
    }
    // A disagreement decides the exit status even if nobody reads the tables to their end.
    let printed = output.print(&replay);
    require_agreement(&replay.verdict).and(printed)
}

impl Results for Replay {
    fn text(&self) -> String {
        let seeding = match self.seeding {
            Seeding::InOrder => {
                "Each block is seeded so that no random number is used twice.".to_owned()
            }
            Seeding::Shuffled(seed) => format!("Seed {seed}. No random number is used twice."),
            Seeding::PowerOn(byte) => {
                format!("Unseeded, from power-on state {}.", state_name(byte))
            }
        };
        let (cells, blocks, subjects) =
            (self.cells.len(), count(self.blocks), count(self.subjects));
        let size = format!("Cells × blocks × subjects: {cells} × {blocks} × {subjects}.");
        let sections = [
            format!("Collyer (1986), replayed on an emulated 48K Apple II+\n{size}\n{seeding}"),
            study_tables::text(&self.cells, &self.posteriors, true),
            precision_text(&self.precision),
            verdict_text(&self.verdict),
        ];
        self.repeats
            .iter()
            .map(repeats_text)
            .chain(sections)
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    fn write_csv(&self, csv: &mut csv::Writer<Vec<u8>>) -> csv::Result<()> {
        csv.write_record(study_tables::csv_header())?;
        self.cells
            .iter()
            .try_for_each(|cell| csv.write_record(study_tables::csv_row(cell)))
    }
}

fn precision_text(precision: &Precision) -> String {
    let Precision {
        largest_difference,
        threshold_changes,
        conv_winner_changes,
        cv_winner_changes,
    } = precision;
    format!(
        "Refitting the same data in f64 moves no fit or correlation by more than {largest_difference:.1e}.\n\
         Subjects whose winner changes: {cv_winner_changes} in cross-validation, {conv_winner_changes} conventionally.\n\
         Subjects whose threshold changes: {threshold_changes}."
    )
}
