//! Fits to a researcher's own data.

mod files;
mod plan;
mod studies;
mod verdict;
mod workbooks;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use statrs::distribution::{ContinuousCDF, Normal};
use xval::stats::fit::{Analysis, Error, Options, Set, ShapeVerdict, Subject, SubjectFit, Trial};
use xval::stats::{Design, Fits, Model};
use xval::{Cancel, Cancelled, table};

use crate::fitter::brute_force;
use crate::support::shared;

fn subject(trials: impl IntoIterator<Item = (f64, f64)>) -> Subject {
    Subject {
        name: "s".into(),
        trials: trials
            .into_iter()
            .map(|(angle, time)| Trial {
                angle,
                time,
                set: None,
            })
            .collect(),
    }
}

fn analyse(subjects: &[Subject]) -> Analysis {
    Options {
        simulations: Some(300),
        ..Options::default()
    }
    .run(subjects)
    .unwrap()
}

/// Subjects from one of the paper's sources, with `each` trials of this SD at each angle.
fn drawn(source: Model, subjects: usize, each: usize, deviation: f64) -> Vec<Subject> {
    let (design, mut rng) = (Design::default(), Xoshiro256PlusPlus::seed_from_u64(4));
    let cells: Vec<(f64, f64)> = design
        .angles
        .iter()
        .copied()
        .zip(design.means(source))
        .collect();
    let mut trial = |&(angle, mean): &(f64, f64)| {
        (
            angle,
            Normal::new(mean, deviation)
                .unwrap()
                .inverse_cdf(rng.random()),
        )
    };
    (0..subjects)
        .map(|_| subject(cells.repeat(each).iter().map(&mut trial)))
        .collect()
}

fn plain_fit(angles: &[f64], estimator: &[f64], criterion: &[f64]) -> Fits {
    brute_force(angles, &angles[..angles.len() - 2], estimator, criterion)
}

fn assert_least_squares(fit: &SubjectFit) {
    let (angles, times): (Vec<_>, Vec<_>) =
        fit.means.iter().map(|mean| (mean.angle, mean.time)).unzip();
    let plain = plain_fit(&angles, &times, &times);
    assert_eq!(fit.threshold.model.threshold, plain.threshold.threshold);
    assert!(
        (fit.linear.fit - plain.scores.conv_linear).abs() < 1e-9
            && (fit.threshold.fit - plain.scores.conv_threshold).abs() < 1e-9
    );
    for angle in angles {
        assert!((fit.linear.model.at(angle) - plain.linear.at(angle)).abs() < 1e-6);
        assert!((fit.threshold.model.at(angle) - plain.threshold.at(angle)).abs() < 1e-6);
    }
}

#[test]
fn real_data_match_their_check_values_and_cannot_show_a_threshold() {
    let Some(path) = shared("data/ganis-kievit-2015.csv") else {
        return;
    };
    let filters = vec![
        ("CorrectResponse".into(), "Correct".into()),
        ("DesiredResponse".into(), "Same".into()),
    ];
    for (pool, subjects, expected) in [
        (false, 54, ["1563.23", "2460.90", "3052.73", "3340.50"]),
        (true, 1, ["1525.69", "2460.02", "3018.10", "3277.93"]),
    ] {
        let options = table::Options {
            filters: filters.clone(),
            pool,
            keep_all: true,
            ..Default::default()
        };
        let analysis = analyse(
            &table::read(&std::fs::read(&path).unwrap(), &options)
                .unwrap()
                .0,
        );
        assert_eq!(analysis.subjects.len(), subjects);
        assert_eq!(
            analysis
                .overall
                .means
                .iter()
                .map(|mean| format!("{:.2}", mean.time))
                .collect::<Vec<_>>(),
            expected
        );
        assert_eq!(analysis.overall.shape.verdict, ShapeVerdict::BendsDown);
        for fit in analysis.subjects.iter().chain([&analysis.overall]) {
            assert_least_squares(fit);
            assert_ne!(fit.shape.verdict, ShapeVerdict::Threshold);
            assert_eq!(fit.winners.criteria.to_array(), [None; 4]);
        }
    }
}

#[test]
fn given_sets_are_cross_validated_in_both_directions() {
    let mut subject = drawn(Model::Threshold, 1, 2, 300.0).remove(0);
    for (index, trial) in subject.trials.iter_mut().enumerate() {
        trial.set = Some(if index < 16 { Set::First } else { Set::Second });
    }
    let times: Vec<f64> = subject.trials.iter().map(|trial| trial.time).collect();
    let (angles, (first, second)) = (Design::default().angles, times.split_at(16));
    let [forward, backward] =
        [(first, second), (second, first)].map(|(e, c)| plain_fit(&angles, e, c).scores);
    let fit = analyse(&[subject]).overall;
    assert_least_squares(&fit);
    assert!(
        (fit.linear.cv_fit.unwrap() - forward.cv_linear.midpoint(backward.cv_linear)).abs() < 1e-9
    );
    assert!(
        (fit.threshold.cv_fit.unwrap() - forward.cv_threshold.midpoint(backward.cv_threshold))
            .abs()
            < 1e-9
    );
    let squares: f64 = first
        .iter()
        .zip(second)
        .map(|(one, other)| (one - other).powi(2))
        .sum();
    assert!((fit.noise - (squares / 32.0).sqrt()).abs() < 1e-9);
}

fn average(fits: &[SubjectFit], value: impl Fn(&SubjectFit) -> f64) -> f64 {
    fits.iter().map(value).sum::<f64>() / fits.len() as f64
}

#[test]
fn random_halves_behave_as_the_papers_two_sets() {
    // Halves of four trials have the paper's medium noise, where its Table 2 settles at .734 and .679.
    let analysis = analyse(&drawn(Model::Linear, 400, 8, 850.0));
    assert!((average(&analysis.subjects, |fit| fit.noise) - 425.0).abs() < 7.0);
    assert!((average(&analysis.subjects, |fit| fit.linear.cv_fit.unwrap()) - 0.734).abs() < 0.012);
    assert!(
        (average(&analysis.subjects, |fit| fit.threshold.cv_fit.unwrap()) - 0.679).abs() < 0.015
    );
    // The mean of 400 subjects has a twentieth of their noise, and so leaves a 400th of the variance unexplained.
    assert!((analysis.overall.noise - 425.0 / 20.0).abs() < 0.5);
    assert!((0.0006..0.0011).contains(&(1.0 - analysis.overall.linear.cv_fit.unwrap())));
}

#[test]
fn the_chance_is_that_of_the_cross_validation_that_names_the_winner() {
    let threshold_wins =
        |fit: &SubjectFit| f64::from(fit.winners.cross_validation == Some(Model::Threshold));
    for (noise, is_flattered) in [(200.0, false), (850.0, true)] {
        let [lines, steps] =
            Model::BOTH.map(|source| analyse(&drawn(source, 400, 8, 2.0 * noise)).subjects);
        let truth = 0.5 + (average(&steps, threshold_wins) - average(&lines, threshold_wins)) / 2.0;
        let corrected = average(&steps, |fit| {
            fit.identification.as_ref().unwrap().corrected.chance
        });
        let uncorrected = average(&steps, |fit| {
            fit.identification.as_ref().unwrap().uncorrected
        });
        assert!(
            (corrected - truth).abs() < 0.05,
            "{corrected} for {truth} at {noise}"
        );
        assert_eq!(
            uncorrected > truth + 0.04,
            is_flattered,
            "{uncorrected} for {truth}"
        );
    }
}

#[test]
fn long_work_can_be_cancelled() {
    let (cancel, endless) = (
        Cancel::default(),
        Options {
            simulations: Some(10_000_000),
            ..Options::default()
        },
    );
    let subjects = drawn(Model::Threshold, 1, 4, 300.0);
    std::thread::scope(|scope| {
        let work = scope.spawn(|| endless.run_cancellable(&subjects, &cancel));
        cancel.cancel();
        assert_eq!(work.join().unwrap(), Err(Error::Cancelled(Cancelled)));
    });
    assert_eq!(
        endless.plan(&subjects, &Default::default(), &cancel),
        Err(Error::Cancelled(Cancelled))
    );
}

#[test]
fn slow_people_who_lack_angles_do_not_bend_the_overall_means() {
    let person = |level: f64, last: u32| {
        subject(
            (0..=last)
                .step_by(30)
                .map(|angle| (angle.into(), level + 10.0 * f64::from(angle))),
        )
    };
    let analysis = analyse(&[
        person(800.0, 180),
        person(900.0, 180),
        person(2500.0, 120),
        person(9000.0, 30),
    ]);
    for mean in &analysis.overall.means {
        assert!(
            (mean.time - 1400.0 - 10.0 * mean.angle).abs() < 1e-6,
            "{mean:?}"
        );
    }
    assert_eq!(
        (
            analysis.overall.shape.verdict,
            analysis.subjects_not_in_overall.len()
        ),
        (ShapeVerdict::Line, 1)
    );
    assert_eq!(analysis.subjects[3].linear.model.slope, 10.0);
}

#[test]
fn the_order_of_trials_and_other_subjects_change_nothing() {
    let mut subjects = drawn(Model::Threshold, 2, 3, 300.0);
    let in_company = analyse(&subjects).subjects.remove(1);
    subjects[1].trials.reverse();
    assert_eq!(analyse(&subjects[1..]).overall, in_company);
}

#[test]
fn angles_are_folded_and_thin_subjects_are_set_aside() {
    let turned = subject([
        (0.0, 1.0),
        (360.0, 3.0),
        (9.9, 4.0),
        (350.1, 6.0),
        (-90.0, 7.0),
        (270.0, 9.0),
        (180.0, 11.0),
    ]);
    let analysis = analyse(&[subject([(90.0, 1.0), (90.0, 2.0), (270.0, 2.0)]), turned]);
    let means: Vec<_> = analysis
        .overall
        .means
        .iter()
        .map(|mean| (mean.angle, mean.time))
        .collect();
    assert_eq!(means, [(0.0, 2.0), (9.9, 5.0), (90.0, 8.0), (180.0, 11.0)]);
    assert_eq!(
        (
            analysis.subjects_left_out[0].angles,
            analysis.subjects_left_out[0].trials
        ),
        (1, 3)
    );
    assert!(analysis.notes[0].contains("folded"));
    assert_eq!(
        Options::default().run(&[subject([(0.0, 1.0)])]),
        Err(Error::TooFewAngles(1))
    );
}

#[test]
fn means_alone_are_fitted_without_cross_validation() {
    let analysis = analyse(&drawn(Model::Threshold, 1, 1, 40.0));
    let fit = &analysis.overall;
    // The line's residuals have an SD near 200.
    assert!((25.0..70.0).contains(&fit.noise), "{}", fit.noise);
    assert_eq!(
        (
            fit.linear.cv_fit,
            fit.winners.cross_validation,
            fit.winners.criteria.bic
        ),
        (None, None, Some(Model::Threshold))
    );
    assert!(analysis.notes[0].contains("can't be done"));
}

#[test]
fn flat_and_exact_data_give_no_nan_and_no_threshold() {
    let angles = Design::default().angles;
    for (slope, wobble, each) in [
        (0.0, 0.0, 1),
        (0.0, 0.0, 3),
        (0.0, 1.0, 2),
        (14.4, 0.0, 1),
        (0.3, 0.0, 2),
    ] {
        let trials = (0..each).flat_map(|repeat| {
            angles
                .iter()
                .map(move |&angle| (angle, 1000.1 + slope * angle + wobble * f64::from(repeat)))
        });
        let trials = subject(trials);
        let analysis = analyse(&[trials.clone(), trials.clone(), trials]);
        assert!(
            !format!("{analysis:?}").contains("NaN"),
            "{slope} {wobble} {each}"
        );
        for fit in [&analysis.overall, &analysis.subjects[0]] {
            assert_eq!(
                fit.shape.verdict,
                ShapeVerdict::Line,
                "{slope} {wobble} {each}"
            );
            let winners = [
                fit.winners.cross_validation,
                fit.winners.criteria.aic,
                Some(fit.winners.conventional),
            ];
            assert!(
                !winners.contains(&Some(Model::Threshold)),
                "{slope} {wobble} {each}"
            );
        }
    }
}

#[test]
fn a_level_on_one_angle_is_no_evidence_of_a_threshold() {
    let mut subjects = drawn(Model::Linear, 1, 4, 30.0);
    subjects[0]
        .trials
        .iter_mut()
        .filter(|trial| trial.angle == 0.0)
        .for_each(|trial| trial.time -= 600.0);
    let fit = analyse(&subjects).overall;
    assert!(
        fit.level_on_one_angle && fit.shape.verdict == ShapeVerdict::BendsDown,
        "{}",
        fit.conclusion
    );
}
