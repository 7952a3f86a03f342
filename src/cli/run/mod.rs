//! `xval run`: an Applesoft program as a Unix command.

mod attachments;
mod console;
mod keys;
mod terminal;

use std::path::PathBuf;
use std::time::Instant;

use clap::ValueEnum;
use serde_json::json;

pub(super) use self::attachments::Attachments;
pub(super) use self::console::{Console, Output};
use super::exit::{CUT_SHORT, Failed, INTERRUPTED, note, with_advice};
use super::gate::{self, OutputFile};
use super::output::print;
use super::printer::PrinterOption;
use super::program_file::ProgramFile;
use super::recording::RecordOptions;
use super::setup::SetupOptions;
use super::signals;
use super::wav::WavOption;
use crate::applesoft::Program;
use crate::debugger::Profiler;
use crate::harness::{self, Cause, End};
use crate::machine::video::Picture;
use crate::machine::{Machine, clock};
use crate::report::text::{count, duration, rom_in_use};

/// Two minutes of a real II+: time for any disk to boot and greet.
const BOOT_CYCLES: u64 = 120_000_000;

/// Run an Applesoft program at full speed, on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  echo 21 | xval run double.bas\n  xval run plot.bas --screenshot plot.png\n  xval run survey.bas --files data --printer survey.txt\n  xval run p.bas --record '490: D, R()' --to out.csv --seed 1\n  echo CATALOG | xval run --disk dos33.dsk"
)]
pub(super) struct Args {
    /// The program, as a listing or tokenised, or IMAGE:NAME for one on a disk. With --disk or --files and no program, standard input is typed
    #[arg(required_unless_present_any = ["keys", "disk", "files"])]
    file: Option<PathBuf>,
    /// Type this file's raw keys from power-on, in place of loading a program
    #[arg(long, value_name = "FILE", conflicts_with_all = ["file", "wav", "printer", "record", "to", "seed", "power_on"])]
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
    #[command(flatten)]
    printer: PrinterOption,
    #[command(flatten)]
    record: RecordOptions,
    /// Give up after this many cycles; a real II+ does about a million a second
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_cycles: Option<u64>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    setup: SetupOptions,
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
    match &args.keys {
        Some(keys) => keys::run(&args, keys, screenshot),
        None => args.run_program(screenshot),
    }
}

/// Boots the machine, and its disk if it has one, and starts `program`.
pub(super) fn start_program(machine: &mut Machine, program: &Program) -> anyhow::Result<()> {
    harness::await_prompt(machine, BOOT_CYCLES)?;
    harness::load(machine, program)?;
    Ok(harness::start(machine)?)
}

/// Where the run's cycles and seconds are counted from.
struct Stopwatch(u64, Instant);

impl Stopwatch {
    fn start(machine: &Machine) -> Self {
        Self(machine.cycles(), Instant::now())
    }

    fn cycles(&self, machine: &Machine) -> u64 {
        machine.cycles() - self.0
    }
}

impl Args {
    fn run_program(&self, screenshot: Option<OutputFile>) -> anyhow::Result<()> {
        let file = self.file.as_deref().map(ProgramFile::open).transpose()?;
        let wav = self.wav.check()?;
        let recorder = self
            .record
            .check(file.as_ref().map(|file| file.source.program()))?;
        let mut setup = self.setup.open()?;
        setup.media.close_files_in_images();
        let printer = self.printer.begin()?;
        let mut machine = setup.machine();
        signals::catch()?;
        if let Some(file) = &file
            && let Err(error) = start_program(&mut machine, file.source.program())
        {
            return setup.media.close(&machine).and(Err(error));
        }
        recorder.seed(&mut machine);
        let has_text_file = printer.is_some() || recorder.has_table();
        let attachments = Attachments {
            has_files: gate::has_outputs() || setup.media.is_saved(),
            media: setup.media,
            recorder,
            recording: wav.map(|wav| wav.start(&mut machine)),
            profiler: self.profile.then(|| Profiler::new(&setup.rom)),
            printer: printer.map(|file| (file, Default::default())),
            unread_since: None,
        };
        let output = match self.format {
            Format::Json => Output::Kept(Vec::new()),
            Format::Text if self.screen => Output::Dropped,
            Format::Text => Output::Shown,
        };
        let mut console = Console::new(output, attachments);
        let stopwatch = Stopwatch::start(&machine);
        let run = if file.is_some() {
            harness::run
        } else {
            harness::session
        };
        let end = run(
            &mut machine,
            &mut console,
            self.max_cycles.unwrap_or(u64::MAX),
        );

        let (attachments, output) = console.close();
        let profile = attachments.profiler.as_ref().map(Profiler::profile);
        let rnd = attachments.recorder.rnd();
        let (has_files, has_data) = (
            attachments.has_files,
            has_text_file || attachments.media.is_written(),
        );
        let has_booted = match end.as_ref().ok().and_then(End::cause) {
            Some(Cause::NoBootSector | Cause::ThirteenSectors) => false,
            Some(Cause::InMonitor) => file.is_some(),
            _ => true,
        };
        let closed = attachments.close(&machine, has_booted);
        closed.and(self.show(&machine, &stopwatch, screenshot))?;
        let end = end?;
        let line = end.line();
        if self.format == Format::Json {
            let mut object = json!({
                "end": end.name(),
                "message": with_advice(&end),
                "line": line,
                "output": output,
                "screen": machine.screen_text(),
                "cycles": stopwatch.cycles(&machine),
                "rnd": rnd,
            });
            if let Some(profile) = profile {
                object["profile"] = json!(profile);
            }
            print_json(&object)?;
        } else if let Some(profile) = profile {
            note(profile.tables(&Program::in_memory(machine.memory())));
        }
        match end.cause() {
            None => {}
            Some(Cause::Stop) => note(&end),
            Some(Cause::Interrupt) => {
                note(&end);
                return Err(INTERRUPTED.into());
            }
            Some(Cause::Cancelled) if signals::is_ending() => note(&end),
            Some(Cause::Cancelled) => {
                if has_files {
                    note(format_args!("{end}, since nothing was reading its output"));
                }
                if has_data {
                    return Err(CUT_SHORT.into());
                }
            }
            Some(_) => {
                let message = with_advice(&end);
                let message = file.map_or(message.clone(), |file| file.error(message, &end));
                return Err(Failed(message).into());
            }
        }
        Ok(())
    }

    /// What was asked for about the machine's final state.
    fn show(
        &self,
        machine: &Machine,
        stopwatch: &Stopwatch,
        screenshot: Option<OutputFile>,
    ) -> anyhow::Result<()> {
        let (cycles, seconds) = (
            stopwatch.cycles(machine),
            stopwatch.1.elapsed().as_secs_f64(),
        );
        if let Some(file) = screenshot {
            file.write(Picture::new(machine.memory(), machine.video_switches(), true).to_png()?)?;
        }
        if self.screen && self.format == Format::Text {
            print(machine.screen_text().join("\n") + "\n")?;
        }
        if self.stats {
            let (period, here) = (duration(clock::seconds(cycles)), duration(seconds));
            note(format_args!(
                "{} cycles: {period} on a real II+ with {}, {here} here",
                count(cycles),
                rom_in_use(machine.rom().is_built_in())
            ));
        }
        Ok(())
    }
}

fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string(value)? + "\n")
}
