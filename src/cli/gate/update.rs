//! A file that is read, changed and written back, while other runs of xval may want to do the same.
//!
//! Two locks see to that. The one on the file is held from reading to the end, so that runs take turns; it
//! is only a courtesy, since its holder may sit idle for hours. The one on the folder is held for the moment
//! in which the file is compared and replaced, so that no run ever undoes another's change.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};

use super::claims::{self, Role};
use super::draft::folder_of;
use super::place::{Place, identity};
use super::{OutputFile, read_whole};
use crate::cli::exit::note;
use crate::report::text::printable;

/// How long a lock is waited for.
const LOCK_WAIT: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_millis(5);

#[derive(Debug)]
pub struct UpdatedFile {
    output: OutputFile,
    /// Open for the sake of its lock.
    _turn: File,
    /// As this run last read or wrote them.
    contents: Vec<u8>,
}

impl UpdatedFile {
    /// Waits for any other run to finish with the file, then reads it.
    pub fn open(path: &Path, limit: u64) -> anyhow::Result<Self> {
        let name = printable(&path.display().to_string());
        let failure = || format!("can't read {name}");
        path.metadata().with_context(failure)?;
        let output = OutputFile::check_as(path, Role::Updated)?;
        let Place::File(place) = &output.place else {
            bail!("can't change {name}: it is not an ordinary file");
        };
        let open = || File::options().read(true).write(true).open(place);
        let announce = || {
            note(format_args!(
                "note: waiting for another run to finish with {name}"
            ))
        };
        let turn = match lock(place, open, announce).with_context(failure)? {
            Some(turn) => turn,
            None => {
                note(format_args!(
                    "note: {name} is still in use; of the two runs, only the first to change it can do so"
                ));
                open().with_context(failure)?
            }
        };
        Ok(Self {
            contents: read_whole(&turn, path, limit)?,
            _turn: turn,
            output,
        })
    }

    pub fn contents(&self) -> &[u8] {
        &self.contents
    }

    /// Replaces the file in one step, unless something else has changed it.
    pub fn replace(&mut self, contents: Vec<u8>) -> anyhow::Result<()> {
        self._turn = replace_if_unchanged(&self.output, Some(&self.contents), &contents)?;
        self.contents = contents;
        Ok(())
    }
}

/// One of the files that a program keeps in a folder. Runs take no turns with these.
#[derive(Clone, Debug)]
pub struct Document(OutputFile);

impl Document {
    /// As [`OutputFile::check_document`], but the file may be read-only, for the program to unlock.
    pub fn check(path: &Path) -> anyhow::Result<Self> {
        let checked = || {
            let place @ Place::File(_) = Place::find(path)? else {
                bail!("it is not an ordinary file");
            };
            claims::claim(&place, Role::Saved)?;
            Ok(place)
        };
        let place = checked().with_context(|| format!("can't write {}", path.display()))?;
        let name = path.to_owned();
        Ok(Self(OutputFile { name, place }))
    }

    /// Takes the file from one state to another, unless something else has changed it. A state is
    /// the contents and whether they are read-only, or `None` for no file.
    pub fn change(
        &self,
        old: Option<(&[u8], bool)>,
        new: Option<(&[u8], bool)>,
    ) -> anyhow::Result<()> {
        let (path, expected) = (self.0.place.path(), old.map(|(contents, _)| contents));
        let failure = || format!("can't change {}", self.0.name.display());
        let Some((contents, is_read_only)) = new else {
            let _lock = lock_unchanged(path, expected, None).with_context(failure)?;
            return self.0.remove();
        };
        if expected != Some(contents) {
            replace_if_unchanged(&self.0, expected, contents)?;
        }
        if is_read_only != old.is_some_and(|(_, was_read_only)| was_read_only) {
            set_read_only(path, is_read_only).with_context(failure)?;
        }
        Ok(())
    }
}

fn set_read_only(path: &Path, is_read_only: bool) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    #[cfg(unix)]
    let owners = std::os::unix::fs::PermissionsExt::mode(&permissions) | 0o200;
    permissions.set_readonly(is_read_only);
    #[cfg(unix)]
    if !is_read_only {
        // It would let everybody write.
        permissions = std::os::unix::fs::PermissionsExt::from_mode(owners);
    }
    fs::set_permissions(path, permissions)
}

/// Returns the new file, with its lock.
fn replace_if_unchanged(
    output: &OutputFile,
    old: Option<&[u8]>,
    new: &[u8],
) -> anyhow::Result<File> {
    let (mut draft, mut _folder_lock) = (output.begin()?, None);
    draft.write_all(new)?;
    draft.finish_after(|file| {
        _folder_lock = lock_unchanged(output.place.path(), old, Some(new))?;
        _ = file.try_lock();
        Ok(())
    })
}

/// Locks the file's folder, and fails unless the file is as it was, or else gone as it is meant to be.
fn lock_unchanged(
    path: &Path,
    old: Option<&[u8]>,
    new: Option<&[u8]>,
) -> anyhow::Result<Option<File>> {
    let folder = folder_of(path);
    // Not every system can open a folder.
    let lock = (lock(folder, || File::open(folder), || ()).ok())
        .map(|lock| lock.context("something else keeps its folder locked"))
        .transpose()?;
    let holds = |contents: Option<&[u8]>| match (contents, path.metadata()) {
        (Some(contents), Ok(file)) => {
            file.len() == contents.len() as u64 && fs::read(path).is_ok_and(|now| now == contents)
        }
        (contents, file) => contents.is_none() && file.is_err(),
    };
    ensure!(
        holds(old) || new.is_none() && holds(new),
        "something else has changed the file"
    );
    Ok(lock)
}

/// What is now at `path`, locked if the file system has locks, or `None` if it stays locked by another.
fn lock(
    path: &Path,
    open: impl Fn() -> io::Result<File>,
    announce_wait: impl FnOnce(),
) -> io::Result<Option<File>> {
    let (start, mut announce_wait) = (Instant::now(), Some(announce_wait));
    while start.elapsed() < LOCK_WAIT {
        let file = open()?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            announce_wait.take().into_iter().for_each(|say| say());
            std::thread::sleep(RETRY);
        // The last holder may have put a new file in this one's place.
        } else if identity(file.metadata()) == identity(path.metadata()) {
            return Ok(Some(file));
        }
    }
    Ok(None)
}
