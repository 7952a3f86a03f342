//! How often `fit` gives each verdict when the truth is known: `cargo bench verdict` prints the table in docs/fit.md.

#[path = "../../tests/suite/fit/studies.rs"]
mod studies;

use std::sync::Once;

use criterion::Criterion;
use rayon::prelude::*;
use studies::Truth::*;
use studies::{Noise, PAPER, Slow, Study, every};
use xval::stats::fit::Options;

const STUDIES: u64 = 4000;

fn table() -> Vec<(&'static str, Study)> {
    let line = |angles: &[f64], trials| Study::new(Line, angles, trials);
    let hinge = |trials| Study::new(Hinge(60.0), &every(20), trials);
    vec![
        ("Line", line(&every(20), 8)),
        ("Line", line(PAPER, 2)),
        ("Line", line(PAPER, 1)),
        ("Line", line(&every(45), 1)),
        ("Line", line(&every(30), 4).of(24)),
        (
            "Line; log-normal noise, σ = 0.5",
            Study {
                noise: Noise::LogNormal(0.5),
                ..line(&every(20), 4)
            },
        ),
        (
            "Line; normal noise, SD 200",
            Study {
                noise: Noise::Even(200.0),
                ..line(&every(20), 2)
            },
        ),
        (
            "Line; a table of means, 30% empty",
            Study {
                as_means: true,
                lost: 0.3,
                ..line(&every(30), 4).of(6)
            },
        ),
        (
            "Line; a deadline at 2 s",
            Study {
                slow: Slow::CappedAt(2000.0),
                ..line(&every(20), 1)
            },
        ),
        (
            "Line; times over 3 s dropped",
            Study {
                slow: Slow::DroppedOver(3000.0),
                ..line(&every(30), 4).of(24)
            },
        ),
        (
            "1000 + 2000 (1 − exp(−A/50))",
            Study::new(Saturating(50.0), &every(10), 32),
        ),
        (
            "1000 + 20 min(A, 90)",
            Study::new(Plateau(90.0), &every(10), 32),
        ),
        ("1000 + 1000 sin A", Study::new(Arch, &every(15), 1)),
        ("Corner at 60°", hinge(8)),
        ("Corner at 60°", hinge(2)),
        (
            "Corner at 60°; means alone",
            Study {
                as_means: true,
                ..hinge(32)
            },
        ),
        (
            "Corners from 30° to 90°",
            Study {
                corner_spread: 30.0,
                ..hinge(4).of(12)
            },
        ),
        ("Corner at 45°", Study::new(Hinge(45.0), &every(15), 8)),
        ("Corner at 21°", Study::new(Hinge(21.0), PAPER, 8)),
        ("The paper's jump after 21°", Study::new(Step, PAPER, 8)),
        ("1034 + 14.4 A²/180", Study::new(Power(2.0), &every(10), 32)),
        ("1034 + 14.4 A²/180", Study::new(Power(2.0), &every(20), 8)),
    ]
}

fn row((truth, study): &(&str, Study)) -> String {
    let rates = study.rates(STUDIES);
    let angles = if study.angles == PAPER {
        "the paper's".into()
    } else {
        format!("every {}°", study.angles[1])
    };
    let slope_covered = (study.slow == Slow::Kept).then_some(rates.slope_covered);
    let called = [
        rates.threshold,
        rates.smooth_ruled_out,
        rates.bends_up,
        rates.bends_down,
    ]
    .map(Some);
    let percentages = called
        .into_iter()
        .chain([slope_covered, rates.threshold_covered]);
    let cells: Vec<_> = percentages
        .map(|rate| rate.map_or(String::new(), |rate| format!("{rate:.0}")))
        .collect();
    format!(
        "| {truth} | {angles} | {} × {} | {} |",
        study.people,
        study.trials,
        cells.join(" | ")
    )
}

pub fn bench(criterion: &mut Criterion) {
    let (subject, printed) = (Study::new(Step, PAPER, 8).draw(1), Once::new());
    criterion.bench_function("verdict/one subject", |bencher| {
        printed.call_once(|| {
            println!("\n| Truth | Angles | People × trials | Threshold | Smooth ruled out | Bends up | Bends down | Slope covered | Threshold covered |");
            println!("{}", table().par_iter().map(row).collect::<Vec<_>>().join("\n"));
        });
        bencher.iter(|| Options::default().judge(&subject));
    });
}
