//! The verdict's rates, in few enough studies to be quick. `cargo bench verdict` measures them closely.

use proptest::prelude::*;
use xval::stats::fit::Options;

use super::studies::Truth::*;
use super::studies::{Noise, PAPER, Slow, Study, every};
use crate::support::seeded;

#[test]
fn a_line_or_a_downward_bend_is_seldom_called_a_threshold() {
    let line = |angles: &[f64], trials| Study::new(Line, angles, trials);
    for study in [
        line(&every(20), 8),
        line(PAPER, 1),
        line(&every(45), 1),
        line(&every(30), 2).of(6),
        Study {
            noise: Noise::Even(200.0),
            ..line(PAPER, 2)
        },
        Study {
            noise: Noise::LogNormal(0.5),
            ..line(&every(20), 1)
        },
        Study {
            as_means: true,
            lost: 0.3,
            ..line(&every(30), 2).of(6)
        },
        Study {
            slow: Slow::DroppedOver(3000.0),
            ..line(&every(30), 2).of(6)
        },
        Study {
            slow: Slow::CappedAt(2500.0),
            ..line(&every(20), 4)
        },
        Study {
            slow: Slow::CappedAt(1500.0),
            ..line(&every(10), 1)
        },
        Study {
            jitter: 10.0,
            ..line(&every(20), 1).of(6)
        },
        Study::new(Saturating(50.0), &every(20), 8),
        Study::new(Plateau(30.0), PAPER, 2),
        Study::new(Arch, &every(15), 4),
    ] {
        let rates = study.rates(600);
        assert!(
            rates.threshold <= 6.0 && rates.smooth_ruled_out <= 5.0,
            "{study:?}: {rates:?}"
        );
    }
}

#[test]
fn a_true_threshold_is_found_and_lies_in_its_interval() {
    for (study, power) in [
        (Study::new(Hinge(60.0), &every(20), 8), 91.0),
        (Study::new(Hinge(45.0), &every(15), 8), 89.0),
        (Study::new(Hinge(21.0), PAPER, 8), 72.0),
        (Study::new(Step, PAPER, 8), 89.0),
        (
            Study {
                jitter: 10.0,
                ..Study::new(Hinge(60.0), &every(20), 4).of(6)
            },
            85.0,
        ),
        (
            Study {
                as_means: true,
                ..Study::new(Hinge(60.0), &every(20), 16)
            },
            90.0,
        ),
        (
            Study {
                corner_spread: 30.0,
                ..Study::new(Hinge(60.0), &every(20), 4).of(6)
            },
            88.0,
        ),
    ] {
        let rates = study.rates(600);
        assert!(
            rates.threshold >= power && rates.threshold_covered.unwrap() >= 90.0,
            "{study:?}: {rates:?}"
        );
    }
}

#[test]
fn other_bends_are_named() {
    let rates = |truth| Study::new(truth, &every(10), 32).rates(200);
    assert!(rates(Power(2.0)).bends_up >= 89.0);
    assert!(rates(Plateau(90.0)).bends_down >= 99.0);
}

#[test]
fn slope_intervals_cover_the_truth() {
    for study in [
        Study::new(Line, &every(20), 4),
        Study::new(Line, PAPER, 1),
        Study::new(Line, &every(90), 8),
        Study::new(Hinge(60.0), &every(45), 1).of(8),
    ] {
        let rates = study.rates(2000);
        assert!(
            (93.0..=97.0).contains(&rates.slope_covered),
            "{study:?}: {rates:?}"
        );
    }
}

/// Few angles, at any spacing, with times that tie, are negative or differ vastly in size.
fn awkward_trials() -> impl Strategy<Value = Vec<(f64, f64)>> {
    let angle = prop_oneof![8 => (0..9).prop_map(|step| 20.0 * f64::from(step)), 1 => 0.0..1e-6];
    let time = prop_oneof![8 => (1..4).prop_map(f64::from), 2 => -1.0..9.0, 1 => Just(1e12), 1 => Just(0.0)];
    let bent = |(angle, time): (f64, f64), gain: f64| {
        (angle, (time + gain * (angle - 60.0).max(0.0)).min(1e12))
    };
    (
        prop::collection::vec((angle, time), 0..30),
        prop::sample::select(&[0.0, 1.0, 1e6]),
    )
        .prop_map(move |(trials, gain)| trials.into_iter().map(|trial| bent(trial, gain)).collect())
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_trials_give_a_coherent_verdict(people in prop::collection::vec(awkward_trials(), 1..4)) {
        let subjects: Vec<_> = people.into_iter().map(super::subject).collect();
        if let Ok(found) = Options::default().judge(&subjects) {
            let text = format!("{found:?}");
            prop_assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
            prop_assert!(found.shape.p_value.is_none_or(|p| (0.0..=1.0).contains(&p)), "{text}");
            let threshold = found.shape.threshold.zip(found.shape.threshold_interval);
            for (value, [low, high]) in threshold.into_iter().chain(Some(found.slope).zip(found.slope_interval)) {
                prop_assert!(low <= value && value <= high, "{text}");
            }
        }
    }
}
