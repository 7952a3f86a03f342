//! Keeps an image file up to date with what the machine writes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::ahead::{after_disk_command, with_files_closed};
use super::{Access, parse_image, read_image};
use crate::cli::gate::{self, OutputFile, UpdatedFile};
use crate::disk::{Disk, Image};
use crate::harness::open_files;
use crate::machine::{DiskActivity, Machine};

/// The image files that a machine's disks are written back to.
///
/// A file is only ever replaced whole, so it is the old image or the new one at every moment. If it cannot
/// take what was written, the disk goes to a new WOZ file instead, and [`DiskFiles::close`] says where.
#[derive(Debug)]
pub struct DiskFiles {
    files: Vec<DiskFile>,
    /// Whether the images get DOS's open files as if they were closed.
    pub closes_files: bool,
}

impl DiskFiles {
    /// Opens the images for drive 1 and, if there are two, drive 2. One that cannot be replaced is write-protected.
    pub(in crate::cli) fn open(paths: &[&Path], access: Access) -> Result<(Vec<Disk>, Self)> {
        let (mut disks, mut files) = (Vec::new(), Vec::new());
        for (drive, &path) in paths.iter().enumerate() {
            let mut disk = read_image(path)?.disk().clone();
            disk.write_protected |= match access {
                Access::Saved => !OutputFile::can_replace(path),
                Access::Scratch => false,
                Access::ReadOnly => true,
            };
            if access == Access::Saved && !disk.write_protected {
                ensure!(
                    !paths[drive + 1..]
                        .iter()
                        .any(|other| gate::is_same_file(path, other)),
                    "{} is in both drives, and each would undo what the other wrote; use a copy",
                    path.display()
                );
                // Another run may change it before our turn comes.
                let file = DiskFile::open(drive, path)?;
                disk.clone_from(&file.saved);
                files.push(file);
            }
            disks.push(disk);
        }
        Ok((
            disks,
            Self {
                files,
                closes_files: false,
            },
        ))
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Whether the machine has done with its disks for now.
    pub fn is_at_rest(&self, machine: &Machine) -> bool {
        machine.disk_activity() == DiskActivity::Stopped && !self.has_files_to_close(machine)
    }

    fn has_files_to_close(&self, machine: &Machine) -> bool {
        self.closes_files && !self.is_empty() && open_files(machine) > 0
    }

    /// Saves any changes, and returns whether there may have been any.
    pub fn save(&mut self, machine: &Machine) -> bool {
        let is_changed = self.files.iter().any(|file| file.change(machine).is_some());
        if !is_changed && !self.has_files_to_close(machine) {
            return false;
        }
        let mut machine = after_disk_command(machine);
        if self.closes_files {
            machine = with_files_closed(&machine).unwrap_or(machine);
        }
        for file in &mut self.files {
            if let Some(disk) = file.change(&machine) {
                file.save(disk);
            }
        }
        true
    }

    /// The same for the last time. Returns a message for each image that could not take them.
    pub fn close(mut self, machine: &Machine) -> Vec<String> {
        self.files
            .iter_mut()
            .filter(|file| file.fault.is_some())
            .for_each(|file| file.save(&file.saved.clone()));
        self.save(machine);
        self.files
            .into_iter()
            .filter_map(|file| file.fault)
            .collect()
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
