//! The 2011 comparison on the emulated machine.

use itertools::Itertools;
use xval::applesoft::Program;
use xval::harness::study::{EmulatedSelection, Listing, Rig, StudyError};
use xval::stats::selection::Options;

fn run(options: &Options) -> Result<EmulatedSelection, StudyError> {
    EmulatedSelection::run(options, &Listing::selection(), &Rig::default(), || ())
}

#[test]
fn the_machine_agrees_with_the_twin_on_any_design() {
    for (n, folds, train_share, effect) in [
        (6, 2, 0.5, 0.0),
        (13, 13, 0.9, -0.75),
        (1000, 5, 0.7, 0.1),
        (251, 250, 0.7, 1000.0),
    ] {
        let options = Options {
            n: vec![n],
            replicates: 2,
            folds,
            train_share,
            effect,
            ..Options::default()
        };
        let verdict = run(&options).unwrap().verdict;
        assert_eq!(
            (verdict.compared, verdict.first_difference),
            (14, None),
            "{options:?}"
        );
    }
}

#[test]
fn the_listings_own_counts_are_the_hosts() {
    let result = run(&Options {
        n: vec![10],
        replicates: 60,
        ..Options::default()
    })
    .unwrap();
    let on_screen = result
        .screen
        .iter()
        .filter(|row| row.ends_with(" OF 60"))
        .map(|row| row.split_whitespace().join(" "));
    let counted = result
        .selection
        .rates
        .iter()
        .map(|rate| format!("{} {:.0} OF 60", rate.method, rate.rate * 60.0).to_uppercase());
    assert_eq!(on_screen.collect_vec(), counted.collect_vec());
    insta::assert_snapshot!(result.screen.join("\n"));
}

#[test]
fn the_rates_are_those_of_a_sound_generator() {
    let options = Options {
        n: vec![10],
        replicates: 1000,
        ..Options::default()
    };
    let native = Options {
        replicates: 100_000,
        ..options.clone()
    }
    .run(|_| ())
    .unwrap();
    for (emulated, native) in run(&options)
        .unwrap()
        .selection
        .rates
        .iter()
        .zip_eq(native.rates)
    {
        assert_eq!(emulated.replicates, 1000);
        assert!(
            (emulated.rate - native.rate).abs() < 4.0 * emulated.standard_error,
            "{emulated:?} {native:?}"
        );
    }
}

#[test]
fn a_changed_formula_is_caught() {
    let text = include_str!("../../basic/model-selection.bas").replace("IF I > NT", "IF I >= NT");
    let listing = Listing {
        program: Program::read(text.as_bytes()).unwrap(),
        ..Listing::selection()
    };
    let options = Options {
        n: vec![10],
        replicates: 3,
        ..Options::default()
    };
    let verdict = EmulatedSelection::run(&options, &listing, &Rig::default(), || ())
        .unwrap()
        .verdict;
    assert_eq!(
        (
            verdict.differing,
            verdict.first_difference.unwrap().variable
        ),
        (6, "V1")
    );
}

#[test]
fn sizes_beyond_the_machine_are_refused() {
    assert!(matches!(
        run(&Options::default()),
        Err(StudyError::Seeds(_))
    ));
    let many_folds = Options {
        n: vec![300],
        folds: 251,
        replicates: 1,
        ..Options::default()
    };
    assert!(
        run(&many_folds)
            .unwrap_err()
            .to_string()
            .contains("250 folds")
    );
}
