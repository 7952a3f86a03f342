//! From trials to a mean at each angle, for one subject and across subjects.

use itertools::{EitherOrBoth, Itertools};

use super::halves::{Halver, Halves};
use super::{Mean, Subject, Trial};
use crate::stats::random::Stream;

/// All that is kept of one angle's trials.
pub(super) struct Point {
    pub mean: Mean,
    /// `None` unless each half can have a trial.
    pub halves: Option<Halves>,
}

/// The shorter way round, to a billionth of a degree so that 350.1° meets 9.9°.
fn fold(angle: f64) -> f64 {
    let turned = if angle.abs() < 360.0 {
        angle.abs()
    } else {
        angle.abs() % 360.0
    };
    (turned.min(360.0 - turned) * 1e9).round() / 1e9
}

/// Exact for equal times, which a plain sum is not.
pub(super) fn mean_time(trials: &[Trial]) -> f64 {
    let first = trials[0].time;
    first + trials.iter().map(|trial| trial.time - first).sum::<f64>() / trials.len() as f64
}

/// A subject's trials, folded and in an order that does not depend on the file's.
pub(super) struct Grouped<'a> {
    pub name: &'a str,
    trials: Vec<Trial>,
    angles: usize,
}

impl<'a> Grouped<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let mut trials: Vec<_> = subject
            .trials
            .iter()
            .map(|&trial| Trial {
                angle: fold(trial.angle),
                ..trial
            })
            .collect();
        // Folded angles are never negative, so their bits sort as they do.
        trials.sort_unstable_by_key(|trial| (trial.angle.to_bits(), trial.time.to_bits()));
        Grouped {
            name: &subject.name,
            angles: by_angle(&trials).count(),
            trials,
        }
    }

    pub fn angles(&self) -> usize {
        self.angles
    }

    pub fn trials(&self) -> usize {
        self.trials.len()
    }

    /// Names a random stream after the data, so that no other subject's presence changes these halvings.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = crc32fast::Hasher::new();
        self.trials
            .iter()
            .for_each(|trial| hasher.update(&trial.time.to_le_bytes()));
        hasher.finalize().into()
    }

    pub fn points(&self, by_set: bool, stream: Stream) -> Vec<Point> {
        let mut halver = Halver::new(stream);
        let point = |trials: &[Trial]| {
            let mean = Mean {
                angle: trials[0].angle,
                time: mean_time(trials),
                trials: trials.len(),
            };
            Point {
                mean,
                halves: if by_set {
                    Halves::by_set(trials, mean.time)
                } else {
                    halver.halve(trials, mean.time)
                },
            }
        };
        by_angle(&self.trials).map(point).collect()
    }
}

fn by_angle(trials: &[Trial]) -> impl Iterator<Item = &[Trial]> {
    trials.chunk_by(|one, next| one.angle == next.angle)
}

pub(super) fn different_angles(subjects: &[&Grouped]) -> usize {
    subjects
        .iter()
        .flat_map(|subject| by_angle(&subject.trials))
        .map(|trials| trials[0].angle.to_bits())
        .unique()
        .count()
}

/// The average of some subjects' points, in which each subject counts once at each angle that they have.
pub(super) struct Average {
    subjects: usize,
    totals: Vec<Total>,
}

/// Sums over subjects at one angle.
struct Total {
    sum: Point,
    subjects: usize,
    subjects_with_halves: usize,
}

impl Average {
    pub fn of(points: Vec<Point>) -> Self {
        let total = |sum: Point| Total {
            subjects: 1,
            subjects_with_halves: sum.halves.iter().len(),
            sum,
        };
        Average {
            subjects: 1,
            totals: points.into_iter().map(total).collect(),
        }
    }

    pub fn merge(self, other: Self) -> Self {
        let pairs = self
            .totals
            .into_iter()
            .merge_join_by(other.totals, |mine, theirs| {
                mine.sum.mean.angle.total_cmp(&theirs.sum.mean.angle)
            });
        Average {
            subjects: self.subjects + other.subjects,
            totals: pairs
                .map(|pair: EitherOrBoth<_>| pair.reduce(Total::add))
                .collect(),
        }
    }

    /// Whether every subject has every angle.
    pub fn is_balanced(&self) -> bool {
        self.totals
            .iter()
            .all(|total| total.subjects == self.subjects)
    }

    pub fn points(self) -> Vec<Point> {
        let point = |Total {
                         sum,
                         subjects,
                         subjects_with_halves,
                     }| Point {
            mean: Mean {
                time: sum.mean.time / subjects as f64,
                ..sum.mean
            },
            halves: sum
                .halves
                .map(|halves| halves.divided(subjects_with_halves as f64)),
        };
        self.totals.into_iter().map(point).collect()
    }
}

impl Total {
    fn add(self, other: Total) -> Total {
        let (mine, theirs) = (self.sum.mean, other.sum.mean);
        Total {
            sum: Point {
                mean: Mean {
                    time: mine.time + theirs.time,
                    trials: mine.trials + theirs.trials,
                    ..mine
                },
                halves: self
                    .sum
                    .halves
                    .into_iter()
                    .chain(other.sum.halves)
                    .reduce(Halves::add),
            },
            subjects: self.subjects + other.subjects,
            subjects_with_halves: self.subjects_with_halves + other.subjects_with_halves,
        }
    }
}
