//! The running-sum fits and summaries, against their plain definitions.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use xval::applesoft::Real;
use xval::stats::{
    Design, DesignError, Estimate, Fits, Fitter, Line, Model, Posterior, Scalar, Scores, Tally,
    Threshold,
};

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn covariance(x: &[f64], y: &[f64]) -> f64 {
    let (mean_x, mean_y) = (mean(x), mean(y));
    x.iter()
        .zip(y)
        .map(|(x, y)| (x - mean_x) * (y - mean_y))
        .sum::<f64>()
        / x.len() as f64
}

fn correlation(x: &[f64], y: &[f64]) -> f64 {
    covariance(x, y) / (covariance(x, x) * covariance(y, y)).sqrt()
}

fn least_squares(x: &[f64], y: &[f64]) -> Line {
    let slope = covariance(x, y) / covariance(x, x);
    Line {
        slope,
        intercept: mean(y) - slope * mean(x),
    }
}

/// Fits each candidate from scratch and scores it residual by residual.
pub fn brute_force(
    angles: &[f64],
    candidates: &[f64],
    estimator: &[f64],
    criterion: &[f64],
) -> Fits {
    let total = |times: &[f64]| covariance(times, times) * times.len() as f64;
    let score = |predict: &dyn Fn(f64) -> f64, times: &[f64]| {
        let error: f64 = angles
            .iter()
            .zip(times)
            .map(|(&a, t)| (t - predict(a)).powi(2))
            .sum();
        1.0 - error / total(times)
    };
    let linear = least_squares(angles, estimator);
    let misfit = |model: &Threshold| -score(&|a| model.at(a), estimator);
    let threshold = candidates
        .iter()
        .map(|&threshold| {
            let below = angles.iter().filter(|&&angle| angle <= threshold).count();
            let Line { slope, intercept } = least_squares(&angles[below..], &estimator[below..]);
            Threshold {
                level: mean(&estimator[..below]),
                threshold,
                slope,
                intercept,
            }
        })
        .min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
        .unwrap();
    let scores = Scores {
        conv_linear: score(&|a| linear.at(a), estimator),
        conv_threshold: score(&|a| threshold.at(a), estimator),
        cv_linear: score(&|a| linear.at(a), criterion),
        cv_threshold: score(&|a| threshold.at(a), criterion),
        set_r: correlation(estimator, criterion),
    };
    Fits {
        linear,
        threshold,
        scores,
        total_squares: total(estimator),
    }
}

/// Scores are held to `tolerance`, and parameters to that share of the times' range.
pub fn assert_close(got: Fits, expected: Fits, tolerance: f64) {
    let figures = |fits: Fits| {
        let (line, threshold, scores) = (fits.linear, fits.threshold, fits.scores);
        let times = [
            line.at(0.0),
            line.at(180.0),
            threshold.level,
            threshold.intercept,
            threshold.slope,
        ];
        let shares = [
            scores.conv_linear,
            scores.conv_threshold,
            scores.cv_linear,
            scores.cv_threshold,
        ];
        let others = [scores.set_r, threshold.threshold, fits.total_squares.ln()];
        [&times.map(|time| time / 5000.0)[..], &shares, &others].concat()
    };
    for (a, b) in figures(got).into_iter().zip(figures(expected)) {
        assert!(
            (a - b).abs() <= tolerance * b.abs().max(1.0),
            "{got:#?}\nis not\n{expected:#?}"
        );
    }
}

fn noisy(means: &[f64], noise: f64, rng: &mut Xoshiro256PlusPlus) -> Vec<f64> {
    let time =
        |mean: &f64| Real::from_constant(mean + noise * rng.random_range(-1.7..1.7)).to_f64();
    means.iter().map(time).collect()
}

fn check_against_brute_force<S: Scalar>(design: &Design, tolerance: f64) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1986);
    let fitter = design.fitter::<S>().unwrap();
    let candidates = design
        .candidates
        .as_deref()
        .unwrap_or(&design.angles[..design.angles.len() - 2]);
    for (source, &noise, _) in itertools::iproduct!(Model::BOTH, &design.noise, 0..20) {
        let sets = [(); 2].map(|()| noisy(&design.means(source), noise, &mut rng));
        let [estimator, criterion] = sets
            .each_ref()
            .map(|set| set.iter().map(|&t| S::from_constant(t)).collect::<Vec<_>>());
        let expected = brute_force(&design.angles, candidates, &sets[0], &sets[1]);
        assert_close(
            fitter.fit(&estimator, &criterion).map(S::to_f64),
            expected,
            tolerance,
        );
    }
}

#[test]
fn the_papers_design_agrees_with_brute_force_in_both_number_types() {
    check_against_brute_force::<f64>(&Design::default(), 1e-12);
    check_against_brute_force::<Real>(&Design::default(), 1e-7);
}

#[test]
fn other_designs_agree_with_brute_force() {
    let many = (0..=90).map(|step| f64::from(step) * 2.0).collect();
    for (angles, candidates) in [
        (vec![0.0, 90.0, 180.0], None),
        (vec![-20.0, 0.0, 50.0, 100.0, 150.0], None),
        (many, Some(vec![5.0, 5.5, 21.0, 100.0])),
    ] {
        check_against_brute_force::<f64>(
            &Design {
                angles,
                candidates,
                ..Design::default()
            },
            1e-11,
        );
    }
}

#[test]
fn the_lowest_threshold_wins_a_tie() {
    let times = [5.0; 5];
    let fitter = Fitter::<f64>::new(&[0.0, 1.0, 2.0, 3.0, 4.0], None).unwrap();
    assert_eq!(fitter.fit(&times, &times).threshold.threshold, 0.0);
}

#[test]
fn unusable_designs_are_refused() {
    let refusal = |angles: &[f64], candidates| Fitter::<f64>::new(angles, candidates).unwrap_err();
    assert_eq!(refusal(&[0.0, 1.0], None), DesignError::TooFewAngles(2));
    assert_eq!(
        refusal(&[0.0, 1.0, 1.0], None),
        DesignError::MisplacedAngle(1.0)
    );
    assert_eq!(
        refusal(&[0.0, 1.0, 2.0], Some(&[1.0])),
        DesignError::UnusableCandidate(1.0)
    );
    assert_eq!(
        refusal(&[0.0, 1.0, 2.0], Some(&[-1.0])),
        DesignError::UnusableCandidate(-1.0)
    );
    assert_eq!(
        refusal(&[0.0, 1.0, 2.0], Some(&[])),
        DesignError::NoCandidates
    );
}

fn subjects(count: usize, noise: f64, rng: &mut Xoshiro256PlusPlus) -> Vec<Scores> {
    let design = Design::default();
    let (fitter, means) = (
        design.fitter::<f64>().unwrap(),
        design.means::<f64>(Model::Linear),
    );
    let mut set = || {
        means
            .iter()
            .map(|m| m + noise * rng.random_range(-1.7..1.7))
            .collect::<Vec<_>>()
    };
    (0..count)
        .map(|_| fitter.fit(&set(), &set()).scores)
        .collect()
}

#[test]
fn merged_tallies_give_the_two_pass_results_even_when_scores_barely_vary() {
    let scores = subjects(1000, 0.5, &mut Xoshiro256PlusPlus::seed_from_u64(1));
    let summarise = |chunk| {
        let tallies = scores
            .chunks(chunk)
            .filter_map(|chunk| Tally::of(chunk.iter().copied()));
        tallies
            .reduce(Tally::merge)
            .unwrap()
            .summarise(Model::Linear, 0.5)
    };
    let column = |pick: fn(&Scores) -> f64| scores.iter().map(pick).collect::<Vec<_>>();
    let cv = column(|s| s.cv_linear);
    let margins = [
        column(|s| s.conv_threshold - s.conv_linear),
        column(|s| s.cv_threshold - s.cv_linear),
    ];
    for cell in [summarise(1000), summarise(7)] {
        for (got, expected) in [
            (cell.subjects as f64, 1000.0),
            (cell.values.cv_linear, mean(&cv)),
            (
                cell.standard_errors.cv_linear,
                (covariance(&cv, &cv) / 999.0).sqrt(),
            ),
            (
                cell.values.cv_wins,
                mean(&column(|s| f64::from(s.cv_threshold >= s.cv_linear))),
            ),
            (cell.values.margin_r, correlation(&margins[0], &margins[1])),
            (
                cell.standard_errors.margin_r,
                summarise(1).standard_errors.margin_r,
            ),
        ] {
            assert!(
                (got / expected - 1.0).abs() < 1e-9,
                "{got} is not {expected}"
            );
        }
    }
}

#[test]
fn the_standard_error_of_the_margin_correlation_matches_its_spread() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let (values, errors): (Vec<f64>, Vec<f64>) = (0..200)
        .map(|_| {
            Tally::of(subjects(1000, 200.0, &mut rng))
                .unwrap()
                .summarise(Model::Linear, 200.0)
        })
        .map(|cell| (cell.values.margin_r, cell.standard_errors.margin_r))
        .unzip();
    let ratio = mean(&errors) / covariance(&values, &values).sqrt();
    assert!((0.85..1.15).contains(&ratio), "{ratio}");
}

#[test]
fn figure_2_follows_bayes_rule() {
    let rate = |value| Estimate {
        value,
        standard_error: 0.01,
    };
    let posterior = Posterior::from_win_rates(425.0, rate(0.25), rate(0.5));
    assert_eq!(posterior.threshold.unwrap().value, 0.5 / 0.75);
    assert_eq!(posterior.linear.unwrap().value, 0.75 / 1.25);
    assert_eq!(
        Posterior::from_win_rates(1.0, rate(0.0), rate(0.0)).threshold,
        None
    );
}
