//! The program as a document: its file, whether it has unsaved changes, and whether the file has changed.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::applesoft::Program;

/// A file's length and when it was written.
type Stamp = (u64, SystemTime);

fn stamp(path: &Path) -> Option<Stamp> {
    let file = path.metadata().ok().filter(|file| file.is_file())?;
    Some((file.len(), file.modified().ok()?))
}

/// The file that the program was last loaded from or saved to.
struct Origin {
    program: Program,
    /// The file as it was last read, and as it was at the last look.
    read: Option<Stamp>,
    seen: Option<Stamp>,
}

pub(super) struct Document {
    /// The file to offer for it.
    path: PathBuf,
    /// The program as it was last loaded or saved, in any form, or else at the first key, since a disk may load one.
    kept: Option<Program>,
    origin: Option<Origin>,
}

impl Document {
    /// One that is in no file yet.
    pub fn named(path: PathBuf) -> Self {
        Self {
            path,
            kept: None,
            origin: None,
        }
    }

    /// One that has just been read from `path`, or written to it. The file is read once more,
    /// in case it has changed in the meantime.
    pub fn in_file(path: PathBuf, program: Program) -> Self {
        Self {
            kept: Some(program.clone()),
            origin: Some(Origin {
                program,
                read: None,
                seen: None,
            }),
            path,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Takes `program` as safe.
    pub fn keep(&mut self, program: Program) {
        self.kept = Some(program);
    }

    pub fn keep_first(&mut self, program: impl FnOnce() -> Program) {
        self.kept.get_or_insert_with(program);
    }

    pub fn has_unsaved_changes(&self, now: &Program) -> bool {
        self.kept.as_ref().is_some_and(|kept| has_edits(now, kept))
    }

    /// Whether `now` has anything that the file never had.
    pub fn has_left_file(&self, now: &Program) -> bool {
        (self.origin.as_ref()).is_some_and(|origin| has_edits(now, &origin.program))
    }

    /// Whether the file is worth reading again: it has changed, and then held still since the last look,
    /// since an editor may write it in stages. It says so once.
    pub fn take_file_change(&mut self) -> bool {
        let Some(origin) = &mut self.origin else {
            return false;
        };
        let now = stamp(&self.path);
        let holds_still = std::mem::replace(&mut origin.seen, now) == now;
        now.is_some() && holds_still && std::mem::replace(&mut origin.read, now) != now
    }

    /// Whether a program that has been read again is the one that the file had.
    pub fn is_as_before(&self, read: &Program) -> bool {
        (self.origin.as_ref()).is_some_and(|origin| origin.program == *read)
    }
}

fn has_edits(now: &Program, before: &Program) -> bool {
    !now.lines().is_empty() && now.lines() != before.lines()
}
