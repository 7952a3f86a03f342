//! Keeps an image file up to date with what the machine writes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::read_image;
use crate::cli::options::read_file;
use crate::cli::output_file::OutputFile;
use crate::disk::{Disk, Image};
use crate::machine::{DiskActivity, Machine, Stop};

/// Longer than it takes to format a track.
const LONGEST_WRITE: u64 = 1_000_000;

/// The image files behind a machine's drives.
///
/// A file is only ever replaced whole, so it is the old image or the new one at every moment. If it cannot
/// take what was written, the disk goes to a new WOZ file instead, and [`DiskFiles::close`] says where.
#[derive(Debug, Default)]
pub(crate) struct DiskFiles(Vec<DiskFile>);

impl DiskFiles {
    /// Opens the images for drive 1 and, if there are two, drive 2. One that cannot be replaced is write-protected.
    pub(super) fn open<'a>(
        paths: impl IntoIterator<Item = &'a Path>,
        read_only: bool,
    ) -> Result<Self> {
        let files = paths
            .into_iter()
            .map(|path| DiskFile::open(path, read_only))
            .collect::<Result<Vec<_>>>()?;
        match &files[..] {
            [first, second] if first.path == second.path && !first.saved.write_protected => {
                bail!(
                    "{} is in both drives, and each would undo what the other wrote; use a copy",
                    first.path.display()
                )
            }
            _ => Ok(Self(files)),
        }
    }

    /// Puts the disks, as last saved, in the machine's drives.
    pub fn insert(&self, machine: &mut Machine) {
        for (drive, file) in self.0.iter().enumerate() {
            machine.insert_disk(drive, file.saved.clone());
        }
    }

    /// Saves any changes if the motor has stopped. Call it with each [`Stop`]; it is cheap.
    #[inline]
    pub fn save_if_idle(&mut self, machine: &Machine, stop: Stop) {
        if self.0.is_empty() || matches!(stop, Stop::Address(_)) {
            return;
        }
        let is_idle = match machine.disk_activity() {
            DiskActivity::Stopped => true,
            // The host may wait for a key for hours without running the machine.
            DiskActivity::RunningOn => stop != Stop::CycleLimit,
            DiskActivity::Turning | DiskActivity::Writing => false,
        };
        if is_idle {
            self.save(machine);
        }
    }

    fn save(&mut self, machine: &Machine) {
        for (drive, file) in self.0.iter_mut().enumerate() {
            if let Some(disk) = machine.disk(drive).filter(|&disk| *disk != file.saved) {
                file.save(disk);
            }
        }
    }

    /// Saves any changes. An error names each image that could not take them, and where they went instead.
    pub fn close(mut self, machine: &Machine) -> Result<()> {
        // Half a sector would be unreadable, so a copy of the machine finishes the one under way.
        let mut machine = machine.clone();
        for _ in 0..LONGEST_WRITE {
            if machine.disk_activity() != DiskActivity::Writing {
                break;
            }
            machine.step();
        }
        self.0
            .iter_mut()
            .filter(|file| file.fault.is_some())
            .for_each(|file| file.save(&file.saved.clone()));
        self.save(&machine);
        let faults: Vec<_> = self.0.into_iter().filter_map(|file| file.fault).collect();
        if faults.is_empty() {
            Ok(())
        } else {
            Err(anyhow!(faults.join("\n")))
        }
    }
}

#[derive(Debug)]
struct DiskFile {
    /// With links resolved.
    path: PathBuf,
    image: Image,
    /// The disk when last saved, and the file as we last knew it.
    saved: Disk,
    contents: Vec<u8>,
    /// Where the disk goes when the image cannot take it.
    rescue: Option<PathBuf>,
    /// Why the last save did not reach the image.
    fault: Option<String>,
}

impl DiskFile {
    fn open(path: &Path, read_only: bool) -> Result<Self> {
        let image = read_image(path)?;
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut saved = image.disk().clone();
        saved.write_protected |= read_only || !is_replaceable(&path);
        Ok(Self {
            path,
            contents: image.file().to_vec(),
            image,
            saved,
            rescue: None,
            fault: None,
        })
    }

    fn save(&mut self, disk: &Disk) {
        self.saved = disk.clone();
        self.fault = self.update_image().err().map(|reason| {
            let outcome = match self.rescue() {
                Ok(path) => format!("the disk is saved as {} instead", path.display()),
                Err(error) => format!("nor could the disk be saved elsewhere: {error:#}"),
            };
            format!(
                "cannot update {}: {reason:#}; {outcome}",
                self.path.display()
            )
        });
        if let (None, Some(outdated)) = (&self.fault, &self.rescue) {
            let _ = fs::remove_file(outdated);
            self.rescue = None;
        }
    }

    fn update_image(&mut self) -> Result<()> {
        let contents = self.image.with_disk(&self.saved)?;
        if read_file(&self.path, Image::MAX_FILE_SIZE as u64)? != self.contents {
            bail!("something else has changed the file");
        }
        replace(&self.path, &contents)?;
        self.contents = contents;
        Ok(())
    }

    /// Writes the disk as a WOZ: beside the image, or else in the temporary folder.
    fn rescue(&mut self) -> Result<&Path> {
        let woz = self.saved.to_woz();
        if self
            .rescue
            .as_ref()
            .is_none_or(|path| replace(path, &woz).is_err())
        {
            let prefix = format!(
                "{}-rescued-",
                self.path.file_stem().unwrap_or_default().to_string_lossy()
            );
            let create_in = |folder: &Path| {
                let path = tempfile::Builder::new()
                    .prefix(&prefix)
                    .suffix(".woz")
                    .tempfile_in(folder)?
                    .into_temp_path();
                replace(&path, &woz)?;
                anyhow::Ok(path.keep()?)
            };
            self.rescue = Some(
                create_in(self.path.parent().unwrap_or(&self.path))
                    .or_else(|_| create_in(&std::env::temp_dir()))?,
            );
        }
        Ok(self
            .rescue
            .as_deref()
            .expect("it was there or has been set"))
    }
}

fn is_replaceable(path: &Path) -> bool {
    path.is_file()
        && File::options().write(true).open(path).is_ok()
        && OutputFile::check(path).is_ok()
}

fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    OutputFile::check(path)?.write(contents)
}
