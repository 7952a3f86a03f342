//! A folder that outputs go into.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::OutputFile;

/// A folder known to exist.
pub struct OutputFolder(PathBuf);

impl OutputFolder {
    /// Makes the folder if need be.
    pub fn check(path: &Path) -> anyhow::Result<Self> {
        ensure!(
            path.is_dir() || !path.exists(),
            "can't write into {}: it is not a folder",
            path.display()
        );
        fs::create_dir_all(path)
            .with_context(|| format!("can't make the folder {}", path.display()))?;
        Ok(Self(path.to_owned()))
    }

    /// Claims a file in it, as [`OutputFile::check`] does.
    pub fn file(&self, name: &str) -> anyhow::Result<OutputFile> {
        OutputFile::check(&self.0.join(name))
    }

    /// The text that an earlier run left under this name, if any.
    pub fn earlier_text(&self, name: &str) -> Option<String> {
        let path = self.0.join(name);
        path.is_file().then(|| fs::read_to_string(path).ok())?
    }
}
