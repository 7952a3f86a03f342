//! Files that are checked before the work starts and replaced in one step after it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::claims::{self, Role};
use super::draft::{Draft, folder_of};
use super::place::Place;

/// A path known to be writable, and to be nothing else that the command uses.
#[derive(Clone, Debug)]
pub struct OutputFile {
    /// As the user gave it.
    pub(super) name: PathBuf,
    pub(super) place: Place,
}

impl OutputFile {
    /// Claims `path` for one output. A second check of the same file fails.
    pub fn check(path: &Path) -> anyhow::Result<Self> {
        Self::check_as(path, Role::Output)
    }

    /// Claims a file that the user or their program saves: any number of times, and over what was
    /// opened with [`open_document`](super::open_document).
    pub fn check_document(path: &Path) -> anyhow::Result<Self> {
        Self::check_as(path, Role::Saved)
    }

    pub(super) fn check_as(path: &Path, role: Role) -> anyhow::Result<Self> {
        let checked = || {
            let place = writable_place(path)?;
            let is_stream = matches!(place, Place::Descriptor(..));
            claims::claim(&place, if is_stream { Role::Stream } else { role })?;
            anyhow::Ok(place)
        };
        Ok(Self {
            name: path.to_owned(),
            place: checked().with_context(|| format!("can't write {}", path.display()))?,
        })
    }

    /// Whether `path` is an ordinary file that could be replaced. It claims nothing.
    pub fn can_replace(path: &Path) -> bool {
        matches!(writable_place(path), Ok(Place::File(_)))
            && File::options().write(true).open(path).is_ok()
    }

    /// For an export, which replaces a file that has other contents only when forced.
    pub fn spare_other_contents(&self, contents: &[u8], force: bool) -> anyhow::Result<()> {
        let Place::File(path) = &self.place else {
            return Ok(());
        };
        let size = path.metadata().map_or(0, |old| old.len());
        let is_same =
            || size == contents.len() as u64 && fs::read(path).is_ok_and(|old| old == contents);
        ensure!(
            force || size == 0 || is_same(),
            "{} already holds something else; --force replaces it",
            self.name.display()
        );
        Ok(())
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
        self.write_with(|file| Ok(file.write_all(contents.as_ref())?))
    }

    /// Streams the contents, for files too big to hold in memory. A pipe that loses its reader ends
    /// `fill` early, and is no failure.
    pub fn write_with(
        &self,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut until_closed = UntilClosed(self.begin()?);
        let filled = fill(&mut until_closed);
        if until_closed.0.is_closed() {
            return Ok(());
        }
        filled.and_then(|()| until_closed.0.finish())
    }

    /// Starts the file, for contents that come in the course of other work.
    pub fn begin(&self) -> anyhow::Result<Draft> {
        Draft::begin(&self.name, &self.place)
            .with_context(|| format!("can't write {}", self.name.display()))
    }

    /// Deletes the file, if it is there.
    pub fn remove(&self) -> anyhow::Result<()> {
        match fs::remove_file(&self.name) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            outcome => outcome.with_context(|| format!("can't delete {}", self.name.display())),
        }
    }
}

fn writable_place(path: &Path) -> anyhow::Result<Place> {
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!names_folder && !path.is_dir(), "it is a folder");
    let place = Place::find(path)?;
    match (&place, place.path().metadata()) {
        (Place::File(_), Ok(old)) => ensure!(!old.permissions().readonly(), "it is read-only"),
        (Place::File(_), Err(error)) if error.kind() == io::ErrorKind::NotFound => {}
        (_, found) => return Ok(found.map(|_| place.clone())?),
    }
    // The error's own text would name the trial file.
    tempfile::tempfile_in(folder_of(place.path()))
        .map_err(|error| io::Error::from(error.kind()))?;
    Ok(place)
}

struct UntilClosed(Draft);

impl Write for UntilClosed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.is_closed() {
            true => Err(io::ErrorKind::BrokenPipe.into()),
            false => self.0.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
