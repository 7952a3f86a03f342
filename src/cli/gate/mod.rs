//! The one way to the host's files. It knows everything that the command reads and writes, by whatever
//! path or link, and refuses an output that would destroy any of it.
//!
//! | To | Use |
//! |---|---|
//! | Read a file | [`read_file`], or [`open`] to stream it |
//! | Make or replace one | [`OutputFile`], checked before the work starts |
//! | Fill a folder | [`OutputFolder`] |
//! | Change one that another xval may be changing | [`UpdatedFile`], or [`Document`] for one of many |
//! | Keep what has nowhere else to go | [`rescue`] |
//!
//! The order of the calls doesn't matter. `clippy.toml` bars the ways round.

#![allow(clippy::disallowed_methods)]

mod claims;
mod draft;
mod folder;
mod output;
mod place;
mod update;

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use self::claims::Role;
pub(super) use self::claims::has_outputs;
pub(super) use self::draft::Draft;
pub(super) use self::folder::OutputFolder;
pub(super) use self::output::OutputFile;
use self::place::Place;
pub(super) use self::place::is_same_file;
pub(super) use self::update::{Document, UpdatedFile};
use crate::report::text::count;

/// Opens an input, which no output can then replace.
pub(super) fn open(path: &Path) -> anyhow::Result<File> {
    open_as(path, Role::Input)
}

/// A user's file, refused if it has more than `limit` bytes.
pub(super) fn read_file(path: &Path, limit: u64) -> anyhow::Result<Vec<u8>> {
    read_whole(&open(path)?, path, limit)
}

/// Opens a file that may be saved over later, by [`OutputFile::check_document`], unless it is already an input.
pub(super) fn open_document(path: &Path) -> anyhow::Result<File> {
    open_as(path, Role::Opened)
}

/// Reads one, as [`read_file`] does.
pub(super) fn read_document(path: &Path, limit: u64) -> anyhow::Result<Vec<u8>> {
    read_whole(&open_document(path)?, path, limit)
}

/// Whether files can be made in `folder`.
pub(super) fn can_write_in(folder: &Path) -> bool {
    tempfile::tempfile_in(folder).is_ok()
}

fn open_as(path: &Path, role: Role) -> anyhow::Result<File> {
    let opened = || {
        claims::claim(&Place::find(path)?, role)?;
        anyhow::Ok(File::open(path)?)
    };
    opened().with_context(|| format!("can't read {}", path.display()))
}

fn read_whole(file: &File, path: &Path, limit: u64) -> anyhow::Result<Vec<u8>> {
    let failure = || format!("can't read {}", path.display());
    let check_size = |size| {
        ensure!(
            size <= limit,
            "{} is too big: the limit is {} bytes",
            path.display(),
            count(limit)
        );
        Ok(())
    };
    check_size(file.metadata().with_context(failure)?.len())?;
    // A pipe has no size until it is read.
    let mut bytes = Vec::new();
    file.take(limit + 1)
        .read_to_end(&mut bytes)
        .with_context(failure)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

/// Writes a new file, `STEM-rescued-XXXXXX.EXTENSION`, in `folder` or else in the temporary one.
pub(super) fn rescue(
    folder: &Path,
    stem: &str,
    extension: &str,
    contents: &[u8],
) -> anyhow::Result<PathBuf> {
    let write_in = |folder: &Path| {
        let mut file = tempfile::Builder::new()
            .prefix(&format!("{stem}-rescued-"))
            .suffix(extension)
            .tempfile_in(folder)?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        anyhow::Ok(file.keep()?.1)
    };
    write_in(folder).or_else(|_| write_in(&std::env::temp_dir()))
}
