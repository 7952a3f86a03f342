//! `xval rnd`: where Applesoft's generator starts to repeat, and what that does to the study.

use std::num::NonZeroU32;

use super::options::Jobs;
use super::output::FormatOption;
use super::progress;
use crate::stats::{PowerOnStudy, RndSequence, RndSurvey};

/// Audit Applesoft's RND, which soon repeats itself; with no argument, from all 256 power-on states
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xval rnd --seed 1986\n  xval rnd --power-on 0x58 --draws 50000\n  xval rnd --study"
)]
pub(super) struct Args {
    /// Start from RND(-N), for N from 1
    #[arg(long, value_name = "N", conflicts_with_all = ["power_on", "study"])]
    seed: Option<NonZeroU32>,
    /// Start from power-on, with this byte (0-255) left at $CD
    #[arg(long, value_name = "BYTE", value_parser = parse_byte)]
    power_on: Option<u8>,
    /// Count the fresh numbers among this many; the default is the 1986 study's need
    #[arg(
        long,
        value_name = "N",
        default_value_t = 320_000,
        conflicts_with = "study"
    )]
    draws: u64,
    /// Run the whole 1986 study, unseeded, on the twin from each power-on state
    #[arg(long)]
    study: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: FormatOption,
}

/// A byte in decimal, or in hexadecimal after `0x` or `$`.
pub(super) fn parse_byte(text: &str) -> Result<u8, &'static str> {
    let hex = ["0x", "0X", "$"]
        .into_iter()
        .find_map(|prefix| text.strip_prefix(prefix));
    hex.map_or_else(|| text.parse(), |digits| u8::from_str_radix(digits, 16))
        .map_err(|_| "a byte is 0 to 255, or 0x00 to 0xFF")
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let Args {
        seed,
        power_on,
        draws,
        study,
        jobs,
        output,
    } = args;
    if study {
        let bytes = power_on.map_or_else(|| (0..=u8::MAX).collect(), |byte| vec![byte]);
        let bar = progress::bar(bytes.len() as u64, "studies");
        let study = jobs.install(|| PowerOnStudy::run(&bytes, || bar.inc(1)))?;
        drop(bar);
        return output.print(&study.expect("there is a state"));
    }
    match (seed, power_on) {
        (Some(seed), _) => output.print(&RndSequence::seeded(seed, draws)),
        (None, Some(byte)) => output.print(&RndSequence::power_on(byte, draws)),
        (None, None) => output.print(&jobs.install(|| RndSurvey::run(draws))?),
    }
}
