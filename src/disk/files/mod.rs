//! The files on a DOS 3.3 or ProDOS disk, read without booting it.

mod dos;
mod prodos;
mod writing;

use std::fmt;

use itertools::Itertools;

pub(super) use self::dos::volume_to_boot;
pub use self::writing::{NewFile, data_disk};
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
    /// The title of the catalog that lists it. A hybrid disk has two.
    pub catalog: String,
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
    /// The file system and the volume's number or name; on a hybrid disk, both.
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
        let sectors = Sectors::from_disk(disk);
        let prodos = prodos::title(&sectors);
        // On a ProDOS disk, any file may lie where DOS keeps its table of contents.
        let dos =
            dos::title(&sectors).filter(|_| prodos.is_none() || dos::has_named_file(&sectors));
        let title = prodos.iter().chain(&dos).join(" and ");
        if title.is_empty() {
            return refuse(match disk.has_thirteen_sectors() {
                true => {
                    "it is a 13-sector disk, of DOS 3.2 or earlier, whose files xval cannot read"
                }
                false => "it has no DOS 3.3 or ProDOS catalog",
            });
        }
        let mut entries = Vec::new();
        let outcomes = [
            prodos.map(|title| prodos::list(&sectors, &title, &mut entries)),
            dos.map(|title| dos::list(&sectors, &title, &mut entries)),
        ];
        let damage = outcomes.into_iter().flatten().find_map(Result::err);
        Ok(Self {
            title,
            entries,
            damage,
            sectors,
        })
    }

    /// The file called `name`, in any letter case unless one matches exactly. Where both catalogs of a
    /// hybrid disk have that name, it is ProDOS's file, and `DOS:NAME` is the other.
    pub fn find(&self, name: &str) -> Result<&Entry> {
        let in_dos = name
            .split_once(':')
            .filter(|(system, _)| system.eq_ignore_ascii_case("DOS"));
        let is_called = |entry: &Entry, name: &str| entry.name.eq_ignore_ascii_case(name.trim());
        let loose = |entry: &&Entry| {
            is_called(entry, name)
                || matches!((entry.place, in_dos), (Place::Dos(_), Some((_, name))) if is_called(entry, name))
        };
        let exact = self.entries.iter().find(|entry| entry.name == name);
        exact
            .or_else(|| self.entries.iter().find(loose))
            .ok_or_else(|| match &self.damage {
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

    /// The same, but to the end of a DOS 3.3 file's last sector, whatever length it states.
    /// Games often state only the length of a loader, which reads the rest.
    pub fn all_sectors(&self, entry: &Entry) -> Result<Vec<u8>> {
        match entry.place {
            Place::Dos(first_list) => dos::all_sectors(&self.sectors, first_list, entry.kind),
            Place::ProDos(_) => self.contents(entry),
        }
    }
}

impl Disk {
    /// Whether it has a ProDOS catalog.
    pub fn is_prodos(&self) -> bool {
        prodos::title(&Sectors::from_disk(self)).is_some()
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
