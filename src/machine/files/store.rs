//! The files as the machine has them: the host's, under its own changes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::error::{DosError, Failure};
use super::name::{self, Kind};
use super::storage::{Bytes, ChangedFile, Changes, MAX_FILE_SIZE, Storage};
use super::text_file::TextFile;

/// The most that one machine may write, after which its disk is full.
const MAX_FILES: usize = 10_000;
const MAX_BYTES: usize = 256 << 20;

/// A line of the catalog.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub key: String,
    #[serde(deserialize_with = "name::saved_host_name")]
    pub host_name: String,
    pub kind: Kind,
    pub size: usize,
    pub locked: bool,
}

/// The host's files, with the entries that each key could mean. It is no part of the machine's state.
#[derive(Clone, Default)]
struct Source(Option<(Arc<dyn Storage>, Arc<Catalog>)>);

type Catalog = BTreeMap<String, Vec<Entry>>;

impl PartialEq for Source {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Source {}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Source")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Store {
    #[serde(skip)]
    source: Source,
    /// By key. `None` is a deletion.
    changed: BTreeMap<String, Option<(Entry, Bytes)>>,
    /// The bytes in those.
    used: usize,
}

impl Store {
    pub fn connect(&mut self, storage: Arc<dyn Storage>) {
        let mut catalog = Catalog::new();
        for file in storage.list() {
            if let Some((name, kind)) = name::from_host(&file.name) {
                let key = name::key(&name);
                catalog.entry(key.clone()).or_default().push(Entry {
                    key,
                    host_name: file.name,
                    kind,
                    size: file.size,
                    locked: file.locked,
                });
            }
        }
        self.source = Source(Some((storage, Arc::new(catalog))));
    }

    pub fn forget_changes(&mut self) {
        (self.changed, self.used) = Default::default();
    }

    fn storage(&self) -> Result<&dyn Storage, DosError> {
        Ok(&*self.source.0.as_ref().ok_or(DosError::Io)?.0)
    }

    fn listed(&self, key: &str) -> &[Entry] {
        let catalog = self.source.0.as_ref().map(|(_, catalog)| catalog);
        catalog
            .and_then(|catalog| catalog.get(key))
            .map_or(&[], |entries| entries)
    }

    pub fn find(&self, name: &str) -> Result<Option<Entry>, Failure> {
        let key = name::key(name);
        match (self.changed.get(&key), self.listed(&key)) {
            (Some(changed), _) => Ok(changed.as_ref().map(|(entry, _)| entry.clone())),
            (None, listed @ ([] | [_])) => Ok(listed.first().cloned()),
            (None, several) => Err(Failure::Trouble(format!(
                "the name {name} could mean {}; rename one",
                several
                    .iter()
                    .map(|entry| &entry.host_name)
                    .sorted()
                    .join(" or ")
            ))),
        }
    }

    /// The file called `name`, or else the host's file with that name and `extension`.
    pub fn find_to_load(&self, name: &str, extension: &str) -> Result<Entry, Failure> {
        match self.find(name)? {
            Some(entry) => Ok(entry),
            None => self.existing(&format!("{name}{extension}")),
        }
    }

    pub fn existing(&self, name: &str) -> Result<Entry, Failure> {
        Ok(self.find(name)?.ok_or(DosError::FileNotFound)?)
    }

    /// In order of their names.
    pub fn entries(&self) -> Vec<&Entry> {
        let listed = self
            .source
            .0
            .iter()
            .flat_map(|(_, catalog)| catalog.values().flatten());
        let unchanged = listed.filter(|entry| !self.changed.contains_key(&entry.key));
        let changed = self.changed.values().flatten().map(|(entry, _)| entry);
        unchanged.merge_by(changed, |a, b| a.key <= b.key).collect()
    }

    pub fn contents(&self, entry: &Entry) -> Result<Bytes, Failure> {
        match self.changed.get(&entry.key) {
            Some(Some((_, contents))) => Ok(contents.clone()),
            _ if entry.size > MAX_FILE_SIZE => Err(Failure::Trouble(format!(
                "{} is too big: the limit is {} MB",
                entry.host_name,
                MAX_FILE_SIZE >> 20
            ))),
            _ => (self.storage()?.read(&entry.host_name).map(Bytes)).map_err(Failure::Trouble),
        }
    }

    /// The entry for a file that is about to be made. It keeps the host's name for one that it replaces.
    pub fn new_entry(&self, name: &str, kind: Kind) -> Entry {
        let key = name::key(name);
        let is_alike =
            |old: &&Entry| old.kind == kind || (old.kind, kind) == (Kind::Plain, Kind::Text);
        let host_name = match self.listed(&key).iter().find(is_alike) {
            Some(old) => old.host_name.clone(),
            None => name::for_host(name, kind),
        };
        Entry {
            key,
            host_name,
            kind,
            size: 0,
            locked: false,
        }
    }

    /// Fails unless the file can be made or written to. A lock is the caller's concern.
    pub fn allow_writing(&self, entry: &Entry) -> Result<(), Failure> {
        self.allow_change(entry)?;
        let is_known = self.changed.contains_key(&entry.key);
        let has_room = self.used < MAX_BYTES && (is_known || self.changed.len() < MAX_FILES);
        Ok(DosError::DiskFull.unless(has_room)?)
    }

    pub fn allow_change(&self, entry: &Entry) -> Result<(), Failure> {
        let storage = self.storage()?;
        DosError::WriteProtected.unless(!storage.is_write_protected())?;
        let affected = self.listed(&entry.key).iter().chain([entry]);
        (affected.map(|entry| &entry.host_name).dedup())
            .try_for_each(|name| storage.allow_change(name))
            .map_err(Failure::Trouble)
    }

    pub fn put(&mut self, entry: Entry, contents: Bytes) {
        let size = contents.0.len();
        self.set(entry.key.clone(), Some((Entry { size, ..entry }, contents)));
    }

    pub fn delete(&mut self, entry: &Entry) {
        self.set(entry.key.clone(), None);
        if self.listed(&entry.key).is_empty() {
            self.changed.remove(&entry.key);
        }
    }

    fn set(&mut self, key: String, file: Option<(Entry, Bytes)>) {
        let size = |file: &Option<(Entry, Bytes)>| file.as_ref().map_or(0, |(entry, _)| entry.size);
        self.used = self.used.saturating_add(size(&file));
        let old = self.changed.insert(key, file).flatten();
        self.used = self.used.saturating_sub(size(&old));
    }

    pub fn changes(&self, open: &[TextFile]) -> Changes {
        let written = open.iter().filter(|file| file.is_written);
        let keys: BTreeSet<_> = open.iter().map(|file| &file.entry.key).collect();
        let replaced = self.changed.keys().flat_map(|key| self.listed(key));
        let files = (self.changed.values().flatten())
            .map(|(entry, contents)| (entry, contents))
            .chain(written.map(|file| (&file.entry, &file.text)));
        let present = files.map(|(entry, contents)| {
            let file = ChangedFile {
                contents: contents.clone(),
                locked: entry.locked,
                is_open: keys.contains(&entry.key),
            };
            (entry.host_name.clone(), Some(file))
        });
        let mut changes = Changes::from_iter(replaced.map(|old| (old.host_name.clone(), None)));
        changes.extend(present);
        changes
    }
}
