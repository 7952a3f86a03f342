//! `xval run --keys`: raw keys from power-on, and a record of what came of them.

use std::path::Path;

use super::{Args, Format, Stopwatch, print_json};
use crate::applesoft::address;
use crate::cli::exit::{Failed, INTERRUPTED};
use crate::cli::gate::{OutputFile, read_file};
use crate::cli::output::print;
use crate::cli::setup::Setup;
use crate::cli::signals;
use crate::harness::{self, RecordEnd};
use crate::machine::{Config, Machine};

const MAX_KEYS: u64 = 16 << 20;
/// A record holds all its output, so it must end.
const MAX_CYCLES: u64 = 10_000_000_000;

pub(super) fn run(args: &Args, keys: &Path, screenshot: Option<OutputFile>) -> anyhow::Result<()> {
    let keys = read_file(keys, MAX_KEYS)?;
    let Setup {
        rom,
        config,
        equipment,
        mut media,
    } = args.setup.open()?;
    // With no printer, records compare with those of a bare machine.
    let config = Config {
        quiet_io: true,
        ..equipment.config(config)
    };
    let mut machine = Machine::new(&rom, config);
    equipment.insert(&mut machine);
    signals::catch()?;
    let is_stopped = || signals::is_ending() || signals::is_interrupted();
    let stopwatch = Stopwatch::start(&machine);
    let limit = args.max_cycles.unwrap_or(MAX_CYCLES);
    let mut recorder = args.record.check(None)?;
    machine.stop_at(address::RND);
    let record = harness::record_while(&mut machine, &keys, limit, |machine| {
        recorder.glance(machine);
        media.keep_up(machine, false);
        !is_stopped()
    });
    let saved = media.close(&machine).and(recorder.close());
    saved.and(args.show(&machine, &stopwatch, screenshot))?;
    if record.end == RecordEnd::Limit && is_stopped() {
        return Err(INTERRUPTED.into());
    }
    match args.format {
        Format::Json => print_json(&record)?,
        Format::Text if args.screen => {}
        Format::Text => print(
            record
                .output
                .replace(|c: char| c.is_control() && c != '\n', "")
                + "\n",
        )?,
    }
    match record.end {
        RecordEnd::Waiting => Ok(()),
        RecordEnd::Limit => Err(Failed(
            "the machine did not ask for a key within the cycle limit".to_owned(),
        )
        .into()),
    }
}
