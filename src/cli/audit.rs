//! `xval audit`: whether a program's results depend on the machine that ran it.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::ensure;

use super::exit::{Failed, INTERRUPTED};
use super::options::Jobs;
use super::output::{Format, FormatOption};
use super::program_file::ProgramFile;
use super::recording::{SeedOptions, spool};
use super::reporting::ReportOptions;
use super::run::{Attachments, Console, Output, start_program};
use super::setup::{Setup, SetupOptions};
use super::{command_line, progress, signals, study_file};
use crate::Cancel;
use crate::audit::{self, Options, Standing, StudyAudit};
use crate::harness::study::Rig;
use crate::report::{Provenance, Report};

/// Check a program against a native twin, then ask what f64 and a sound generator make of its results
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xval audit regression.bas\n  echo 1000 | xval audit pi.bas --seed 4 --report pi.html\n  xval audit mine.toml"
)]
pub(super) struct Args {
    /// The program, in any form that `run` takes, with its replies on standard input; or a study file, *.toml
    file: PathBuf,
    /// Stop the machine after this many cycles, and audit the run so far
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_cycles: Option<u64>,
    /// How often to rerun a program that uses RND; 0 for never [default: 199, or down to 39 for a long run or a study]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=Options::MAX_RERUNS as i64))]
    reruns: Option<u16>,
    #[command(flatten)]
    seed: SeedOptions,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    reporting: ReportOptions,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    setup: SetupOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    // An audit is a question about a program, so it leaves that program's disks and files alone.
    let setup = args.setup.open_scratch()?;
    let standing = match args.file.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("toml") => args.audit_study(setup)?,
        _ => args.audit_program(setup)?,
    };
    ensure!(
        standing != Standing::Disagrees,
        Failed("the twin and the machine disagree".into())
    );
    Ok(())
}

impl Args {
    fn audit_program(&self, setup: Setup) -> anyhow::Result<Standing> {
        let file = ProgramFile::open(&self.file)?;
        let (program, destinations) = (file.source.program(), self.reporting.check()?);
        let options = Options {
            max_cycles: self.max_cycles.unwrap_or(u64::MAX),
            reruns: self.reruns.map(usize::from),
            ..Options::default()
        };
        let mut machine = setup.machine();
        start_program(&mut machine, program)?;
        self.seed
            .start()
            .iter()
            .for_each(|start| start.apply(&mut machine));
        signals::catch()?;
        // Someone who types the replies must see the questions.
        let is_attended = io::stdin().is_terminal() && io::stdout().is_terminal();
        let attachments = Attachments::bare(setup.media)?;
        let audit = self.jobs.install(|| {
            let output = match is_attended && self.output.format == Format::Table {
                true => Output::Shown,
                false => Output::Dropped,
            };
            let mut console = Console::new(output, attachments);
            let audit = signals::cancelling(|cancel| {
                options.run_on(&mut machine, program, &mut console, cancel)
            });
            console.close();
            audit
        })?;
        let audit = match audit {
            Err(audit::Error::Cancelled(_)) => return Err(INTERRUPTED.into()),
            audit => audit?,
        };
        let name = command_line::last_part(&self.file);
        let provenance = Provenance::audit(
            command_line::repeatable(),
            &options,
            &setup.rom,
            &name,
            program,
        );
        let report = |provenance| Report::audit(&audit, &name, provenance);
        destinations.deliver(&self.output, &self.jobs, &audit, provenance, report)?;
        ensure!(audit.end != Some("interrupt"), INTERRUPTED);
        Ok(audit.twin)
    }

    fn audit_study(&self, setup: Setup) -> anyhow::Result<Standing> {
        let equipment = &setup.equipment;
        ensure!(
            self.seed.start().is_none()
                && equipment.disks.is_empty()
                && equipment.files.is_none()
                && !equipment.language_card,
            "a study's seeds, disks, files and cards are given in its file, and not as options"
        );
        let mut opened = study_file::open(&self.file)?;
        opened.study.max_cycles = self.max_cycles.unwrap_or(opened.study.max_cycles);
        let (study, destinations) = (&opened.study, self.reporting.check()?);
        let rig = Rig {
            rom: setup.rom,
            core: setup.config.core,
        };
        let (bar, cancel) = (progress::bar(study.total_runs(), "runs"), Cancel::default());
        let audit = self.jobs.install(|| {
            let results = study.run(&rig, spool(), &cancel, || ())?;
            let reruns = self.reruns.map(usize::from);
            anyhow::Ok(StudyAudit::new(
                (study, &results),
                &rig,
                reruns,
                &cancel,
                || bar.inc(1),
            )?)
        })??;
        drop(bar);
        let name = command_line::last_part(&self.file);
        let report = |provenance| Report::study_audit(&audit, &name, provenance);
        destinations.deliver(
            &self.output,
            &self.jobs,
            &audit,
            opened.provenance(&rig.rom),
            report,
        )?;
        Ok(audit.twin)
    }
}
