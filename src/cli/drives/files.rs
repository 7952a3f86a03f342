//! Keeps an image file up to date with what the machine writes.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};

use super::settle::after_disk_command;
use super::{parse_image, read_image};
use crate::cli::gate::{self, OutputFile, UpdatedFile};
use crate::disk::{Disk, Image};
use crate::machine::{DiskActivity, Machine, Stop};

/// How often the disks are saved while their motor never stops.
const PERIOD: Duration = Duration::from_millis(500);

/// The image files behind a machine's drives.
///
/// A file is only ever replaced whole, so it is the old image or the new one at every moment. If it cannot
/// take what was written, the disk goes to a new WOZ file instead, and [`DiskFiles::close`] says where.
#[derive(Debug)]
pub(crate) struct DiskFiles {
    /// By drive.
    disks: Vec<Disk>,
    /// Those that are written back.
    files: Vec<DiskFile>,
    last_saved: Instant,
}

impl DiskFiles {
    /// Opens the images for drive 1 and, if there are two, drive 2. One that cannot be replaced is write-protected.
    pub(super) fn open(paths: &[&Path], read_only: bool) -> Result<Self> {
        let (mut disks, mut files) = (Vec::new(), Vec::new());
        for (drive, &path) in paths.iter().enumerate() {
            let mut disk = read_image(path)?.disk().clone();
            disk.write_protected |= read_only || !OutputFile::can_replace(path);
            if !disk.write_protected {
                if paths[drive + 1..]
                    .iter()
                    .any(|other| gate::is_same_file(path, other))
                {
                    bail!(
                        "{} is in both drives, and each would undo what the other wrote; use a copy",
                        path.display()
                    );
                }
                // Another run may change it before our turn comes.
                let file = DiskFile::open(drive, path)?;
                disk.clone_from(&file.saved);
                files.push(file);
            }
            disks.push(disk);
        }
        Ok(Self {
            disks,
            files,
            last_saved: Instant::now(),
        })
    }

    /// Puts the disks, as they were opened, in the machine's drives.
    pub fn insert(&self, machine: &mut Machine) {
        for (drive, disk) in self.disks.iter().enumerate() {
            machine.insert_disk(drive, disk.clone());
        }
    }

    /// Saves any changes if the motor has stopped, or if it is time to. Call it with each [`Stop`]; it is cheap.
    #[inline]
    pub fn save_if_idle(&mut self, machine: &Machine, stop: Stop) {
        if self.files.is_empty() || matches!(stop, Stop::Address(_)) {
            return;
        }
        // The host may wait for a key for hours without running the machine.
        if stop != Stop::CycleLimit
            || machine.disk_activity() == DiskActivity::Stopped
            || self.last_saved.elapsed() >= PERIOD
        {
            self.save(machine);
        }
    }

    fn save(&mut self, machine: &Machine) {
        if !self.files.iter().any(|file| file.change(machine).is_some()) {
            return;
        }
        let machine = after_disk_command(machine);
        for file in &mut self.files {
            if let Some(disk) = file.change(&machine) {
                file.save(disk);
            }
        }
        self.last_saved = Instant::now();
    }

    /// Saves any changes. An error names each image that could not take them, and where they went instead.
    pub fn close(mut self, machine: &Machine) -> Result<()> {
        self.files
            .iter_mut()
            .filter(|file| file.fault.is_some())
            .for_each(|file| file.save(&file.saved.clone()));
        self.save(machine);
        let faults: Vec<_> = self
            .files
            .into_iter()
            .filter_map(|file| file.fault)
            .collect();
        if faults.is_empty() {
            Ok(())
        } else {
            Err(anyhow!(faults.join("\n")))
        }
    }
}

#[derive(Debug)]
struct DiskFile {
    drive: usize,
    path: PathBuf,
    file: UpdatedFile,
    image: Image,
    /// The disk when last saved.
    saved: Disk,
    /// Where the disk goes when the image cannot take it.
    rescue: Option<PathBuf>,
    /// Why the last save did not reach the image.
    fault: Option<String>,
}

impl DiskFile {
    fn open(drive: usize, path: &Path) -> Result<Self> {
        let file = UpdatedFile::open(path, Image::MAX_FILE_SIZE as u64)?;
        let image = parse_image(path, file.contents())?;
        Ok(Self {
            drive,
            path: path.to_owned(),
            file,
            saved: image.disk().clone(),
            image,
            rescue: None,
            fault: None,
        })
    }

    /// The machine's disk, if it differs from the one last saved.
    fn change<'a>(&self, machine: &'a Machine) -> Option<&'a Disk> {
        machine.disk(self.drive).filter(|&disk| *disk != self.saved)
    }

    fn save(&mut self, disk: &Disk) {
        self.saved = disk.clone();
        self.fault = self.update_image().err().map(|reason| {
            let outcome = match self.rescue() {
                Ok(path) => format!("the disk is saved as {} instead", path.display()),
                Err(error) => format!("nor could the disk be saved elsewhere: {error:#}"),
            };
            format!("{reason:#}; {outcome}")
        });
        if let Some(outdated) = self.rescue.take_if(|_| self.fault.is_none()) {
            _ = OutputFile::check_document(&outdated).and_then(|file| file.remove());
        }
    }

    fn update_image(&mut self) -> Result<()> {
        let contents = self.image.with_disk(&self.saved);
        let failure = || format!("can't write {}", self.path.display());
        self.file.replace(contents.with_context(failure)?)
    }

    /// Writes the disk as a WOZ: beside the image, or else in the temporary folder.
    fn rescue(&mut self) -> Result<&Path> {
        let woz = self.saved.to_woz();
        let rewritten = |path: &PathBuf| {
            OutputFile::check_document(path).is_ok_and(|file| file.write(&woz).is_ok())
        };
        let path = match self.rescue.take().filter(rewritten) {
            Some(path) => path,
            None => {
                let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
                let folder = self.path.parent().unwrap_or(&self.path);
                gate::rescue(folder, &stem, ".woz", &woz)?
            }
        };
        Ok(self.rescue.insert(path))
    }
}
