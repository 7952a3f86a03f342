//! Files that are checked before the work starts and replaced in one step after it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

/// A path known to be writable. Until a write succeeds, any old file there stays whole.
#[derive(Clone, Debug)]
pub(crate) struct OutputFile {
    path: PathBuf,
    /// A pipe or device, such as /dev/stdout, which can only be written in place.
    is_stream: bool,
}

impl OutputFile {
    pub fn check(path: &Path) -> anyhow::Result<Self> {
        let checked = || {
            let existing = fs::metadata(path).ok();
            let names_folder = path
                .as_os_str()
                .to_string_lossy()
                .ends_with(std::path::is_separator);
            ensure!(!names_folder && !path.is_dir(), "it is a folder");
            if existing.as_ref().is_some_and(|file| !file.is_file()) {
                return Ok(Self {
                    path: path.to_owned(),
                    is_stream: true,
                });
            }
            ensure!(
                existing
                    .as_ref()
                    .is_none_or(|file| !file.permissions().readonly()),
                "it is read-only"
            );
            // Following a link keeps it a link.
            let path = if existing.is_some() {
                fs::canonicalize(path)?
            } else {
                std::path::absolute(path)?
            };
            let file = Self {
                path,
                is_stream: false,
            };
            file.draft()
                .map_err(|error| io::Error::from(error.kind()))?;
            Ok(file)
        };
        checked().with_context(|| format!("can't write {}", path.display()))
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
        self.write_with(|file| Ok(file.write_all(contents.as_ref())?))
    }

    /// Streams the contents, for files too big to hold in memory.
    pub fn write_with<T>(
        &self,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let failure = || format!("can't write {}", self.path.display());
        let buffered = |file: &File| {
            let mut buffer = BufWriter::with_capacity(1 << 16, file);
            let result = fill(&mut buffer)?;
            buffer.flush().with_context(failure).map(|()| result)
        };
        if self.is_stream {
            return buffered(&File::create(&self.path).with_context(failure)?);
        }
        let draft = self.draft().with_context(failure)?;
        let result = buffered(draft.as_file())?;
        if let Ok(old) = fs::metadata(&self.path) {
            draft
                .as_file()
                .set_permissions(old.permissions())
                .with_context(failure)?;
        }
        draft.as_file().sync_all().with_context(failure)?;
        draft.persist(&self.path).with_context(failure)?;
        Ok(result)
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().unwrap_or(&self.path);
        tempfile::Builder::new()
            .prefix(".xval-")
            .make_in(folder, |path| File::create_new(path))
    }
}
