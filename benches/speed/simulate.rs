//! The native 1986 study: beside NumPy, on two cores, and per point on other designs.

use criterion::Criterion;
use xval::stats::Design;
use xval::stats::simulate::Options;

use crate::numpy;

const CELLS: u64 = 10;
const SUBJECTS: u64 = 200_000;

fn work(design: Design, subjects: u64) -> impl Fn() + Sync {
    let options = Options {
        design,
        subjects,
        ..Options::default()
    };
    move || drop(options.run(|_| ()).unwrap())
}

pub fn bench(criterion: &mut Criterion) {
    let [one, two] = [("simulate/one core", 1), ("simulate/two cores", 2)].map(|(name, jobs)| {
        numpy::rate(
            criterion,
            name,
            CELLS * SUBJECTS,
            jobs,
            work(Design::default(), SUBJECTS),
        )
    });
    if let Some(one) = one {
        numpy::compare("simulate, subjects", one, "baseline.py", &[SUBJECTS]);
    }
    if let Some((one, two)) = one.zip(two) {
        println!("simulate: two cores are {:.2} times one", two / one);
    }
    for count in [5, 37, 1000] {
        let design = Design {
            angles: (0..count)
                .map(|index| 180.0 * index as f64 / (count - 1) as f64)
                .collect(),
            ..Design::default()
        };
        let subjects = 16 * SUBJECTS / count;
        let points = numpy::rate(
            criterion,
            &format!("simulate/{count} angles"),
            CELLS * subjects * count,
            1,
            work(design, subjects),
        );
        if let Some((one, points)) = one.zip(points) {
            println!(
                "simulate: {count} angles run at {:.2} times the paper's 16, per point",
                points / (16.0 * one)
            );
        }
    }
}
