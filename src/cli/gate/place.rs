//! What a path leads to.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// A device and an inode.
pub(super) type Identity = (u64, u64);

#[derive(Clone, Debug)]
pub(super) enum Place {
    /// An ordinary file, which need not exist yet, with every link on the way resolved.
    File(PathBuf),
    /// One of the process's own open files, as `/dev/stdout` or `/dev/fd/3` names it.
    Descriptor(u32, PathBuf),
    /// Anything else: a pipe, a device or a folder.
    Special(PathBuf),
}

impl Place {
    pub fn find(path: &Path) -> io::Result<Self> {
        let descriptors = fs::canonicalize("/dev/fd").ok();
        let mut path = std::path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
                return Ok(Self::Special(path));
            };
            let folder = fs::canonicalize(folder)?;
            let here = folder.join(name);
            if descriptors.as_ref() == Some(&folder)
                && let Ok(number) = name.to_string_lossy().parse()
            {
                return Ok(Self::Descriptor(number, here));
            }
            match fs::read_link(&here) {
                Ok(target) => path = folder.join(target),
                Err(_) if here.metadata().is_ok_and(|file| !file.is_file()) => {
                    return Ok(Self::Special(here));
                }
                Err(_) => return Ok(Self::File(here)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    pub fn path(&self) -> &Path {
        let (Self::File(path) | Self::Descriptor(_, path) | Self::Special(path)) = self;
        path
    }
}

/// What tells an ordinary file from all others, whatever its name.
pub(super) fn identity(file: io::Result<Metadata>) -> Option<Identity> {
    let file = file.ok().filter(Metadata::is_file)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        Some((file.dev(), file.ino()))
    }
    #[cfg(not(unix))]
    {
        _ = file;
        None
    }
}

/// Whether two paths lead to one existing file.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    match [one, other].map(|path| identity(path.metadata())) {
        [Some(one), Some(other)] => one == other,
        _ => matches!([one, other].map(fs::canonicalize), [Ok(one), Ok(other)] if one == other),
    }
}
