//! What several test modules need.

use std::path::{Path, PathBuf};

/// A file of the outside test data in `../shared`, or `None` with a note when it is missing.
pub fn shared(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared")
        .join(name);
    if !path.exists() {
        eprintln!("left out: the checks that need ../shared/{name}");
        return None;
    }
    Some(path)
}
