//! `--record`, `--to`, `--seed` and `--power-on`, and the count of a run's random numbers.

use std::io;
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::Args;

use super::exit::note;
use super::gate::OutputFile;
use super::rnd::parse_byte;
use crate::applesoft::address::RND;
use crate::applesoft::{DrawCount, Program};
use crate::harness::recording::{Probes, Recorder, RndStart, RowWriter, Spool, Table};
use crate::harness::{Event, Watch};
use crate::machine::{Machine, Stop};

/// Rows beyond this many bytes wait in a temporary file.
const SPOOL_IN_MEMORY: usize = 1 << 20;

#[derive(Args, Default)]
pub(super) struct SeedOptions {
    /// Start RND as RND(-N) does, before the program runs
    #[arg(long, value_name = "N", requires = "file")]
    seed: Option<NonZeroU32>,
    /// Start RND as on a machine switched on with this byte (0-255) at $CD
    #[arg(long, value_name = "BYTE", value_parser = parse_byte, conflicts_with = "seed", requires = "file")]
    power_on: Option<u8>,
}

impl SeedOptions {
    pub fn start(&self) -> Option<RndStart> {
        self.seed
            .map(RndStart::Seed)
            .or(self.power_on.map(RndStart::PowerOn))
    }
}

#[derive(Args, Default)]
pub(super) struct RecordOptions {
    /// Record these values each time a line is about to run, or at the `end`: '490: D, R(), N$'; may be repeated
    #[arg(long, value_name = "LINE: VALUES", requires_all = ["to", "file"])]
    record: Vec<String>,
    /// Write the recorded rows here
    #[arg(long, value_name = "FILE.csv", requires = "record")]
    to: Option<PathBuf>,
    #[command(flatten)]
    pub seed: SeedOptions,
}

/// Rides along with every run, if only to count its random numbers.
pub(super) struct RunRecorder {
    recorder: Recorder,
    spool: Spool,
    rows: RowWriter,
    file: Option<OutputFile>,
    start: Option<RndStart>,
}

impl RecordOptions {
    /// Call this before the work starts.
    pub fn check(&self, program: Option<&Program>) -> anyhow::Result<RunRecorder> {
        let (probes, spool) = (Probes::parse(&self.record)?, spool());
        probes.check(program.into_iter())?;
        Ok(RunRecorder {
            recorder: Recorder::new(probes),
            rows: spool.writer(),
            spool,
            file: self.to.as_deref().map(OutputFile::check).transpose()?,
            start: self.seed.start(),
        })
    }
}

impl RunRecorder {
    /// Seeds a machine whose program has just been started.
    pub fn seed(&self, machine: &mut Machine) {
        self.start.iter().for_each(|start| start.apply(machine));
    }

    pub fn watch(&self) -> Watch {
        self.recorder.watch()
    }

    #[inline]
    pub fn advance(
        &mut self,
        machine: &mut Machine,
        run: impl FnMut(&mut Machine) -> Stop,
    ) -> Stop {
        self.recorder.advance(machine, run)
    }

    #[inline]
    pub fn notice(&mut self, event: &Event, machine: &Machine) -> io::Result<()> {
        let row = self.recorder.notice(event, machine);
        row.map_or(Ok(()), |row| self.rows.push(row))
    }

    /// For a machine that no follower follows: call it at every stop, with one set at [`RND`].
    pub fn glance(&mut self, machine: &Machine) {
        if machine.registers().pc == RND {
            self.recorder.notice(&Event::Address(RND), machine);
        }
    }

    pub fn has_table(&self) -> bool {
        self.file.is_some()
    }

    pub fn rnd(&self) -> DrawCount {
        self.recorder.rnd()
    }

    /// Writes the rows so far, however the run ended, and says what the user should know of them.
    pub fn close(self) -> anyhow::Result<()> {
        let (probes, rnd) = (self.recorder.probes().clone(), self.rnd());
        let (_, coverage) = self.recorder.finish();
        if !rnd.is_fresh() {
            note(format_args!("note: {rnd}"));
        }
        if let Some(start) = self.start.filter(|_| rnd.seedings > 0) {
            note(format_args!(
                "note: the program seeded RND itself, which overrides {start} from then on"
            ));
        }
        for gap in coverage.gaps(&probes) {
            note(format_args!("note: {gap}"));
        }
        if let Some(file) = &self.file {
            save(
                &Table::of_run(&probes, self.spool, self.rows.finish()?),
                file,
            )?;
        }
        Ok(())
    }
}

pub(super) fn spool() -> Spool {
    Spool::new(tempfile::spooled_tempfile(SPOOL_IN_MEMORY))
}

pub(super) fn save(table: &Table, file: &OutputFile) -> anyhow::Result<()> {
    file.write_with(|to| Ok(table.write(to)?))
}
