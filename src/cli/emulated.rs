//! What the commands that run a study on the machine share.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;

use super::exit::{Failed, note};
use super::options::MachineOptions;
use super::program_file::ProgramFile;
use crate::harness::study::{Listing, Rig, StudyError, Verdict};

#[derive(Args)]
pub(super) struct RigOptions {
    /// Run the edited copies of the listings in this folder; the twin stays as it is
    #[arg(long, value_name = "DIR")]
    basic: Option<PathBuf>,
    #[command(flatten)]
    machine: MachineOptions,
}

impl RigOptions {
    pub fn rig(&self) -> anyhow::Result<Rig> {
        Ok(Rig {
            rom: self.machine.rom()?,
            core: self.machine.config().core,
        })
    }

    /// The listings, each replaced by its copy in `--basic`, which must have one at least.
    pub fn listings(&self, mut listings: Vec<Listing>) -> anyhow::Result<Vec<Listing>> {
        let Some(folder) = &self.basic else {
            return Ok(listings);
        };
        folder
            .read_dir()
            .with_context(|| format!("can't read the folder {}", folder.display()))?;
        let names: Vec<_> = listings.iter().map(|listing| listing.name).collect();
        let is_there = |name: &str| folder.join(name).symlink_metadata().is_ok();
        ensure!(
            names.iter().any(|name| is_there(name)),
            "{} holds no {}",
            folder.display(),
            names.join(" or ")
        );
        for Listing { name, program } in &mut listings {
            if !is_there(name) {
                note(format_args!(
                    "note: {} holds no {name}, so the built-in one is run",
                    folder.display()
                ));
                continue;
            }
            *program = ProgramFile::open(&folder.join(name))?.source.into_program();
        }
        Ok(listings)
    }
}

/// A program that fails is the thing examined; anything else is bad input.
pub(super) fn classify(error: StudyError) -> anyhow::Error {
    match error {
        StudyError::Program { .. } => Failed(error.to_string()).into(),
        _ => error.into(),
    }
}

/// Fails, with the first difference, unless the machine and the twin agree.
pub(super) fn require_agreement(verdict: &Verdict) -> anyhow::Result<()> {
    verdict
        .disagreement()
        .map_or(Ok(()), |message| Err(Failed(message).into()))
}
