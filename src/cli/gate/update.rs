//! A file that is read, changed and written back, while other runs of xval may want to do the same.
//!
//! Two locks see to that. The one on the file is held from reading to the end, so that runs take turns; it
//! is only a courtesy, since its holder may sit idle for hours. The one on the folder is held for the moment
//! in which the file is compared and replaced, so that no run ever undoes another's change.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};

use super::claims::Role;
use super::draft::folder_of;
use super::place::{Place, identity};
use super::{OutputFile, read_whole};
use crate::cli::exit::note;
use crate::report::text::printable;

/// How long a lock is waited for.
const PATIENCE: Duration = Duration::from_secs(10);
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
        let (path, mut draft) = (self.output.place.path(), self.output.begin()?);
        io::Write::write_all(&mut draft, &contents)?;
        let (folder, mut folder_lock) = (folder_of(path), None);
        self._turn = draft.finish_after(|new| {
            // Not every system can open a folder.
            if let Ok(outcome) = lock(folder, || File::open(folder), || ()) {
                folder_lock = Some(outcome.context("something else keeps its folder locked")?);
            }
            let size = self.contents.len() as u64;
            let old = File::open(path)?;
            ensure!(
                old.metadata()?.len() == size && read_whole(&old, path, size)? == self.contents,
                "something else has changed the file"
            );
            _ = new.try_lock();
            Ok(())
        })?;
        self.contents = contents;
        Ok(())
    }
}

/// What is now at `path`, locked if the file system has locks, or `None` if it stays locked by another.
fn lock(
    path: &Path,
    open: impl Fn() -> io::Result<File>,
    announce_wait: impl FnOnce(),
) -> io::Result<Option<File>> {
    let (start, mut announce_wait) = (Instant::now(), Some(announce_wait));
    while start.elapsed() < PATIENCE {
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
