//! The verdict: whether the means show a threshold, bend in some other way, or show no bend.

mod bends;
mod curve;
mod group;
mod moments;
mod threshold;

use std::fmt;

use itertools::izip;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, FisherSnedecor, StudentsT};

use bends::Bends;
use curve::Curve;
pub(super) use curve::{Summary, VarianceModel, parabola};
use group::Group;
pub(crate) use moments::Moments;
use threshold::Splits;

/// Fewer angles than this can show no bend.
const ANGLES_FOR_A_BEND: usize = 4;
/// The paper's threshold model has four parameters, so it takes one angle more to test it.
pub(crate) const ANGLES_FOR_A_THRESHOLD: usize = 5;
const SIGNIFICANT: f64 = 0.05;
/// A threshold whose lack of fit has a lower p value must show even when all its misfit is taken for noise.
const MISFITS: f64 = 0.01;
/// It is given up if that misfit is over this many times what the repeats explain.
const MAX_EXCESS: f64 = 4.0;
// Misfits are compared in units of the noise's variance, as by Akaike's criterion.
/// What a jump is charged for its extra parameter.
const JUMP_TOLL: f64 = 2.0;
/// One curve is clearly better than another if its misfit is less by this much.
const CLEARLY: f64 = 4.0;

/// What the means show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ShapeVerdict {
    /// They are level, and then rise.
    Threshold,
    /// They bend upwards somewhere, but a threshold does not describe them.
    BendsUp,
    /// They bend downwards, which is the opposite of a threshold.
    BendsDown,
    /// No bend is shown.
    Line,
    /// No bend is shown, and with fewer than five angles no threshold could be.
    TooFewAngles,
}

impl ShapeVerdict {
    /// Each of them.
    pub const ALL: [Self; 5] = [
        Self::Threshold,
        Self::BendsUp,
        Self::BendsDown,
        Self::Line,
        Self::TooFewAngles,
    ];

    /// As it is written in JSON and CSV.
    pub fn name(self) -> &'static str {
        [
            "threshold",
            "bends-up",
            "bends-down",
            "line",
            "too-few-angles",
        ][self as usize]
    }
}

impl fmt::Display for ShapeVerdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The shape of the mean time against the angle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Shape {
    /// What the means show.
    pub verdict: ShapeVerdict,
    /// How often a straight line would seem to bend as much, either way. `None` below four angles.
    pub p_value: Option<f64>,
    /// Where the level ends: the corner, or the last angle before a jump. `None` unless a threshold is shown.
    pub threshold: Option<f64>,
    /// The thresholds that the means allow: a 95% interval, widened if the threshold only just shows.
    pub threshold_interval: Option<[f64; 2]>,
    /// A threshold is shown, and it fits clearly better than the smooth curves that were tried.
    pub smooth_ruled_out: bool,
}

impl Shape {
    fn plain(verdict: ShapeVerdict, p_value: Option<f64>) -> Self {
        Shape {
            verdict,
            p_value,
            threshold: None,
            threshold_interval: None,
            smooth_ruled_out: false,
        }
    }
}

/// The verdict and the slope, without the paper's fits.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// What the means show.
    pub shape: Shape,
    /// The least-squares slope of the means.
    pub slope: f64,
    /// Its 95% interval; for a group, across people. `None` if nothing measures the noise.
    pub slope_interval: Option<[f64; 2]>,
    /// By ascending angle.
    pub(super) means: Vec<f64>,
    /// Their standard errors. A group's leave out each person's own level and slope.
    pub(super) errors: Option<Vec<f64>>,
}

impl Judgement {
    /// Of one person or more, each with two or more ascending angles.
    pub(super) fn of(people: &[&[Summary]]) -> Self {
        let (curve, across_people) = match people {
            [only] => (Curve::new(only), None),
            _ => {
                let Group { curve, slopes } = Group::new(people);
                let (error, freedom) = Moments::of_values(slopes).error_of_mean();
                (curve, Some(reach(error, freedom)))
            }
        };
        let shape = curve.shape();
        let errors = curve.errors(shape.verdict);
        let slope = Moments::of(curve.points().map(|[x, y, _]| [x, y, 1.0])).slope();
        let rounding = 1e-12 * slope.abs();
        let reach = across_people.or_else(|| {
            errors
                .as_ref()
                .map(|(errors, freedom)| curve.slope_reach(errors, *freedom))
        });
        Judgement {
            shape,
            slope,
            slope_interval: reach
                .map(|reach| reach.max(rounding))
                .map(|reach| [slope - reach, slope + reach]),
            means: curve.means,
            errors: errors.map(|(errors, _)| errors),
        }
    }
}

impl Curve {
    fn shape(&self) -> Shape {
        if self.len() < ANGLES_FOR_A_BEND {
            return Shape::plain(ShapeVerdict::TooFewAngles, None);
        }
        let splits = Splits::new(self);
        let bends = Bends::test(self, &splits);
        let (p_value, has_enough) = (
            bends.up.min(bends.down),
            self.len() >= ANGLES_FOR_A_THRESHOLD,
        );
        let verdict = match p_value <= SIGNIFICANT {
            true if bends.up <= bends.down => ShapeVerdict::BendsUp,
            true => ShapeVerdict::BendsDown,
            false if has_enough => ShapeVerdict::Line,
            false => ShapeVerdict::TooFewAngles,
        };
        let otherwise = Shape::plain(verdict, Some(p_value));
        match has_enough && bends.up <= SIGNIFICANT {
            true => self
                .as_threshold(&splits, &bends, otherwise)
                .unwrap_or(otherwise),
            false => otherwise,
        }
    }

    /// The threshold, if one describes means that are known to bend up.
    fn as_threshold(&self, splits: &Splits, bends: &Bends, shape: Shape) -> Option<Shape> {
        let (parabola, bows_up) = splits.parabola();
        let free = splits.best_rise(0, 0.0);
        let pooled = self
            .noise(free.misfit.min(parabola), 3)
            .max(splits.rounding);
        let inflation = self
            .inflation(&splits.corner_terms(free.threshold))
            .max(bends.inflation)
            .max(1.0);
        let noise = pooled * inflation;
        let toll = JUMP_TOLL * noise;
        let best = splits.best_rise(0, toll);
        let limit = |miss: f64| {
            best.misfit
                + student(self.freedom_beside(3))
                    .inverse_cdf(1.0 - miss / 2.0)
                    .powi(2)
                    * noise
        };

        // A level that rests on the lowest angle alone shows only that one point lies off the line.
        let has_level = splits.best_rise(1, toll).misfit <= limit(SIGNIFICANT);
        let spare = (self.len() - 3) as f64;
        let excess = free.misfit / inflation / spare;
        if FisherSnedecor::new(spare, self.freedom).is_ok_and(|f| f.sf(excess) < MISFITS) {
            // Each angle has stimuli of its own, which can add noise that the repeats don't show.
            let by_means = (excess <= MAX_EXCESS).then(|| self.without_repeats().shape());
            let by_means = by_means.filter(|by_means| by_means.smooth_ruled_out)?;
            return Some(Shape {
                p_value: shape.p_value,
                ..by_means
            });
        }
        let is_beaten =
            parabola + CLEARLY * noise < best.misfit || splits.all().misfit() < best.misfit;
        let smooth = splits
            .power_misfit()
            .min(if bows_up { parabola } else { f64::INFINITY });
        // A threshold that only just shows has probably been helped by the noise, and needs a wider interval.
        let margin = ((SIGNIFICANT / bends.up).log10() / 4.0).clamp(0.1, 1.0);
        (has_level && !is_beaten).then(|| Shape {
            verdict: ShapeVerdict::Threshold,
            threshold: Some(best.threshold),
            threshold_interval: Some(splits.thresholds_within(limit(SIGNIFICANT * margin), toll)),
            smooth_ruled_out: best.misfit + CLEARLY * noise <= smooth,
            ..shape
        })
    }

    /// Each mean's standard error, and their degrees of freedom. `None` if nothing measures the noise.
    fn errors(&self, verdict: ShapeVerdict) -> Option<(Vec<f64>, f64)> {
        // Unless the repeats are enough to go on, the best-fitting shape's misfit is taken for noise too.
        let (noise, freedom) = if self.freedom >= self.len() as f64 / 2.0 {
            (1.0, self.freedom)
        } else if matches!(verdict, ShapeVerdict::Line | ShapeVerdict::TooFewAngles) {
            (
                self.noise(Moments::of(self.points()).misfit(), 2),
                self.freedom_beside(2),
            )
        } else {
            let splits = Splits::new(self);
            (
                self.noise(splits.best_rise(0, 0.0).misfit.min(splits.parabola().0), 3),
                self.freedom_beside(3),
            )
        };
        (freedom > 0.0).then(|| {
            (
                self.weights
                    .iter()
                    .map(|weight| (noise / weight).sqrt())
                    .collect(),
                freedom,
            )
        })
    }

    /// How far the 95% interval of the unweighted slope reaches on each side.
    fn slope_reach(&self, errors: &[f64], freedom: f64) -> f64 {
        let plain = Moments::of(self.angles.iter().map(|&angle| [angle, 0.0, 1.0]));
        let terms: Vec<f64> = self
            .angles
            .iter()
            .map(|angle| (angle - plain.x) / plain.xx)
            .collect();
        let variance: f64 = izip!(&terms, errors)
            .map(|(term, error)| (term * error).powi(2))
            .sum();
        reach(variance.sqrt(), self.freedom_of(&terms, freedom))
    }
}

fn reach(standard_error: f64, freedom: f64) -> f64 {
    student(freedom).inverse_cdf(0.975) * standard_error
}

/// Student's t. Past a few thousand degrees of freedom it hardly changes, and only gets slower to work out.
pub(crate) fn student(freedom: f64) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom.clamp(0.5, 5000.0)).expect("the parameters are positive")
}
