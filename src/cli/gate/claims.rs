//! The record of what the command does with each file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use super::place::{Identity, Place, identity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Read, and never to be written.
    Input,
    /// Written by this one output alone.
    Output,
    /// Added to, through a descriptor that the command was started with.
    Stream,
    /// Read and rewritten: a disk image.
    Updated,
    /// A document, which the user or their program may read and save at will, that has only been read.
    Opened,
    /// A document that has been written.
    Saved,
}

/// A use of a file that the command uses in another way.
#[derive(Debug, thiserror::Error)]
#[error("the command already uses that file, {}", match .0 {
    Role::Input | Role::Opened => "as an input",
    Role::Output | Role::Saved => "for another output",
    Role::Stream => "for what it prints",
    Role::Updated => "as a disk",
})]
pub(super) struct Conflict(Role);

struct Claim {
    role: Role,
    /// A path that led to the file. Standard input, output and error have none.
    path: Option<PathBuf>,
}

#[derive(Default)]
struct Claims {
    all: Vec<Claim>,
    by_path: HashMap<PathBuf, usize>,
    by_identity: HashMap<Identity, usize>,
}

fn claims() -> MutexGuard<'static, Claims> {
    static CLAIMS: LazyLock<Mutex<Claims>> = LazyLock::new(|| Claims::of_standard_streams().into());
    CLAIMS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Claims {
    fn of_standard_streams() -> Self {
        let mut claims = Self::default();
        for (number, role) in [(1, Role::Stream), (2, Role::Stream), (0, Role::Input)] {
            let file = super::draft::standard_stream(number);
            if let Some(identity) = file.and_then(|file| identity(file.metadata())) {
                claims.by_identity.insert(identity, claims.all.len());
                claims.all.push(Claim { role, path: None });
            }
        }
        claims
    }

    fn find(&self, path: &Path) -> Option<usize> {
        let by_identity = || {
            let wanted = identity(path.metadata())?;
            let index = *self.by_identity.get(&wanted)?;
            // A file that was replaced or deleted may have passed its inode on.
            let is_current = |known: &PathBuf| identity(known.metadata()) == Some(wanted);
            let known = self.all[index].path.as_ref();
            known.is_none_or(is_current).then_some(index)
        };
        self.by_path.get(path).copied().or_else(by_identity)
    }
}

/// Records a use of `place`, unless it conflicts with an earlier one. Pipes and devices are free to all.
pub(super) fn claim(place: &Place, wanted: Role) -> Result<(), Conflict> {
    use Role::{Input, Opened, Output, Saved, Stream, Updated};

    let (path, claims) = (place.path(), &mut *claims());
    let identity = identity(path.metadata());
    if identity.is_none() && !matches!(place, Place::File(_)) {
        return Ok(());
    }
    let Some(index) = claims.find(path) else {
        let index = claims.all.len();
        claims.by_path.insert(path.to_owned(), index);
        claims.by_identity.extend(identity.map(|key| (key, index)));
        claims.all.push(Claim {
            role: wanted,
            path: Some(path.to_owned()),
        });
        return Ok(());
    };
    let held = &mut claims.all[index].role;
    match (*held, wanted) {
        (Input | Updated | Opened | Saved, Input | Opened) | (Stream, Stream) => {}
        (Input, Updated) | (Opened | Saved, Saved) => *held = wanted,
        (Output, Input | Opened | Saved) => {
            // The output loses its right too, since some are written however the run ends.
            *held = Input;
            return Err(Conflict(Output));
        }
        (held, _) => return Err(Conflict(held)),
    }
    Ok(())
}

/// Whether any [`OutputFile`](super::OutputFile) is an ordinary file.
pub fn has_outputs() -> bool {
    claims().all.iter().any(|claim| claim.role == Role::Output)
}

/// Fails if a file that was claimed for writing has since turned out to be an input.
pub(super) fn confirm(path: &Path) -> Result<(), Conflict> {
    let claims = claims();
    match claims.find(path).map(|index| claims.all[index].role) {
        Some(Role::Input) => Err(Conflict(Role::Input)),
        _ => Ok(()),
    }
}
