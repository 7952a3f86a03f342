//! Simulated experiments with known shapes, for measuring `fit`'s verdict. The benchmarks use them too.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use xval::stats::fit::{Options, ShapeVerdict, Subject, Trial};

pub const PAPER: &[f64] = &[
    0., 3., 6., 9., 12., 15., 18., 21., 24., 27., 30., 60., 90., 120., 150., 180.,
];

pub fn every(step: usize) -> Vec<f64> {
    (0..=180).step_by(step).map(f64::from).collect()
}

/// The true mean time against the angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truth {
    Line,
    /// Level up to this angle, then with the line's slope.
    Hinge(f64),
    /// The paper's threshold source.
    Step,
    /// Rises towards a ceiling, with this many degrees to the time constant.
    Saturating(f64),
    /// A line up to this angle, then level.
    Plateau(f64),
    /// This power of the angle.
    Power(f64),
    Arch,
}

impl Truth {
    fn at(self, angle: f64) -> f64 {
        match self {
            Truth::Line => 1034.0 + 14.4 * angle,
            Truth::Hinge(corner) => 1034.0 + 14.4 * (angle - corner).max(0.0),
            Truth::Step if angle <= 21.0 => 1114.0,
            Truth::Step => 1499.0 + 11.0 * angle,
            Truth::Saturating(scale) => 1000.0 + 2000.0 * (1.0 - (-angle / scale).exp()),
            Truth::Plateau(knee) => 1000.0 + 20.0 * angle.min(knee),
            Truth::Power(power) => 1034.0 + 14.4 * 180.0 * (angle / 180.0).powf(power),
            Truth::Arch => 1000.0 + 1000.0 * angle.to_radians().sin(),
        }
    }

    /// The angles that may be called its threshold.
    fn thresholds(self) -> Option<[f64; 2]> {
        match self {
            Truth::Hinge(corner) => Some([corner; 2]),
            Truth::Step => Some([21.0, 24.0]),
            _ => None,
        }
    }
}

/// The trials' scatter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noise {
    /// Ex-Gaussian, with a skew of 1.4 and an SD of this share of the mean.
    Skewed(f64),
    /// Log-normal, with this SD of the logarithm.
    LogNormal(f64),
    /// Normal, with this SD at every angle.
    Even(f64),
}

/// What becomes of slow trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slow {
    Kept,
    DroppedOver(f64),
    CappedAt(f64),
}

#[derive(Clone, Debug)]
pub struct Study {
    pub truth: Truth,
    pub angles: Vec<f64>,
    pub trials: usize,
    pub people: usize,
    pub noise: Noise,
    pub slow: Slow,
    /// Only each person's mean at each angle is recorded.
    pub as_means: bool,
    /// The share of each person's angles that is lost.
    pub lost: f64,
    /// Each person's angles are moved at random by up to this much, so that no two share any.
    pub jitter: f64,
    /// People's corners are spread evenly this far to each side.
    pub corner_spread: f64,
}

/// Percentages of the studies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rates {
    pub threshold: f64,
    pub bends_up: f64,
    pub bends_down: f64,
    pub smooth_ruled_out: f64,
    /// Meaningless if slow trials are lost, which changes the slope.
    pub slope_covered: f64,
    /// Of those that showed a threshold, if there is one.
    pub threshold_covered: Option<f64>,
}

fn normal(rng: &mut Xoshiro256PlusPlus) -> f64 {
    (2.0 * exponential(rng)).sqrt() * (std::f64::consts::TAU * rng.random::<f64>()).cos()
}

fn exponential(rng: &mut Xoshiro256PlusPlus) -> f64 {
    -(1.0 - rng.random::<f64>()).ln()
}

impl Study {
    pub fn new(truth: Truth, angles: &[f64], trials: usize) -> Self {
        Study {
            truth,
            angles: angles.into(),
            trials,
            people: 1,
            noise: Noise::Skewed(0.3),
            slow: Slow::Kept,
            as_means: false,
            lost: 0.0,
            corner_spread: 0.0,
            jitter: 0.0,
        }
    }

    pub fn of(self, people: usize) -> Self {
        Study { people, ..self }
    }

    fn time(&self, mean: f64, rng: &mut Xoshiro256PlusPlus) -> Option<f64> {
        let time = match self.noise {
            Noise::Skewed(share) => {
                mean * (1.0 + share * (0.46 * normal(rng) + 0.888 * (exponential(rng) - 1.0)))
            }
            Noise::LogNormal(spread) => mean * (spread * normal(rng) - spread * spread / 2.0).exp(),
            Noise::Even(deviation) => mean + deviation * normal(rng),
        };
        match self.slow {
            Slow::Kept => Some(time),
            Slow::DroppedOver(limit) => Some(time).filter(|&time| time <= limit),
            Slow::CappedAt(limit) => Some(time.min(limit)),
        }
    }

    /// In a group, levels vary by a fifth and slopes by three tenths.
    fn person(&self, rng: &mut Xoshiro256PlusPlus) -> Subject {
        let [level, gain] = [0.2, 0.3].map(|spread: f64| match self.people {
            1 => 1.0,
            _ => (spread * normal(rng) - spread * spread / 2.0).exp(),
        });
        let truth = match self.truth {
            Truth::Hinge(corner) => {
                Truth::Hinge(corner + self.corner_spread * rng.random_range(-1.0..1.0))
            }
            other => other,
        };
        let mut trials = Vec::new();
        for &angle in &self.angles {
            let angle = if self.jitter > 0.0 {
                (angle + self.jitter * rng.random_range(-1.0..1.0)).abs()
            } else {
                angle
            };
            let angle = angle.min(360.0 - angle);
            let mean = level * truth.at(0.0) + gain * (truth.at(angle) - truth.at(0.0));
            let count = if rng.random_bool(self.lost) {
                0
            } else {
                self.trials
            };
            let mut times: Vec<f64> = (0..count).filter_map(|_| self.time(mean, rng)).collect();
            if self.as_means && !times.is_empty() {
                times = vec![times.iter().sum::<f64>() / times.len() as f64];
            }
            trials.extend(times.into_iter().map(|time| Trial {
                angle,
                time,
                set: None,
            }));
        }
        Subject {
            name: String::new(),
            trials,
        }
    }

    pub fn draw(&self, seed: u64) -> Vec<Subject> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        (0..self.people).map(|_| self.person(&mut rng)).collect()
    }

    fn true_slope(&self) -> f64 {
        let centre = self.angles.iter().sum::<f64>() / self.angles.len() as f64;
        let sum = |of: &dyn Fn(f64) -> f64| {
            self.angles
                .iter()
                .map(|&angle| (angle - centre) * of(angle))
                .sum::<f64>()
        };
        sum(&|angle| self.truth.at(angle)) / sum(&|angle| angle)
    }

    pub fn rates(&self, studies: u64) -> Rates {
        let found = (0..studies).filter_map(|seed| Options::default().judge(&self.draw(seed)).ok());
        let found: Vec<_> = found.collect();
        let percent = |count: usize, of: usize| 100.0 * count as f64 / of as f64;
        let called = |verdict| {
            found
                .iter()
                .filter(|one| one.shape.verdict == verdict)
                .count()
        };
        let covering = |intervals: Vec<[f64; 2]>, [from, to]: [f64; 2]| {
            percent(
                intervals
                    .iter()
                    .filter(|[low, high]| *low <= to + 1e-6 && from - 1e-6 <= *high)
                    .count(),
                intervals.len(),
            )
        };
        Rates {
            threshold: percent(called(ShapeVerdict::Threshold), found.len()),
            bends_up: percent(called(ShapeVerdict::BendsUp), found.len()),
            bends_down: percent(called(ShapeVerdict::BendsDown), found.len()),
            smooth_ruled_out: percent(
                found
                    .iter()
                    .filter(|one| one.shape.smooth_ruled_out)
                    .count(),
                found.len(),
            ),
            slope_covered: covering(
                found.iter().filter_map(|one| one.slope_interval).collect(),
                [self.true_slope(); 2],
            ),
            threshold_covered: self.truth.thresholds().map(|truth| {
                covering(
                    found
                        .iter()
                        .filter_map(|one| one.shape.threshold_interval)
                        .collect(),
                    truth,
                )
            }),
        }
    }
}
