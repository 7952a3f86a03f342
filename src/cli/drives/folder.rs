//! A folder as the file card's storage, kept up to date with what the machine writes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, ensure};

use super::Access;
use crate::cli::gate::{self, Document};
use crate::machine::Machine;
use crate::machine::files::{ChangedFile, Changes, Listed, MAX_FILE_SIZE, Storage};
use crate::report::text::printable;

/// The folder as it was when the run began.
struct Folder {
    path: PathBuf,
    access: Access,
    listed: BTreeMap<String, Listed>,
    /// Each file as it was first read, since the run may replace it and then be stepped back.
    originals: Mutex<HashMap<String, Arc<Vec<u8>>>>,
    /// The files that the run may change.
    claimed: Mutex<HashMap<String, Document>>,
}

impl Folder {
    fn open(path: &Path, access: Access) -> std::io::Result<Self> {
        let mut listed = BTreeMap::new();
        for entry in path.read_dir()? {
            let entry = entry?;
            if let (Ok(name), Ok(file)) = (entry.file_name().into_string(), entry.path().metadata())
                && file.is_file()
            {
                let size = file.len().try_into().unwrap_or(usize::MAX);
                let locked = file.permissions().readonly();
                listed.insert(name.clone(), Listed { name, size, locked });
            }
        }
        let is_protected = access == Access::Saved && !gate::can_write_in(path);
        Ok(Self {
            path: path.to_owned(),
            access: if is_protected {
                Access::ReadOnly
            } else {
                access
            },
            listed,
            originals: Mutex::default(),
            claimed: Mutex::default(),
        })
    }

    /// The card's names have no separators, so only a link could lead elsewhere.
    fn path_of(&self, name: &str) -> anyhow::Result<PathBuf> {
        let path = self.path.join(name);
        let folder = self.path.canonicalize()?;
        let stays =
            !path.is_symlink() || path.canonicalize().is_ok_and(|end| end.starts_with(folder));
        ensure!(
            stays,
            "{} is a link to no file within the folder",
            path.display()
        );
        Ok(path)
    }

    fn original(&self, name: &str) -> anyhow::Result<Option<Arc<Vec<u8>>>> {
        let mut originals = locked(&self.originals);
        if self.listed.contains_key(name) && !originals.contains_key(name) {
            let contents = gate::read_document(&self.path_of(name)?, MAX_FILE_SIZE as u64)?;
            originals.insert(name.to_owned(), Arc::new(contents));
        }
        Ok(originals.get(name).cloned())
    }

    fn claim(&self, name: &str) -> anyhow::Result<Document> {
        let mut claimed = locked(&self.claimed);
        if !claimed.contains_key(name) {
            self.original(name)?;
            claimed.insert(name.to_owned(), Document::check(&self.path_of(name)?)?);
        }
        Ok(claimed[name].clone())
    }

    /// Takes a file from one state to another. `None` is the state in which it began.
    fn update(&self, name: &str, states: [Option<&Option<ChangedFile>>; 2]) -> anyhow::Result<()> {
        let original = self.original(name)?;
        let [old, new] = states.map(|state| match state {
            Some(file) => file.as_ref().map(|file| (file.contents(), file.locked)),
            None => original
                .as_ref()
                .map(|bytes| (&bytes[..], self.listed[name].locked)),
        });
        self.claim(name)?.change(old, new)
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn sentence(error: anyhow::Error) -> String {
    printable(&format!("{error:#}"))
}

impl Storage for Folder {
    fn list(&self) -> Vec<Listed> {
        self.listed.values().cloned().collect()
    }

    fn read(&self, name: &str) -> Result<Arc<Vec<u8>>, String> {
        let contents = self.original(name).map_err(sentence)?;
        contents.ok_or_else(|| format!("there is no file {}", printable(name)))
    }

    fn is_write_protected(&self) -> bool {
        self.access == Access::ReadOnly
    }

    fn allow_change(&self, name: &str) -> Result<(), String> {
        match self.access {
            Access::Saved => self.claim(name).map(drop).map_err(sentence),
            Access::Scratch | Access::ReadOnly => Ok(()),
        }
    }
}

/// A folder that follows a machine. Each file is replaced in one step, once the program has closed it.
pub struct FolderFiles {
    folder: Arc<Folder>,
    /// The machine's changes that the folder has had.
    saved: Changes,
}

impl FolderFiles {
    pub(in crate::cli) fn open(path: &Path, access: Access) -> anyhow::Result<Self> {
        if access == Access::Saved {
            gate::OutputFolder::check(path)?;
        }
        let folder = Folder::open(path, access)
            .with_context(|| format!("can't read the folder {}", path.display()))?;
        Ok(Self {
            folder: Arc::new(folder),
            saved: Changes::new(),
        })
    }

    pub fn storage(&self) -> Arc<dyn Storage> {
        self.folder.clone()
    }

    /// Saves the files that are closed, and returns whether there were any. What fails is tried again.
    pub fn save(&mut self, machine: &Machine) -> bool {
        self.folder.access == Access::Saved
            && !self.save_each(&machine.changed_files(), false).is_empty()
    }

    /// Saves every file, open or not. Returns a message for each that the folder could not take.
    pub fn close(mut self, machine: &Machine) -> Vec<String> {
        let changes = machine.changed_files();
        let outcomes = self.save_each(&changes, true).into_iter();
        let rescue = |name: &str, file: &ChangedFile| match gate::rescue(
            &self.folder.path,
            name,
            "",
            file.contents(),
        ) {
            Ok(path) => format!("; it is saved as {} instead", path.display()),
            Err(error) => format!("; nor could it be saved elsewhere: {error:#}"),
        };
        let faults = outcomes.filter_map(|(name, outcome)| {
            let error = outcome.err()?;
            let file = changes.get(&name).and_then(Option::as_ref);
            Some(format!("{error:#}") + &file.map(|file| rescue(&name, file)).unwrap_or_default())
        });
        faults.collect()
    }

    fn save_each(
        &mut self,
        changes: &Changes,
        open_too: bool,
    ) -> Vec<(String, anyhow::Result<()>)> {
        if self.folder.access != Access::Saved {
            return Vec::new();
        }
        let file = |name: &String| changes.get(name).and_then(Option::as_ref);
        let names: BTreeSet<_> = changes.keys().chain(self.saved.keys()).collect();
        let is_due = |name: &&String| {
            changes.get(*name) != self.saved.get(*name)
                && (open_too || file(name).is_none_or(|file| !file.is_open))
        };
        // A renamed file has its new name before it loses the old one.
        let (written, gone): (Vec<_>, Vec<_>) =
            (names.into_iter().filter(is_due).cloned()).partition(|name| file(name).is_some());
        let mut outcomes: Vec<(_, anyhow::Result<()>)> = Vec::new();
        for names in [written, gone] {
            if outcomes.iter().any(|(_, outcome)| outcome.is_err()) {
                break;
            }
            for name in names {
                let outcome = self
                    .folder
                    .update(&name, [self.saved.get(&name), changes.get(&name)]);
                match (&outcome, changes.get(&name)) {
                    (Ok(()), Some(now)) => _ = self.saved.insert(name.clone(), now.clone()),
                    (Ok(()), None) => _ = self.saved.remove(&name),
                    (Err(_), _) => {}
                }
                outcomes.push((name, outcome));
            }
        }
        outcomes
    }
}
