//! Both fits, and everything that follows from them, for one series of means.

use super::halves::{self, Halves};
use super::identification::{Curves, Effort};
use super::points::Point;
use super::{
    Fitted, FittedLine, Judgement, Mean, PAPERS_PARAMETERS, SubjectFit, Winners, conclusion,
};
use crate::stats::random::Stream;
use crate::stats::{Criteria, Fits, Fitter, Line, Model, Scores, Threshold};
use crate::{Cancel, Cancelled};

/// Scores closer than this are tied: their difference is rounding.
const TIE: f64 = 1e-12;

/// How a series is analysed.
#[derive(Clone, Copy)]
pub(super) struct Method<'a> {
    pub effort: Effort,
    pub by_set: bool,
    pub in_degrees: bool,
    pub cancel: &'a Cancel,
}

pub(super) fn fit(
    name: &str,
    points: &[Point],
    judgement: &Judgement,
    method: Method,
    stream: Stream,
) -> Result<SubjectFit, Cancelled> {
    let (angles, times): (Vec<f64>, Vec<f64>) = points
        .iter()
        .map(|point| (point.mean.angle, point.mean.time))
        .unzip();
    let fitter = (angles.len() > 2).then(|| fitter(&angles));
    let rounding = 1e-12
        * times
            .iter()
            .fold(1e-50, |largest, time| time.abs().max(largest));
    let negligible = rounding * rounding * times.len() as f64;
    let fits = fitter.as_ref().map_or_else(
        || through_two(&angles, &times),
        |fitter| fitter.fit(&times, &times),
    );
    let is_flat = fits.total_squares <= negligible;
    let Fits {
        linear,
        threshold,
        scores,
        ..
    } = if is_flat {
        flat(fits, angles[0], times[0])
    } else {
        fits
    };
    let (line_fit, threshold_fit) = (scores.conv_linear.min(1.0), scores.conv_threshold.min(1.0));

    let halved = halved(points);
    let cv_fits = halved
        .as_ref()
        .map(|(angles, halves)| halves::cross_validate(&self::fitter(angles), halves, negligible));
    let (noise, noise_of_means) = match &halved {
        Some((_, halves)) => {
            let variance =
                halves.iter().map(|halves| halves.variance).sum::<f64>() / halves.len() as f64;
            (variance.sqrt(), (variance / 2.0).sqrt())
        }
        None => {
            let squares: f64 = judgement
                .errors
                .iter()
                .flatten()
                .map(|error| error * error)
                .sum();
            let noise = if squares <= negligible {
                0.0
            } else {
                (squares / angles.len() as f64).sqrt()
            };
            (noise, noise)
        }
    };

    let winner = |margin: f64| {
        if margin > TIE {
            Model::Threshold
        } else {
            Model::Linear
        }
    };
    let by_share = |share: f64| winner(share * (1.0 - line_fit) - (1.0 - threshold_fit));
    let curves = |fitter| Curves {
        fitter,
        angles: &angles,
        fits: &fits,
        noise,
        noise_of_means,
        is_halved_at_random: halved.is_some() && !method.by_set,
        stream,
        cancel: method.cancel,
    };
    let rivals = fitter
        .as_ref()
        .filter(|_| !is_flat && angles.len() >= PAPERS_PARAMETERS);
    let identification = rivals
        .map(|fitter| curves(fitter).identify(method.effort))
        .transpose()?;
    let mean = |(index, point): (usize, &Point)| Mean {
        standard_error: judgement.errors.as_ref().map(|errors| errors[index]),
        ..point.mean
    };
    Ok(SubjectFit {
        subject: name.to_owned(),
        shape: judgement.shape,
        linear: FittedLine {
            model: linear,
            slope_interval: judgement.slope_interval,
            fit: line_fit,
            cv_fit: cv_fits.map(|[linear, _]| linear),
        },
        threshold: Fitted {
            model: threshold,
            fit: threshold_fit,
            cv_fit: cv_fits.map(|[_, threshold]| threshold),
        },
        level_on_one_angle: threshold.threshold < angles[1],
        cross_validated_angles: halved.map_or(0, |(angles, _)| angles.len()),
        noise,
        winners: Winners {
            conventional: by_share(1.0),
            cross_validation: cv_fits.map(|[linear, threshold]| {
                if is_flat {
                    Model::Linear
                } else {
                    winner(threshold - linear)
                }
            }),
            criteria: Criteria::from_fn(|criterion| {
                criterion.threshold_break_even(angles.len()).map(by_share)
            }),
        },
        identification,
        conclusion: conclusion::sentence(&judgement.shape, angles.len(), method.in_degrees),
        means: points.iter().enumerate().map(mean).collect(),
    })
}

/// Both models pass through two means.
fn through_two(angles: &[f64], times: &[f64]) -> Fits {
    let slope = (times[1] - times[0]) / (angles[1] - angles[0]);
    let intercept = times[0] - slope * angles[0];
    Fits {
        linear: Line { slope, intercept },
        threshold: Threshold {
            level: times[0],
            threshold: angles[0],
            slope,
            intercept,
        },
        scores: Scores {
            conv_linear: 1.0,
            conv_threshold: 1.0,
            cv_linear: 1.0,
            cv_threshold: 1.0,
            set_r: 1.0,
        },
        total_squares: (times[1] - times[0]).powi(2) / 2.0,
    }
}

fn fitter(angles: &[f64]) -> Fitter {
    Fitter::new(angles, None).expect("there are enough angles, in ascending order")
}

/// Equal means give both models the same level, and nothing to explain.
fn flat(fits: Fits, lowest_angle: f64, level: f64) -> Fits {
    Fits {
        linear: Line {
            slope: 0.0,
            intercept: level,
        },
        threshold: Threshold {
            level,
            threshold: lowest_angle,
            slope: 0.0,
            intercept: level,
        },
        ..fits.map(|_| 0.0)
    }
}

/// The angles that have two halves, if they are enough to fit and to stand for the rest.
fn halved(points: &[Point]) -> Option<(Vec<f64>, Vec<&Halves>)> {
    let (angles, halves): (Vec<_>, Vec<_>) = points
        .iter()
        .filter_map(|point| Some((point.mean.angle, point.halves.as_ref()?)))
        .unzip();
    (angles.len() >= PAPERS_PARAMETERS.max(points.len().div_ceil(2))).then_some((angles, halves))
}
