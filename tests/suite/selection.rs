//! The 2011 comparison of model-selection methods.

use statrs::distribution::{ContinuousCDF, FisherSnedecor};
use xval::stats::Criterion;
use xval::stats::selection::{Method, Options, Rate};

use crate::support::shared;

fn rates(options: Options) -> Vec<Rate> {
    options.run(|_| ()).unwrap().rates
}

/// Checks the figures that were printed, and lays out all of them.
fn table_as_published(
    options: Options,
    printed: fn(&Rate) -> Option<f64>,
    figures: usize,
) -> String {
    let rates = rates(Options {
        as_published: true,
        ..options.clone()
    });
    assert_eq!(
        rates
            .iter()
            .filter(|rate| printed(rate) == Some(rate.rate))
            .count(),
        figures
    );
    let row = |rates: &[Rate]| {
        format!(
            "{:10}{}\n",
            rates[0].method,
            rates
                .iter()
                .map(|rate| format!(" {:.4}", rate.rate))
                .collect::<String>()
        )
    };
    rates.chunks(options.n.len()).map(row).collect()
}

#[test]
fn the_post_is_reproduced_digit_for_digit() {
    let table = table_as_published(Options::default(), |rate| rate.post, 8);
    assert!(table.contains("adj-r2     0.6570 0.6735 0.6575 0.6965"));
    insta::assert_snapshot!(table);
}

#[test]
fn the_comment_is_reproduced_digit_for_digit() {
    let options = Options {
        replicates: 200,
        n: vec![1000, 10, 100],
        ..Options::default()
    };
    insta::assert_snapshot!(table_as_published(options, |rate| rate.comment, 9));
}

#[test]
fn rates_agree_with_the_long_run_values() {
    let Some(path) = shared("study/selection.csv") else {
        return;
    };
    let sizes = [(10, 300_000), (100, 50_000), (1000, 5000), (10_000, 1000)];
    let ours = sizes
        .map(|(n, replicates)| {
            rates(Options {
                n: vec![n],
                replicates,
                ..Options::default()
            })
        })
        .concat();
    for row in csv::Reader::from_path(path).unwrap().deserialize() {
        let (method, n, expected, error): (String, usize, f64, f64) = row.unwrap();
        let rate = ours
            .iter()
            .find(|rate| rate.method.to_string() == method && rate.n == n)
            .unwrap();
        let ours_error = (expected * (1.0 - expected) / rate.replicates as f64).sqrt();
        assert!(
            (rate.rate - expected).abs() < 4.0 * error.hypot(ours_error),
            "{rate:?} against {expected}"
        );
    }
}

#[test]
fn criteria_follow_the_f_distribution_at_any_n() {
    for rate in rates(Options {
        n: vec![6, 7, 23],
        replicates: 50_001,
        ..Options::default()
    }) {
        let Method::By(criterion) = rate.method else {
            continue;
        };
        let freedom = rate.n as f64 - 3.0;
        let critical = freedom * (1.0 / criterion.break_even(rate.n, 2, 3).unwrap() - 1.0);
        let exact = FisherSnedecor::new(1.0, freedom).unwrap().cdf(critical);
        assert!(
            (rate.rate - exact).abs() < 4.0 * rate.standard_error + 1e-4,
            "{rate:?} against {exact}"
        );
    }
}

#[test]
fn both_generators_agree_on_an_uneven_design_with_an_effect() {
    let options = Options {
        n: vec![11],
        replicates: 60_000,
        folds: 3,
        train_share: 0.5,
        effect: 1.5,
        ..Options::default()
    };
    for (native, r) in rates(options.clone()).iter().zip(rates(Options {
        as_published: true,
        ..options
    })) {
        assert!(
            (native.rate - r.rate).abs() < 4.0 * native.standard_error.hypot(r.standard_error),
            "{native:?} against {r:?}"
        );
        assert_eq!(native.post, None);
    }
}

#[test]
fn a_real_effect_costs_the_cautious_most() {
    let rates = rates(Options {
        n: vec![1000],
        effect: 0.3,
        ..Options::default()
    });
    let missed = |criterion| {
        rates
            .iter()
            .find(|rate| rate.method == Method::By(criterion))
            .unwrap()
            .rate
    };
    assert!(missed(Criterion::AdjR2) < 0.07 && missed(Criterion::Bic) > 0.4);
}

#[test]
fn impossible_designs_are_refused_with_the_cause() {
    let usual = || Options {
        n: vec![6],
        ..Options::default()
    };
    for (options, cause) in [
        (
            Options {
                n: vec![5],
                ..usual()
            },
            "from 6",
        ),
        (
            Options {
                folds: 7,
                ..usual()
            },
            "can't fill 7 folds",
        ),
        (
            Options {
                folds: 1,
                ..usual()
            },
            "from 2",
        ),
        (
            Options {
                replicates: 0,
                ..usual()
            },
            "from 1",
        ),
        (
            Options {
                train_share: 0.3,
                ..usual()
            },
            "fits 2 of 6",
        ),
        (
            Options {
                train_share: 0.95,
                ..usual()
            },
            "fits 6 of 6",
        ),
        (
            Options {
                effect: f64::NAN,
                ..usual()
            },
            "effect",
        ),
    ] {
        let error = options.run(|_| ()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
