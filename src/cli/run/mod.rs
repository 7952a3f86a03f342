//! `xval run`: an Applesoft program as a Unix command.

mod console;
mod instruments;
mod terminal;

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::ValueEnum;
use serde_json::json;

use self::console::{Console, Output};
use self::instruments::Instruments;
use super::drives::{DiskFiles, DriveOptions, SavingHost};
use super::exit::{Failed, note, with_advice};
use super::gate::OutputFile;
use super::options::{MachineOptions, read_file};
use super::output::print;
use super::program_file::ProgramFile;
use super::wav::WavOption;
use crate::applesoft::Program;
use crate::debugger::Profiler;
use crate::harness::{self, Cause, End, RecordEnd};
use crate::machine::video::Picture;
use crate::machine::{Config, Machine, Rom, clock};
use crate::report::text::{count, duration};

const MAX_KEYS: u64 = 16 << 20;
/// A record holds all its output, so it must end.
const RECORD_CYCLES: u64 = 10_000_000_000;
/// Two minutes of a real II+: time for any disk to boot and greet.
const BOOT_CYCLES: u64 = 120_000_000;
/// What a shell reports for a command that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// Run an Applesoft program at full speed, on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  echo 21 | xval run double.bas\n  xval run plot.bas --screenshot plot.png\n  echo CATALOG | xval run --disk dos33.dsk"
)]
pub(super) struct Args {
    /// The program, as a listing or tokenised, or IMAGE:NAME for one on a disk. With --disk and no program, standard input is typed
    #[arg(required_unless_present_any = ["keys", "disk"])]
    file: Option<PathBuf>,
    /// Type this file's raw keys from power-on, in place of loading a program
    #[arg(long, value_name = "FILE", conflicts_with_all = ["file", "wav"])]
    keys: Option<PathBuf>,
    /// Print the final 24 rows of text in place of the output
    #[arg(long)]
    screen: bool,
    /// Draw the final screen, text or graphics
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Report the cycles, and the time a real II+ would take, on standard error
    #[arg(long)]
    stats: bool,
    /// Report the cycles of each BASIC line and each ROM routine, on standard error
    #[arg(long, conflicts_with = "keys")]
    profile: bool,
    #[command(flatten)]
    wav: WavOption,
    /// Give up after this many cycles; a real II+ does about a million a second
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_cycles: Option<u64>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    machine: MachineOptions,
    #[command(flatten)]
    drives: DriveOptions,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The output, as it is produced
    #[default]
    #[value(alias = "table")]
    Text,
    /// One object at the end, with the output and the screen
    Json,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let screenshot = args
        .screenshot
        .as_deref()
        .map(OutputFile::check)
        .transpose()?;
    let file = args.file.as_deref().map(ProgramFile::open).transpose()?;
    let disks = args.drives.open()?;
    let config = Config {
        quiet_io: args.keys.is_some(),
        ..args.drives.fit(args.machine.config())
    };
    let rom = args.machine.rom()?;
    let mut machine = Machine::new(&rom, config);
    disks.insert(&mut machine);
    match &args.keys {
        Some(keys) => args.type_keys(machine, disks, keys, screenshot),
        None => args.run_program(machine, &rom, disks, file.as_ref(), screenshot),
    }
}

/// Boots the machine, and its disk if it has one, and starts `program`.
fn start_program(machine: &mut Machine, program: &Program) -> anyhow::Result<()> {
    harness::await_prompt(machine, BOOT_CYCLES)?;
    harness::load(machine, program)?;
    Ok(harness::start(machine)?)
}

impl Args {
    fn run_program(
        &self,
        mut machine: Machine,
        rom: &Rom,
        mut disks: DiskFiles,
        file: Option<&ProgramFile>,
        screenshot: Option<OutputFile>,
    ) -> anyhow::Result<()> {
        let mut console = Console::new(match self.format {
            Format::Json => Output::Kept(Vec::new()),
            Format::Text if self.screen => Output::Dropped,
            Format::Text => Output::Shown,
        })?;
        let wav = self.wav.check()?;
        let started = file.map_or(Ok(()), |file| {
            start_program(&mut machine, file.source.program())
        });
        console.instruments = Instruments {
            recording: wav.map(|wav| wav.start(&mut machine)),
            profiler: self.profile.then(|| Profiler::new(rom)),
        };
        let start = (machine.cycles(), Instant::now());
        let (host, limit) = (
            &mut SavingHost(&mut console, &mut disks),
            self.max_cycles.unwrap_or(u64::MAX),
        );
        let run = if file.is_some() {
            harness::run
        } else {
            harness::session
        };
        let end = started.and_then(|()| Ok(run(&mut machine, host, limit)?));
        let profile = std::mem::take(&mut console.instruments).close();
        disks.close(&machine)?;
        let (end, profile) = (end?, profile?);
        let output = console.close()?;
        self.show(&machine, start, screenshot)?;
        if self.format == Format::Json {
            let line = if let End::Early { line, .. } = end {
                line
            } else {
                None
            };
            let mut object = json!({
                "end": end.name(),
                "message": end.to_string(),
                "line": line,
                "output": output,
                "screen": machine.screen_text(),
                "cycles": machine.cycles() - start.0,
            });
            if let Some(profile) = profile {
                object["profile"] = json!(profile);
            }
            print_json(&object)?;
        } else if let Some(profile) = profile {
            note(instruments::tables(
                &profile,
                &Program::in_memory(machine.memory()),
            ));
        }
        match &end {
            End::Finished => {}
            End::Early {
                cause: Cause::Stop, ..
            } => note(&end),
            End::Early {
                cause: Cause::Interrupt,
                ..
            } => {
                note(&end);
                std::process::exit(INTERRUPTED);
            }
            End::Early { line, .. } => {
                let message = file.map_or(with_advice(&end), |file| {
                    file.error(with_advice(&end), *line)
                });
                return Err(Failed(message).into());
            }
        }
        Ok(())
    }

    fn type_keys(
        &self,
        mut machine: Machine,
        disks: DiskFiles,
        keys: &Path,
        screenshot: Option<OutputFile>,
    ) -> anyhow::Result<()> {
        let keys = read_file(keys, MAX_KEYS)?;
        let start = (machine.cycles(), Instant::now());
        let record = harness::record(
            &mut machine,
            &keys,
            self.max_cycles.unwrap_or(RECORD_CYCLES),
        );
        disks.close(&machine)?;
        self.show(&machine, start, screenshot)?;
        match self.format {
            Format::Json => print_json(&record)?,
            Format::Text if self.screen => {}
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

    /// What was asked for about the machine's final state.
    fn show(
        &self,
        machine: &Machine,
        start: (u64, Instant),
        screenshot: Option<OutputFile>,
    ) -> anyhow::Result<()> {
        let (cycles, seconds) = (machine.cycles() - start.0, start.1.elapsed().as_secs_f64());
        if let Some(file) = screenshot {
            file.write(Picture::new(machine.memory(), machine.video_switches(), true).to_png()?)?;
        }
        if self.screen && self.format == Format::Text {
            print(machine.screen_text().join("\n") + "\n")?;
        }
        if self.stats {
            let (period, here) = (duration(clock::seconds(cycles)), duration(seconds));
            note(format_args!(
                "{} cycles: {period} on a real II+, {here} here",
                count(cycles)
            ));
        }
        Ok(())
    }
}

fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string(value)? + "\n")
}
