//! Both least-squares fits and their scores, in one sweep over the angles.
//!
//! With times measured from their mean, a threshold model accounts for two independent parts of the
//! sum of squares: the step between the means below and above the threshold, and the slope above
//! it. Both follow from two running sums over the angles above, so sweeping down from the highest
//! angle tries every threshold in linear time, and ends on the line, which has no angle below.
//!
//! The subroutines at lines 2000, 4000 and 5000 of `basic/xval-*-source.bas` do the same operations
//! in the same order. A change to a formula here needs the same change there.

use serde::Serialize;

use super::{DesignError, Line, Number, Scalar, Threshold};

/// Fits both models to subjects who were measured at the same angles.
#[derive(Clone, Debug)]
pub struct Fitter<S = f64> {
    splits: Vec<Split<S>>,
}

/// What the design alone says of a sloping piece that starts at one angle.
#[derive(Clone, Debug)]
struct Split<S> {
    angle: S,
    /// The candidate threshold that puts the split here, if there is one.
    threshold: Option<S>,
    angles_below: S,
    /// The mean of this angle and those above it.
    mean_angle: S,
    /// The reciprocal of those angles' sum of squares.
    slope_weight: S,
    /// Turns the squared sum of the times above into the step's sum of squares.
    step_weight: S,
}

/// One subject's fitted models and their scores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Fits<T = f64> {
    /// The line, fitted to the estimator set.
    pub linear: Line<T>,
    /// The threshold model, fitted to the estimator set.
    pub threshold: Threshold<T>,
    /// How well each does.
    pub scores: Scores<T>,
    /// The estimator set's sum of squares about its mean.
    pub total_squares: T,
}

/// Shares of variance accounted for, 1 − SSE/SST. They mean nothing for a set whose times are equal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scores<T = f64> {
    /// The line, scored on the estimator set.
    pub conv_linear: T,
    /// The threshold model, scored on the estimator set.
    pub conv_threshold: T,
    /// The line, scored on the criterion set; it can be negative.
    pub cv_linear: T,
    /// The threshold model, scored on the criterion set; it can be negative.
    pub cv_threshold: T,
    /// The correlation of the two sets.
    pub set_r: T,
}

impl<T: Number> Scores<T> {
    /// Whether the threshold model fits the estimator set at least as well as the line.
    #[inline(always)]
    pub fn threshold_wins_conv(&self) -> T::Mask {
        self.conv_threshold.at_least(self.conv_linear)
    }

    /// Whether the threshold model fits the criterion set at least as well as the line.
    #[inline(always)]
    pub fn threshold_wins_cv(&self) -> T::Mask {
        self.cv_threshold.at_least(self.cv_linear)
    }
}

impl<T> Scores<T> {
    /// Converts each score.
    #[inline(always)]
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Scores<U> {
        Scores {
            conv_linear: convert(self.conv_linear),
            conv_threshold: convert(self.conv_threshold),
            cv_linear: convert(self.cv_linear),
            cv_threshold: convert(self.cv_threshold),
            set_r: convert(self.set_r),
        }
    }
}

impl<T> Fits<T> {
    /// Converts each number.
    #[inline(always)]
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Fits<U> {
        let Fits {
            linear,
            threshold,
            scores,
            total_squares,
        } = self;
        Fits {
            linear: Line {
                slope: convert(linear.slope),
                intercept: convert(linear.intercept),
            },
            threshold: Threshold {
                level: convert(threshold.level),
                threshold: convert(threshold.threshold),
                slope: convert(threshold.slope),
                intercept: convert(threshold.intercept),
            },
            total_squares: convert(total_squares),
            scores: scores.map(convert),
        }
    }
}

impl<S: Scalar> Fitter<S> {
    /// Prepares for ascending `angles`. Without `candidates`, the thresholds tried are the angles
    /// that leave at least two above them. The lowest threshold wins a tie.
    pub fn new(angles: &[f64], candidates: Option<&[f64]>) -> Result<Self, DesignError> {
        let thresholds = threshold_at_each_split(angles, candidates)?;
        let [zero, one, count] = [0, 1, angles.len()].map(S::from_count);
        let (mut mean_angle, mut squares) = (zero, zero);
        let mut splits = Vec::with_capacity(angles.len());
        for (index, &angle) in angles.iter().enumerate().rev() {
            let angle = S::from_constant(angle);
            let [below, above] = [index, angles.len() - index].map(S::from_count);
            // Welford's update (Technometrics 4, 419), which never subtracts large sums.
            let distance = (angle - mean_angle).stored();
            mean_angle = (mean_angle + distance / above).stored();
            squares = (squares + distance * (angle - mean_angle)).stored();
            splits.push(Split {
                angle,
                threshold: thresholds[index].map(S::from_constant),
                angles_below: below,
                mean_angle,
                slope_weight: if splits.is_empty() {
                    zero
                } else {
                    (one / squares).stored()
                },
                step_weight: if index == 0 {
                    zero
                } else {
                    (count / (below * above)).stored()
                },
            });
        }
        splits.reverse();
        Ok(Fitter { splits })
    }

    /// Fits both models to `estimator`, and scores them on it and on `criterion`.
    ///
    /// # Panics
    /// If either set does not hold one time for each angle.
    #[inline(always)]
    pub fn fit<T: Number<Scalar = S>>(&self, estimator: &[T], criterion: &[T]) -> Fits<T> {
        let points = self.splits.len();
        assert!(
            estimator.len() == points && criterion.len() == points,
            "one time for each angle"
        );
        let zero = estimator[0].whole(0);
        let count = zero.whole(points);

        let (mut sum_e, mut sum_c) = (zero, zero);
        for (&e, &c) in estimator.iter().zip(criterion) {
            sum_e = (sum_e + e).stored();
            sum_c = (sum_c + c).stored();
        }
        let (mean_e, mean_c) = ((sum_e / count).stored(), (sum_c / count).stored());

        let (mut e, mut c) = (RunningSums::new(zero), RunningSums::new(zero));
        let mut products = zero;
        let mut best = Piece::none(zero);
        for ((split, &time_e), &time_c) in self.splits.iter().zip(estimator).zip(criterion).rev() {
            let (from_mean_e, from_mean_c) =
                ((time_e - mean_e).stored(), (time_c - mean_c).stored());
            e.add(zero.splat(split.angle), from_mean_e);
            c.add(zero.splat(split.angle), from_mean_c);
            products = (products + from_mean_e * from_mean_c).stored();
            if let Some(threshold) = split.threshold {
                best = Piece::fit(split, zero.splat(threshold), &e, &c).or_better(best);
            }
        }
        let line = Piece::fit(&self.splits[0], zero, &e, &c);

        // The error on the criterion of predicting the estimator's mean at every angle.
        let gap = (mean_c - mean_e).stored();
        let baseline = (c.squares + count * gap * gap).stored();
        Fits {
            linear: Line {
                slope: line.slope,
                intercept: (mean_e - line.slope * line.mean_angle).stored(),
            },
            threshold: Threshold {
                level: (mean_e - best.sum / best.angles_below).stored(),
                threshold: best.threshold,
                slope: best.slope,
                intercept: (mean_e + best.sum / (count - best.angles_below)
                    - best.slope * best.mean_angle)
                    .stored(),
            },
            scores: Scores {
                conv_linear: (line.explained / e.squares).stored(),
                conv_threshold: (best.explained / e.squares).stored(),
                cv_linear: line.cross_validate(baseline, c.squares),
                cv_threshold: best.cross_validate(baseline, c.squares),
                set_r: (products / (e.squares * c.squares).sqrt()).stored(),
            },
            total_squares: e.squares,
        }
    }
}

/// For each angle, the lowest candidate that makes it the first angle of the sloping piece.
fn threshold_at_each_split(
    angles: &[f64],
    candidates: Option<&[f64]>,
) -> Result<Vec<Option<f64>>, DesignError> {
    if angles.len() < 3 {
        return Err(DesignError::TooFewAngles(angles.len()));
    }
    let mut previous = f64::NEG_INFINITY;
    for &angle in angles {
        if !angle.is_finite() || angle <= previous {
            return Err(DesignError::MisplacedAngle(angle));
        }
        previous = angle;
    }
    let last_split = angles.len() - 2;
    let candidates = candidates.unwrap_or(&angles[..last_split]);
    if candidates.is_empty() {
        return Err(DesignError::NoCandidates);
    }
    let mut thresholds = vec![None; angles.len()];
    for &candidate in candidates {
        let split = angles.partition_point(|&angle| angle <= candidate);
        if !(1..=last_split).contains(&split) {
            return Err(DesignError::UnusableCandidate(candidate));
        }
        thresholds[split] = Some(candidate.min(thresholds[split].unwrap_or(candidate)));
    }
    Ok(thresholds)
}

/// Sums of one set's centred times, from the highest angle down to the current one.
struct RunningSums<T> {
    times: T,
    times_by_angle: T,
    squares: T,
}

impl<T: Number> RunningSums<T> {
    #[inline(always)]
    fn new(zero: T) -> Self {
        RunningSums {
            times: zero,
            times_by_angle: zero,
            squares: zero,
        }
    }

    #[inline(always)]
    fn add(&mut self, angle: T, time: T) {
        self.times = (self.times + time).stored();
        self.times_by_angle = (self.times_by_angle + angle * time).stored();
        self.squares = (self.squares + time * time).stored();
    }
}

/// The model whose sloping piece starts at one split.
#[derive(Clone, Copy)]
struct Piece<T> {
    /// The estimator's sum of squares that the model accounts for.
    explained: T,
    /// The sum of products of the model's centred predictions and the criterion.
    shared: T,
    slope: T,
    /// The sum of the estimator's centred times on the sloping piece.
    sum: T,
    threshold: T,
    angles_below: T,
    mean_angle: T,
}

impl<T: Number> Piece<T> {
    /// Any real piece is at least as good as this one.
    #[inline(always)]
    fn none(zero: T) -> Self {
        Piece {
            explained: zero,
            shared: zero,
            slope: zero,
            sum: zero,
            threshold: zero,
            angles_below: zero,
            mean_angle: zero,
        }
    }

    #[inline(always)]
    fn fit(split: &Split<T::Scalar>, threshold: T, e: &RunningSums<T>, c: &RunningSums<T>) -> Self {
        let mean_angle = threshold.splat(split.mean_angle);
        let trend = (e.times_by_angle - mean_angle * e.times).stored();
        let slope = (trend * threshold.splat(split.slope_weight)).stored();
        let step = (e.times * threshold.splat(split.step_weight)).stored();
        Piece {
            explained: (step * e.times + slope * trend).stored(),
            shared: (step * c.times + slope * (c.times_by_angle - mean_angle * c.times)).stored(),
            slope,
            sum: e.times,
            threshold,
            angles_below: threshold.splat(split.angles_below),
            mean_angle,
        }
    }

    /// This piece, unless `other` accounts for more.
    #[inline(always)]
    fn or_better(self, other: Self) -> Self {
        let keep = self.explained.at_least(other.explained);
        Piece {
            explained: T::select(keep, self.explained, other.explained),
            shared: T::select(keep, self.shared, other.shared),
            slope: T::select(keep, self.slope, other.slope),
            sum: T::select(keep, self.sum, other.sum),
            threshold: T::select(keep, self.threshold, other.threshold),
            angles_below: T::select(keep, self.angles_below, other.angles_below),
            mean_angle: T::select(keep, self.mean_angle, other.mean_angle),
        }
    }

    #[inline(always)]
    fn cross_validate(&self, baseline: T, total: T) -> T {
        let error = baseline + self.explained - total.whole(2) * self.shared;
        (total.whole(1) - error / total).stored()
    }
}
