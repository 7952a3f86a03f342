//! Reading and fitting a million rows, shared among few subjects or many, and a real table.

use std::path::Path;
use std::sync::LazyLock;

use criterion::Criterion;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use xval::report::{FitRequest, Results};
use xval::stats::{Design, fit};
use xval::{Cancel, table};

use crate::numpy::rate;

const ROWS: u64 = 1_000_000;

fn million_rows(subjects: u64) -> Vec<u8> {
    let (design, mut rng) = (Design::default(), Xoshiro256PlusPlus::seed_from_u64(1));
    let row = |(row, &angle): (u64, &f64)| {
        let time = design.threshold.at(angle) + rng.random_range(-800.0..800.0);
        format!("s{},{row},{angle},{time:.1}\n", row * subjects / ROWS)
    };
    let rows: String = (0..ROWS)
        .zip(design.angles.iter().cycle())
        .map(row)
        .collect();
    format!("subject,trial,angle,rt\n{rows}").into()
}

fn read(bytes: &[u8]) -> Vec<fit::Subject> {
    table::read(bytes, &table::Options::default()).unwrap().0
}

/// All that the command does, short of printing.
fn read_and_fit(bytes: &[u8]) {
    let results = FitRequest::default().run([("table.csv", bytes)], &Cancel::default());
    std::hint::black_box(results.unwrap().text());
}

pub fn bench(criterion: &mut Criterion) {
    for subjects in [1, 100, 10_000] {
        let bytes = LazyLock::new(|| million_rows(subjects));
        rate(
            criterion,
            &format!("fit/read a million rows of {subjects}"),
            ROWS,
            1,
            || drop(read(&bytes)),
        );
        rate(
            criterion,
            &format!("fit/read and fit a million rows of {subjects}"),
            ROWS,
            2,
            || read_and_fit(&bytes),
        );
    }
    if let Ok(bytes) = std::fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/ganis-kievit-2015.csv"),
    ) {
        rate(criterion, "fit/54 real people", 54, 2, || {
            read_and_fit(&bytes)
        });
    }
}
