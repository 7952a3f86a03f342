//! What several test modules need.

mod folder;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use folder::{Folder, XVAL};

/// Says that a test was skipped for want of something. Unlike `eprintln!`, this shows when the test passes.
pub fn leave_out(missing: &str) {
    let thread = std::thread::current();
    let note = format!(
        "left out: {}, which needs {missing}\n",
        thread.name().unwrap_or("a test")
    );
    std::io::stderr().write_all(note.as_bytes()).unwrap();
}

/// A file of the outside test data in `../shared`, or `None` with a note when it is missing.
pub fn shared(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared")
        .join(name);
    if !path.exists() {
        leave_out(&format!("../shared/{name}"));
        return None;
    }
    Some(path)
}

/// Settings for a property test that tries the same `cases` on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1986);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no {wanted:?} in:\n{text}");
}
