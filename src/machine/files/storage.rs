//! What the card needs of the host, and what it gives back.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The most bytes in a file.
pub const MAX_FILE_SIZE: usize = 16 << 20;

/// A flat set of files that the card reads. It must give the same answers for as long as a machine uses it.
///
/// An error is a sentence for the user, and stops the run.
pub trait Storage: Send + Sync {
    /// Every file.
    fn list(&self) -> Vec<Listed>;

    /// The contents of a file that was listed.
    fn read(&self, name: &str) -> Result<Arc<Vec<u8>>, String>;

    /// Whether DOS is to answer every change with WRITE PROTECTED.
    fn is_write_protected(&self) -> bool {
        false
    }

    /// Asked before a file is made, changed or deleted, for a host that means to do the same.
    fn allow_change(&self, _name: &str) -> Result<(), String> {
        Ok(())
    }
}

/// A file in a [`Storage`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    /// As the host has it.
    pub name: String,
    /// In bytes.
    pub size: usize,
    /// Whether DOS is to treat it as locked.
    pub locked: bool,
}

/// Files in memory, by name.
impl Storage for BTreeMap<String, Vec<u8>> {
    fn list(&self) -> Vec<Listed> {
        let listed = |(name, contents): (&String, &Vec<u8>)| Listed {
            name: name.clone(),
            size: contents.len(),
            locked: false,
        };
        self.iter().map(listed).collect()
    }

    fn read(&self, name: &str) -> Result<Arc<Vec<u8>>, String> {
        let contents = self.get(name).cloned().map(Arc::new);
        contents.ok_or_else(|| format!("there is no file {name}"))
    }
}

/// Each file that a machine has made, changed or (as `None`) deleted, under the host's name for it.
pub type Changes = BTreeMap<String, Option<ChangedFile>>;

/// A file as the machine now has it. Cloning it is cheap, and so is comparing it with a clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedFile {
    pub(super) contents: Bytes,
    /// Whether it is locked.
    pub locked: bool,
    /// Whether the program has yet to close it.
    pub is_open: bool,
}

impl ChangedFile {
    /// Its bytes. Text is ASCII with newlines.
    pub fn contents(&self) -> &[u8] {
        &self.contents.0
    }
}

/// Contents that the clones of a machine share until one of them writes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<u8>", into = "Vec<u8>")]
pub(super) struct Bytes(pub Arc<Vec<u8>>);

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl From<Bytes> for Vec<u8> {
    fn from(bytes: Bytes) -> Self {
        Arc::unwrap_or_clone(bytes.0)
    }
}
