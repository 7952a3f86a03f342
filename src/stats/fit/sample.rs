//! One subject's trials, sorted by angle, in eight bytes each.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::halves::{Halver, Halves};
use super::points::Point;
use super::{Mean, Set, Summary, Trial};
use crate::stats::random::Stream;

/// A subject's trials, in an order that does not depend on the file's.
pub(crate) struct Sample {
    pub name: String,
    pub(super) has_sets: bool,
    /// The trials whose angle was changed by folding.
    pub(super) folded: usize,
    /// The largest angle before folding, whatever its sign.
    pub(super) largest_angle: f64,
    times: Vec<f64>,
    cells: Vec<Cell>,
}

/// Where one angle's times are: the first set's from `start`, and the second's from `middle`.
#[derive(Clone, Copy)]
struct Cell {
    angle: f64,
    start: usize,
    middle: usize,
    end: usize,
}

/// The shorter way round.
pub(crate) fn fold(angle: f64) -> f64 {
    let turned = if angle.abs() < 360.0 {
        angle.abs()
    } else {
        angle.abs() % 360.0
    };
    turned.min(360.0 - turned)
}

impl Sample {
    /// The rows' memory is reused, if they take sixteen bytes each.
    pub fn new<Row>(
        name: String,
        rows: Vec<Row>,
        trial: impl Fn(Row) -> Trial,
        folds: bool,
    ) -> Self {
        let (mut folded, mut largest_angle, mut has_sets) = (0, 0.0, false);
        let (mut numbers, mut angles) = (FxHashMap::default(), Vec::new());
        let keyed = |Trial { angle, time, set }| {
            folded += usize::from(folds && !(0.0..=180.0).contains(&angle));
            largest_angle = f64::abs(angle).max(largest_angle);
            has_sets = Option::is_some(&set);
            let number = *numbers.entry(angle.to_bits()).or_insert_with(|| {
                // To a billionth, so that 350.1° meets 9.9°. Adding 0 makes −0 meet 0.
                angles.push((if folds { fold(angle) } else { angle } * 1e9).round() / 1e9 + 0.0);
                angles.len() as u32 - 1
            });
            (number, set == Some(Set::Second), f64::to_bits(time))
        };
        let mut rows: Vec<_> = rows.into_iter().map(trial).map(keyed).collect();
        let ascending = angles
            .iter()
            .copied()
            .sorted_by(f64::total_cmp)
            .dedup()
            .collect_vec();
        let ranks = angles
            .iter()
            .map(|angle| ascending.partition_point(|lower| lower < angle) as u32)
            .collect_vec();
        rows.iter_mut()
            .for_each(|(number, ..)| *number = ranks[*number as usize]);
        rows.sort_unstable();

        let mut end = 0;
        let cell = |(rows, angle): (&[(u32, bool, u64)], f64)| {
            let start = end;
            end += rows.len();
            Cell {
                angle,
                start,
                middle: start + rows.partition_point(|(_, is_second, _)| !is_second),
                end,
            }
        };
        let cells = rows
            .chunk_by(|one, next| one.0 == next.0)
            .zip(ascending)
            .map(cell)
            .collect();
        let mut times: Vec<_> = rows
            .into_iter()
            .map(|(.., time)| f64::from_bits(time))
            .collect();
        times.shrink_to_fit();
        Sample {
            name,
            has_sets,
            folded,
            largest_angle,
            times,
            cells,
        }
    }

    pub(super) fn angles(&self) -> impl ExactSizeIterator<Item = f64> {
        self.cells.iter().map(|cell| cell.angle)
    }

    pub(super) fn span(&self) -> f64 {
        self.cells[self.cells.len() - 1].angle - self.cells[0].angle
    }

    pub(super) fn times(&self) -> &[f64] {
        &self.times
    }

    pub(super) fn times_by_angle(&self) -> impl Iterator<Item = &[f64]> {
        self.cells
            .iter()
            .map(|cell| &self.times[cell.start..cell.end])
    }

    /// At each angle, each set's times.
    pub(super) fn sets(&mut self) -> impl Iterator<Item = [&mut [f64]; 2]> {
        let mut rest = &mut self.times[..];
        self.cells.iter().map(move |cell| {
            [cell.middle - cell.start, cell.end - cell.middle].map(|count| {
                rest.split_off_mut(..count)
                    .expect("the cells cover the times")
            })
        })
    }

    pub(super) fn summaries(&self) -> Vec<Summary> {
        self.angles()
            .zip(self.times_by_angle())
            .map(|(angle, times)| Summary::of(angle, times))
            .collect()
    }

    /// Names a random stream after the data, so that no other subject's presence changes these halvings.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = crc32fast::Hasher::new();
        self.times
            .iter()
            .for_each(|time| hasher.update(&time.to_le_bytes()));
        hasher.finalize().into()
    }

    pub(super) fn points(&self, summaries: &[Summary], stream: Stream) -> Vec<Point> {
        let mut halver = Halver::new(stream);
        let point = |(cell, all): (&Cell, &Summary)| {
            let times = &self.times[cell.start..cell.end];
            Point {
                mean: Mean {
                    angle: all.angle,
                    time: all.mean,
                    standard_error: None,
                    trials: times.len(),
                },
                halves: match self.has_sets {
                    true => Halves::by_set(times, cell.middle - cell.start, all),
                    false => halver.halve(times, all),
                },
            }
        };
        self.cells.iter().zip(summaries).map(point).collect()
    }
}
