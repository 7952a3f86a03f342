//! The files on a DOS 3.3 or ProDOS disk, read without booting it.

mod data_disk;
mod dos;
mod prodos;

use std::fmt;

pub use self::data_disk::data_disk;
use super::sectors::Sectors;
use super::{Disk, Error, Result, refuse};

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A tokenised Applesoft program.
    Applesoft,
    /// A tokenised Integer BASIC program.
    Integer,
    /// Lines that end in RETURN.
    Text,
    /// A stretch of memory.
    Binary,
    /// A ProDOS subdirectory.
    Directory,
    /// Anything else, with its file system's code for it.
    Other(u8),
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Applesoft => f.write_str("Applesoft"),
            Self::Integer => f.write_str("Integer BASIC"),
            Self::Text => f.write_str("text"),
            Self::Binary => f.write_str("binary"),
            Self::Directory => f.write_str("directory"),
            Self::Other(code) => write!(f, "type ${code:02X}"),
        }
    }
}

/// A file's line in the catalog.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Printable ASCII: a control character is spelt as in `^G`. On ProDOS, it is the path within the volume.
    pub name: String,
    /// What the file holds.
    pub kind: Kind,
    /// Whether the disk system refuses to change it.
    pub locked: bool,
    /// The 256-byte sectors that the catalog says it takes.
    pub sectors: usize,
    place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Dos(dos::Link),
    ProDos(prodos::Place),
}

/// A disk's file system.
#[derive(Clone, Debug)]
pub struct Volume {
    /// The file system and the volume's number or name.
    pub title: String,
    /// The files, in the catalog's order.
    pub entries: Vec<Entry>,
    /// What ended the catalog early, such as a loop or an unreadable sector. The entries before it are good.
    pub damage: Option<Error>,
    sectors: Sectors,
}

impl Volume {
    /// Reads the catalog.
    pub fn read(disk: &Disk) -> Result<Self> {
        let (sectors, mut entries) = (Sectors::from_disk(disk), Vec::new());
        let (title, outcome) = if let Some(title) = prodos::title(&sectors) {
            (title, prodos::list(&sectors, &mut entries))
        } else if let Some(title) = dos::title(&sectors) {
            (title, dos::list(&sectors, &mut entries))
        } else {
            return refuse("it has no DOS 3.3 or ProDOS catalog");
        };
        Ok(Self {
            title,
            entries,
            damage: outcome.err(),
            sectors,
        })
    }

    /// The file called `name`, in any letter case unless one matches exactly.
    pub fn find(&self, name: &str) -> Result<&Entry> {
        let exact = self.entries.iter().find(|entry| entry.name == name);
        let loose = || {
            self.entries
                .iter()
                .find(|entry| entry.name.eq_ignore_ascii_case(name.trim()))
        };
        exact.or_else(loose).ok_or_else(|| match &self.damage {
            Some(damage) => Error(format!(
                "it has no file called {name:?} in what can be read of its catalog: {damage}"
            )),
            None => Error(format!("it has no file called {name:?}")),
        })
    }

    /// A file's data, without the length and address that DOS 3.3 puts before programs and binary files.
    pub fn contents(&self, entry: &Entry) -> Result<Vec<u8>> {
        match entry.place {
            Place::Dos(first_list) => dos::contents(&self.sectors, first_list, entry.kind),
            Place::ProDos(place) => prodos::contents(&self.sectors, place),
        }
    }
}

/// How much of a catalog `sectors` show. It is more when they are taken in the right order.
pub(super) fn evidence(sectors: &Sectors) -> usize {
    if prodos::title(sectors).is_some() {
        usize::MAX
    } else {
        dos::catalog_length(sectors)
    }
}

/// A stored name as text that is safe to print.
fn printable(name: &[u8]) -> String {
    let mut text = String::new();
    for code in name.iter().map(|byte| byte & 0x7F) {
        if code.is_ascii_control() {
            text.extend(['^', char::from(code ^ 0x40)]);
        } else {
            text.push(code.into());
        }
    }
    text.trim_end().to_owned()
}
