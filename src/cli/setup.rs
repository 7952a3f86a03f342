//! The machine's options, for every subcommand that runs a user's program, and the files behind them.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use itertools::Itertools;

use super::drives::{Access, DiskFiles, FolderFiles};
use super::exit::note;
use super::options::MachineOptions;
use crate::harness::Equipment;
use crate::machine::{Config, Machine, Rom};

/// How often what is written reaches the host, while the writing goes on.
const PERIOD: Duration = Duration::from_millis(500);

#[derive(Args)]
pub(super) struct SetupOptions {
    #[command(flatten)]
    pub machine: MachineOptions,
    #[command(flatten)]
    media: MediaOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Disks, files and cards")]
#[command(group = clap::ArgGroup::new("medium").args(["disk", "files"]))]
struct MediaOptions {
    /// Boot this image in drive 1: .dsk, .do, .po, .2mg, .nib or .woz. What the machine writes is saved to it
    #[arg(long, value_name = "IMAGE")]
    disk: Option<PathBuf>,
    /// Put this image in drive 2
    #[arg(
        long,
        value_name = "IMAGE",
        requires = "disk",
        conflicts_with = "files"
    )]
    disk2: Option<PathBuf>,
    /// Carry out DOS 3.3's commands on the files in this folder, with no disk or DOS
    #[arg(long, value_name = "DIR")]
    files: Option<PathBuf>,
    /// Write-protect the disks or the folder
    #[arg(long, requires = "medium")]
    read_only: bool,
    /// Let the machine write to its disks or files, and change nothing on the host
    #[arg(long, conflicts_with = "read_only")]
    scratch: bool,
    /// Add the 16K language card; a ProDOS disk gets it anyway
    #[arg(long)]
    language_card: bool,
}

/// What the options come to.
pub(super) struct Setup {
    pub rom: Rom,
    pub config: Config,
    pub equipment: Equipment,
    pub media: Media,
}

impl SetupOptions {
    pub fn open(&self) -> anyhow::Result<Setup> {
        self.open_with(self.media.scratch)
    }

    /// As with `--scratch`, for a command that must leave the disks and files alone.
    pub fn open_scratch(&self) -> anyhow::Result<Setup> {
        self.open_with(true)
    }

    fn open_with(&self, scratch: bool) -> anyhow::Result<Setup> {
        let MediaOptions {
            disk,
            disk2,
            files,
            read_only,
            language_card,
            ..
        } = &self.media;
        let access = match (read_only, scratch) {
            (true, _) => Access::ReadOnly,
            (_, true) => Access::Scratch,
            _ => Access::Saved,
        };
        let rom = self.machine.rom()?;
        let disks = Vec::from_iter(disk.iter().chain(disk2));
        let (equipment, media) = open_media(&disks, files.as_deref(), access, *language_card)?;
        Ok(Setup {
            rom,
            config: self.machine.config(),
            equipment,
            media,
        })
    }
}

impl Setup {
    /// A machine just switched on.
    pub fn machine(&self) -> Machine {
        self.equipment.machine(&self.rom, self.config)
    }
}

/// These disks, or this folder, for machines whose writes never reach the host.
pub(super) fn scratch_equipment(
    disks: &[impl AsRef<Path>],
    files: Option<&Path>,
) -> anyhow::Result<Equipment> {
    Ok(open_media(disks, files, Access::Scratch, false)?.0)
}

fn open_media(
    disks: &[impl AsRef<Path>],
    files: Option<&Path>,
    access: Access,
    language_card: bool,
) -> anyhow::Result<(Equipment, Media)> {
    let (disks, images) =
        DiskFiles::open(&Vec::from_iter(disks.iter().map(AsRef::as_ref)), access)?;
    let folder = files
        .map(|path| FolderFiles::open(path, access))
        .transpose()?;
    let equipment = Equipment {
        disks,
        files: folder.as_ref().map(FolderFiles::storage),
        language_card,
    };
    if !language_card && equipment.needs_language_card() {
        note("note: this is a ProDOS disk, so the machine has the 16K language card");
    }
    let media = Media {
        access,
        images,
        folder,
        last_saved: None,
    };
    Ok((equipment, media))
}

/// The images and the folder that follow what a machine writes.
pub(super) struct Media {
    access: Access,
    images: DiskFiles,
    folder: Option<FolderFiles>,
    last_saved: Option<Instant>,
}

impl Media {
    /// Has the disks saved with DOS's open files closed. Not for a machine that may be resumed on them.
    pub fn close_files_in_images(&mut self) {
        self.images.closes_files = true;
    }

    pub fn is_scratch(&self) -> bool {
        self.access == Access::Scratch
    }

    /// Whether there is anything on the host for the machine to write to.
    pub fn is_saved(&self) -> bool {
        self.access == Access::Saved && (self.folder.is_some() || !self.images.is_empty())
    }

    /// Whether the host has had anything from the machine.
    pub fn is_written(&self) -> bool {
        self.last_saved.is_some()
    }

    /// Saves any changes, if it is time to. Call it every few million cycles, and before any long wait.
    pub fn keep_up(&mut self, machine: &Machine, is_waiting: bool) {
        let is_due = is_waiting || self.last_saved.is_none_or(|then| then.elapsed() >= PERIOD);
        let disks = (is_due || self.images.is_at_rest(machine)) && self.images.save(machine);
        let files = is_due
            && self
                .folder
                .as_mut()
                .is_some_and(|folder| folder.save(machine));
        if disks || files {
            self.last_saved = Some(Instant::now());
        }
    }

    /// Saves all changes. An error names each file that could not take them, and where they went instead.
    pub fn close(self, machine: &Machine) -> anyhow::Result<()> {
        let files = self
            .folder
            .into_iter()
            .flat_map(|folder| folder.close(machine));
        let faults = self
            .images
            .close(machine)
            .into_iter()
            .chain(files)
            .join("\n");
        anyhow::ensure!(faults.is_empty(), faults);
        Ok(())
    }
}
