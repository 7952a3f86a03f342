//! The 2011 comparison: beside NumPy at each n, and with R's random numbers.

use criterion::Criterion;
use xval::stats::selection::Options;

use crate::numpy;

pub fn bench(criterion: &mut Criterion) {
    for (n, replicates) in [
        (10, 500_000),
        (100, 100_000),
        (1000, 20_000),
        (10_000, 2000),
    ] {
        let (name, options) = (
            format!("selection/n = {n}"),
            Options {
                n: vec![n],
                replicates,
                ..Options::default()
            },
        );
        if let Some(ours) = numpy::rate(criterion, &name, replicates, 1, || {
            drop(options.run(|_| ()).unwrap())
        }) {
            numpy::compare(
                &format!("{name}, replicates"),
                ours,
                "selection_baseline.py",
                &[n as u64, replicates],
            );
        }
    }
    let options = Options {
        as_published: true,
        ..Options::default()
    };
    numpy::rate(
        criterion,
        "selection/as published",
        options.total_rows(),
        1,
        || drop(options.run(|_| ()).unwrap()),
    );
}
