//! An output while it is being written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::NamedTempFile;

use super::claims;
use super::place::Place;

const BUFFER: usize = 1 << 16;

/// An output under way. A file's draft has no name until it is finished, so however the command ends, it
/// leaves the old file or the new one and nothing else. A pipe or device is written as it goes.
///
/// Its errors name the file. Once a pipe has lost its reader, the rest is dropped in silence.
pub struct Draft {
    /// As the user gave it.
    name: PathBuf,
    place: Place,
    buffer: BufWriter<File>,
    is_closed: bool,
}

impl Draft {
    pub(super) fn begin(name: &Path, place: &Place) -> io::Result<Self> {
        let append = |path| File::options().append(true).open(path);
        let file = match place {
            Place::File(path) => tempfile::tempfile_in(folder_of(path))?,
            // Opened afresh, it would not share its position with what is printed.
            Place::Descriptor(number, path) => {
                standard_stream(*number).map_or_else(|| append(path), Ok)?
            }
            Place::Special(path) => File::options().write(true).open(path)?,
        };
        Ok(Self {
            name: name.to_owned(),
            place: place.clone(),
            buffer: BufWriter::with_capacity(BUFFER, file),
            is_closed: false,
        })
    }

    /// Whether it is a pipe that nobody reads any more.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Puts the new file in place of any old one.
    pub fn finish(self) -> anyhow::Result<()> {
        self.finish_after(|_| Ok(())).map(drop)
    }

    /// The same, with a last step between naming the new file and putting it in place. Returns the file.
    pub(super) fn finish_after(
        mut self,
        last_step: impl FnOnce(&File) -> anyhow::Result<()>,
    ) -> anyhow::Result<File> {
        self.flush()?;
        let (file, _) = self.buffer.into_parts();
        let Place::File(path) = &self.place else {
            return Ok(file);
        };
        let replaced = || {
            claims::confirm(path)?;
            let named = synced_and_named(file, folder_of(path))?;
            if let Ok(old) = fs::metadata(path) {
                named.as_file().set_permissions(old.permissions())?;
            }
            last_step(named.as_file())?;
            anyhow::Ok(named.persist(path).map_err(|failure| failure.error)?)
        };
        replaced().with_context(|| format!("can't write {}", self.name.display()))
    }

    fn attempt(
        &mut self,
        action: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.is_closed {
            return Ok(());
        }
        action(&mut self.buffer).or_else(|error| {
            self.is_closed = error.kind() == io::ErrorKind::BrokenPipe;
            if self.is_closed {
                return Ok(());
            }
            let message = format!("can't write {}: {error}", self.name.display());
            Err(io::Error::new(error.kind(), message))
        })
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|buffer| buffer.write_all(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(BufWriter::flush)
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Gives a nameless file a hidden name in `folder`: by a link where the system can, and otherwise by a copy.
fn synced_and_named(mut file: File, folder: &Path) -> io::Result<NamedTempFile> {
    let mut hidden = tempfile::Builder::new();
    hidden.prefix(".xval-");
    #[cfg(target_os = "linux")]
    {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};

        file.sync_all()?;
        let nameless = format!("/proc/self/fd/{}", file.as_raw_fd());
        let linked = hidden.make_in(folder, |name| {
            linkat(CWD, &nameless, CWD, name, AtFlags::SYMLINK_FOLLOW)?;
            file.try_clone()
        });
        if linked.is_ok() {
            return linked;
        }
    }
    let mut copy = hidden.make_in(folder, |name| File::create_new(name))?;
    file.rewind()?;
    io::copy(&mut file, copy.as_file_mut())?;
    copy.as_file().sync_all()?;
    Ok(copy)
}

/// Standard input, output or error, by its number.
pub(super) fn standard_stream(number: u32) -> Option<File> {
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;

        let copy = match number {
            0 => io::stdin().as_fd().try_clone_to_owned(),
            1 => io::stdout().as_fd().try_clone_to_owned(),
            2 => io::stderr().as_fd().try_clone_to_owned(),
            _ => return None,
        };
        copy.ok().map(File::from)
    }
    #[cfg(not(unix))]
    {
        _ = number;
        None
    }
}
