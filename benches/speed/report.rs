//! What `--report` and `--figures` add to a run: making the page or the files from results in hand.

use std::fmt::Write;
use std::sync::LazyLock;

use criterion::Criterion;
use rayon::prelude::*;
use serde_json::Value;
use xval::harness::study::{ReplayOptions, Rig};
use xval::report::{Provenance, Report};
use xval::stats::{Design, fit, selection, simulate};
use xval::table;

fn provenance() -> Provenance {
    Provenance::new("xval", None, Value::Null)
}

/// Times the page and the figures. `run` is called once, and only if one of them is asked for.
fn time<T>(
    criterion: &mut Criterion,
    name: &str,
    run: impl FnOnce() -> T,
    report: impl Fn(&T) -> Report,
) {
    let results = LazyLock::new(run);
    criterion.bench_function(&format!("report/page/{name}"), |bencher| {
        let results = &*results;
        bencher.iter(|| report(results).to_html());
    });
    criterion.bench_function(&format!("report/figures/{name}"), |bencher| {
        let report = report(&results);
        let figures = report.figures();
        bencher.iter(|| {
            figures
                .par_iter()
                .map(|figure| figure.to_svg().len() + figure.to_png().len())
                .sum::<usize>()
        });
    });
}

fn fitted(subjects: usize) -> (table::Reading, fit::Analysis) {
    let design = Design::default();
    let mut rows = "subject,angle,rt\n".to_owned();
    for (row, &angle) in (0..32 * subjects).zip(design.angles.iter().cycle()) {
        writeln!(
            rows,
            "s{},{angle},{}",
            row / 32,
            design.threshold.at(angle) + (row * row % 601) as f64
        )
        .unwrap();
    }
    let (subjects, reading) = table::read(rows.as_bytes(), &table::Options::default()).unwrap();
    (reading, fit::Options::default().run(&subjects).unwrap())
}

pub fn bench(criterion: &mut Criterion) {
    // A report is no bigger for more subjects in a cell.
    let options = ReplayOptions {
        blocks: 1,
        subjects: 10,
        ..Default::default()
    };
    let listings: Vec<_> = options
        .sources
        .iter()
        .map(|(_, listing)| listing.clone())
        .collect();
    let replay = || options.run(&Rig::default(), || ()).unwrap();
    time(criterion, "replay", replay, |replay| {
        Report::replay(replay, &listings, provenance())
    });

    let simulate = || {
        simulate::Options {
            target: Some(0.75),
            ..Default::default()
        }
        .run(|_| ())
        .unwrap()
    };
    time(criterion, "simulate", simulate, |simulation| {
        Report::simulation(simulation, provenance())
    });

    let select = || selection::Options::default().run(|_| ()).unwrap();
    time(criterion, "selection", select, |selection| {
        Report::selection(selection, provenance())
    });

    for subjects in [20, 1000] {
        let name = format!("fit of {subjects}");
        time(
            criterion,
            &name,
            || fitted(subjects),
            |(reading, analysis)| Report::fit(reading, analysis, provenance()),
        );
    }
}
