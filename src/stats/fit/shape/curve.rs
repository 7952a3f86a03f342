//! The mean time at each angle, weighed by its precision.

use itertools::{Itertools, izip};

use super::Moments;
use super::group::Departures;

/// The variance is tried as each of this many powers of the mean, evenly spaced from −1 to 4.
const POWERS: usize = 21;
/// Where the power is expected before the data are seen, and its SD. Response times mostly have 1 to 2.
const USUAL_POWER: [f64; 2] = [1.5, 1.5];
/// An angle's own variance counts as much as the modelled one once it has this many degrees of freedom.
const TRUST_IN_MODEL: f64 = 16.0;

/// What is known at one angle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub angle: f64,
    pub mean: f64,
    /// The trials, or the people, behind the mean.
    pub count: f64,
    /// Their sum of squares about it, and its degrees of freedom.
    pub squares: f64,
    pub freedom: f64,
}

impl Summary {
    pub fn of(angle: f64, times: &[f64]) -> Self {
        let (first, count) = (times[0], times.len() as f64);
        // Exact for equal times, which a plain sum is not.
        let mean = first + times.iter().map(|time| time - first).sum::<f64>() / count;
        let squares = times.iter().map(|time| (time - mean) * (time - mean)).sum();
        Summary {
            angle,
            mean,
            count,
            squares,
            freedom: count - 1.0,
        }
    }
}

/// Means by ascending angle.
#[derive(Clone)]
pub(super) struct Curve {
    pub angles: Vec<f64>,
    pub means: Vec<f64>,
    /// One over each mean's variance. Without `freedom`, only their ratios are known.
    pub weights: Vec<f64>,
    /// The degrees of freedom of the scatter about the means.
    pub freedom: f64,
    /// The degrees of freedom that people's own lines take from the means themselves, where few share an angle.
    pub spent: f64,
    /// The observations at angles whose means share the very top, as they do at a deadline, which leaves them no noise.
    at_ceiling: f64,
    /// For each angle, the variance of the logarithm of its own scatter's part in its weight.
    own_doubts: Vec<f64>,
    /// For each angle, how far the logarithm of its weight moves when the power is off by one SD.
    power_doubts: Vec<f64>,
    /// For a group, how each person departs from it.
    pub departures: Option<Departures>,
}

impl Curve {
    pub fn new(summaries: &[Summary]) -> Self {
        let VarianceModel {
            spreads, doubts, ..
        } = VarianceModel::new(summaries);
        let squares: f64 = izip!(summaries, &spreads)
            .map(|(at, spread)| at.squares / spread)
            .sum();
        let size: f64 = izip!(summaries, &spreads)
            .map(|(at, spread)| at.mean * at.mean / spread)
            .sum();
        let freedom: f64 = summaries.iter().map(|at| at.freedom).sum();
        // Rows that only repeat each other say nothing of the noise.
        let is_scattered = freedom > 0.0 && squares > 1e-20 * size;
        let variance = |(at, spread): (&Summary, f64)| match is_scattered {
            true => {
                (TRUST_IN_MODEL * spread * squares / freedom + at.squares)
                    / (TRUST_IN_MODEL + at.freedom)
                    / at.count
            }
            false => spread / at.count,
        };
        let own_share = |at: &Summary| at.freedom / (TRUST_IN_MODEL + at.freedom);
        Curve {
            spent: 0.0,
            at_ceiling: at_ceiling(summaries, is_scattered),
            own_doubts: summaries
                .iter()
                .map(|at| 2.0 * own_share(at) / (TRUST_IN_MODEL + at.freedom))
                .collect(),
            power_doubts: izip!(summaries, doubts)
                .map(|(at, doubt)| doubt * (1.0 - own_share(at)))
                .collect(),
            angles: summaries.iter().map(|at| at.angle).collect(),
            means: summaries.iter().map(|at| at.mean).collect(),
            weights: izip!(summaries, spreads)
                .map(variance)
                .map(f64::recip)
                .collect(),
            freedom: if is_scattered { freedom } else { 0.0 },
            departures: None,
        }
    }

    /// The same means, with nothing but their own misfit to measure the noise.
    pub fn without_repeats(&self) -> Self {
        Curve {
            freedom: 0.0,
            at_ceiling: self.at_ceiling.min(self.len() as f64),
            departures: None,
            ..self.clone()
        }
    }

    pub fn len(&self) -> usize {
        self.angles.len()
    }

    /// Each angle, mean and weight.
    pub fn points(&self) -> impl DoubleEndedIterator<Item = [f64; 3]> + Clone {
        (0..self.len()).map(|at| [self.angles[at], self.means[at], self.weights[at]])
    }

    /// The variance of unit weight, from the scatter together with the misfit of a shape.
    pub fn noise(&self, misfit: f64, parameters: usize) -> f64 {
        (self.freedom + misfit.max(0.0)) / self.pooled_freedom(parameters).max(0.5)
    }

    /// The degrees of freedom of that variance.
    pub fn pooled_freedom(&self, parameters: usize) -> f64 {
        (self.freedom + (self.len() - parameters) as f64 - self.spent).max(0.0)
    }

    /// The share of the noise's degrees of freedom that lie below any ceiling. Counting the rest would
    /// make the noise at the low angles, where a threshold is looked for, seem smaller than it is.
    pub fn share_with_noise(&self) -> f64 {
        let all = self.freedom + self.len() as f64 - 3.0;
        // Two means may be level by chance.
        (1.0 - (self.at_ceiling - 2.0).max(0.0) / all).max(0.01)
    }

    /// The variance of a weighted sum of the means, if the weights are right.
    pub fn variance_of(&self, terms: &[f64]) -> f64 {
        izip!(terms, &self.weights)
            .map(|(term, weight)| term * term / weight)
            .sum()
    }

    /// The degrees of freedom of that variance: those of the noise, less for the doubt in the weights
    /// that the sum leans on (Satterthwaite, Biometrics Bulletin 2, 110).
    pub fn freedom_of(&self, terms: &[f64], of_noise: f64) -> f64 {
        let variance = self.variance_of(terms).max(f64::MIN_POSITIVE);
        let shares =
            || izip!(terms, &self.weights).map(|(term, weight)| term * term / weight / variance);
        let own: f64 = izip!(shares(), &self.own_doubts)
            .map(|(share, doubt)| share * share * doubt)
            .sum();
        let power: f64 = izip!(shares(), &self.power_doubts)
            .map(|(share, doubt)| share * doubt)
            .sum();
        2.0 / (2.0 / of_noise + own + power * power)
    }
}

fn at_ceiling(summaries: &[Summary], is_scattered: bool) -> f64 {
    let (low, high) = extent(summaries);
    let near = (high - low) / 50.0;
    let tied = summaries
        .iter()
        .filter(|at| at.mean >= high - near && at.squares <= near * near * at.freedom);
    tied.map(|at| 1.0 + if is_scattered { at.freedom } else { 0.0 })
        .sum()
}

/// The lowest mean and the highest.
fn extent(summaries: &[Summary]) -> (f64, f64) {
    summaries
        .iter()
        .map(|at| at.mean)
        .minmax()
        .into_option()
        .unwrap_or_default()
}

/// The best parabola's height at each angle, and its curvature.
pub(crate) fn parabola(points: impl Iterator<Item = [f64; 3]> + Clone) -> (Vec<f64>, f64) {
    let line = Moments::of(points.clone());
    let square = |x: f64| (x - line.x) * (x - line.x);
    let trend = Moments::of(points.clone().map(|[x, _, weight]| [x, square(x), weight]));
    let (straight, sloping) = (line.line(), trend.line());
    let bow = |x: f64| square(x) - sloping.at(x);
    let rest = Moments::of(
        points
            .clone()
            .map(|[x, y, weight]| [bow(x), y - straight.at(x), weight]),
    );
    let curvature = if rest.xx > 1e-20 * trend.y * trend.y * trend.weight {
        rest.slope()
    } else {
        0.0
    };
    (
        points
            .map(|[x, ..]| straight.at(x) + curvature * bow(x))
            .collect(),
        curvature,
    )
}

/// One trial's variance as a power of a smooth curve through the means.
pub(crate) struct VarianceModel {
    pub power: f64,
    /// At each angle, up to a factor.
    pub spreads: Vec<f64>,
    /// How far the logarithm of each moves, beside the average one, when the power is off by one SD.
    doubts: Vec<f64>,
}

impl VarianceModel {
    pub fn new(summaries: &[Summary]) -> Self {
        let (low, high) = extent(summaries);
        let (smooth, _) = parabola(summaries.iter().map(|at| [at.angle, at.mean, at.count]));
        let log = |mean: &f64| {
            if low > 0.0 {
                (mean.clamp(low.max(high / 20.0), high) / high).ln()
            } else {
                0.0
            }
        };
        let logs = smooth.iter().map(log).collect_vec();
        let centre = Moments::of(izip!(summaries, &logs).map(|(at, &log)| [log, 0.0, at.count])).x;
        let power = likely_power(summaries, &logs);
        let deviation = (power.xx / power.weight).sqrt();
        VarianceModel {
            power: if low > 0.0 { power.x } else { 0.0 },
            spreads: logs.iter().map(|log| (power.x * log).exp()).collect(),
            doubts: logs.iter().map(|log| deviation * (log - centre)).collect(),
        }
    }
}

/// The powers, as x, each weighed by how probable the scatter makes it.
fn likely_power(summaries: &[Summary], logs: &[f64]) -> Moments {
    const STEP: f64 = 0.25;
    let power = |index: usize| index as f64 * STEP - 1.0;
    let (mut squares, mut freedom, mut log_sum) = ([0.0; POWERS], 0.0, 0.0);
    let mut add = |mut square: f64, degrees: f64, log: f64| {
        let factor = (-STEP * log).exp();
        square *= (-power(0) * log).exp();
        for sum in &mut squares {
            *sum += square;
            square *= factor;
        }
        freedom += degrees;
        log_sum += degrees * log;
    };
    if 2.0 * summaries.iter().map(|at| at.freedom).sum::<f64>() >= summaries.len() as f64 {
        izip!(summaries, logs).for_each(|(at, &log)| add(at.squares, at.freedom, log));
    } else {
        // With few repeats, a mean's distance from the line between its neighbours stands in for its
        // scatter (Gasser, Sroka and Jennen-Steinmetz, Biometrika 73, 625). Neighbours overlap, so each counts a half.
        for ((before, at, after), &log) in summaries.iter().tuple_windows().zip(logs.iter().skip(1))
        {
            let share = (at.angle - before.angle) / (after.angle - before.angle);
            let distance = at.mean - before.mean - share * (after.mean - before.mean);
            let spread =
                1.0 / at.count + (1.0 - share).powi(2) / before.count + share.powi(2) / after.count;
            add(0.5 * distance * distance / spread, 0.5, log);
        }
    }
    let deviances: [f64; POWERS] = std::array::from_fn(|index| {
        let of_data = if squares[0] > 0.0 {
            freedom * squares[index].ln() + power(index) * log_sum
        } else {
            0.0
        };
        of_data + ((power(index) - USUAL_POWER[0]) / USUAL_POWER[1]).powi(2)
    });
    let least = deviances.into_iter().fold(f64::INFINITY, f64::min);
    let weighed =
        (0..POWERS).map(|index| [power(index), 0.0, ((least - deviances[index]) / 2.0).exp()]);
    Moments::of(weighed.filter(|[.., weight]| *weight > 0.0))
}
