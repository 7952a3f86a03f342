//! The mean and the halves at each angle, and their average over subjects.

use itertools::{EitherOrBoth, Itertools};

use super::Mean;
use super::halves::Halves;

/// All that the paper's fits need of one angle's trials.
pub(super) struct Point {
    pub mean: Mean,
    /// `None` unless each half can have a trial.
    pub halves: Option<Halves>,
}

/// The average of some subjects' points, in which each subject counts once at each angle that they have.
#[derive(Default)]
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

    /// Where somebody lacks an angle, the `completed` means replace the plain ones.
    pub fn points(self, completed: &[f64]) -> Vec<Point> {
        let is_balanced = self.is_balanced();
        let point = |(total, &completed): (Total, &f64)| {
            let Point { mean, halves } = total.sum;
            let mut halves = halves.map(|halves| halves.divided(total.subjects_with_halves as f64));
            let time = if is_balanced {
                mean.time / total.subjects as f64
            } else {
                completed
            };
            if let Some(halves) = halves
                .as_mut()
                .filter(|_| total.subjects_with_halves < self.subjects)
            {
                halves.centre = time;
            }
            Point {
                mean: Mean { time, ..mean },
                halves,
            }
        };
        self.totals.into_iter().zip(completed).map(point).collect()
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
