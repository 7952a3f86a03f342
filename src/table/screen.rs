//! Leaves out the trials that plainly don't belong in a fit, and notices a clock posing as response times.

use itertools::Itertools;
use rayon::prelude::*;

use super::rules::{self, Counted, Rule};
use super::trials::{Kind, Row, Trials};

/// A time over this many times the median is a gross outlier.
const TOO_SLOW: f64 = 5.0;
/// So is one under this share of it.
const TOO_FAST: f64 = 0.1;
/// An angle with fewer trials has no median of its own.
const OWN_MEDIAN: usize = 3;
/// It takes the median of this many around it instead.
const NEIGHBOURHOOD: usize = 5;

/// Rows left out for one reason: how many, and the line of the first.
#[derive(Clone, Copy, Default)]
pub(super) struct Dropped {
    pub rows: usize,
    pub first_line: u32,
}

impl Dropped {
    pub fn add(&mut self, line: u32) {
        *self = self.and(Dropped {
            rows: 1,
            first_line: line,
        });
    }

    fn and(self, other: Self) -> Self {
        let firsts = [self, other].into_iter().filter(|dropped| dropped.rows > 0);
        Dropped {
            rows: self.rows + other.rows,
            first_line: firsts.map(|dropped| dropped.first_line).min().unwrap_or(0),
        }
    }
}

fn drop_from(rows: &mut Vec<Row>, mut is_dropped: impl FnMut(&Row) -> bool) -> Dropped {
    let mut dropped = Dropped::default();
    rows.extract_if(.., |row| is_dropped(row))
        .for_each(|row| dropped.add(row.line));
    dropped
}

impl Trials {
    fn drop_rows(&mut self, is_dropped: impl Fn(&Row, &Kind) -> bool) -> Dropped {
        let each = self.subjects.iter_mut().map(|(_, rows)| {
            drop_from(rows, |row| is_dropped(row, &self.kinds[row.kind as usize]))
        });
        each.fold(Dropped::default(), Dropped::and)
    }

    fn counted(&self) -> Vec<Counted<'_>> {
        let mut of_kind = vec![0; self.kinds.len()];
        self.rows().for_each(|row| of_kind[row.kind as usize] += 1);
        let count = |(number, factor): (usize, _)| {
            let mut counted = Counted {
                number,
                factor,
                rows: Vec::new(),
            };
            counted.rows.resize(counted.factor.labels.len(), 0);
            self.kinds
                .iter()
                .zip(&of_kind)
                .for_each(|(kind, rows)| counted.rows[kind.label(number)] += rows);
            counted
        };
        self.factors.iter().enumerate().map(count).collect()
    }

    fn apply(&mut self, rule: Rule) -> (String, Dropped) {
        let dropped = self.drop_rows(|_, kind| rule.applies[kind.label(rule.factor)]);
        (rule.reason, dropped)
    }

    /// Applies every rule in turn. `has_own_accuracy` says that the user has chosen by accuracy already.
    pub(super) fn screen(
        &mut self,
        rt: &str,
        has_own_accuracy: bool,
        notes: &mut Vec<String>,
    ) -> Vec<(String, Dropped)> {
        let practice = self
            .counted()
            .iter()
            .filter_map(Counted::practice)
            .collect_vec();
        let mut dropped = practice
            .into_iter()
            .map(|rule| self.apply(rule))
            .collect_vec();
        match rules::wrong_answers(&self.counted(), rt) {
            _ if has_own_accuracy => {}
            Ok(rule) => dropped.extend(rule.map(|rule| self.apply(rule))),
            Err(note) => notes.push(note),
        }
        dropped.push((
            "a time of zero or less".into(),
            self.drop_rows(|row, _| row.time <= 0.0),
        ));
        let outlier = format!(
            "a gross outlier, over {TOO_SLOW} times or under {TOO_FAST} times the subject's median at or near that angle"
        );
        dropped.push((outlier, self.drop_outliers()));
        dropped
    }

    fn drop_outliers(&mut self) -> Dropped {
        let place = |kind: &Kind| (kind.condition, kind.angle);
        let order = |one: &(usize, f64), other: &(usize, f64)| {
            one.0.cmp(&other.0).then(one.1.total_cmp(&other.1))
        };
        let places = self
            .kinds
            .iter()
            .map(place)
            .sorted_by(order)
            .dedup()
            .collect_vec();
        let ranks = self
            .kinds
            .iter()
            .map(|kind| places.partition_point(|lower| order(lower, &place(kind)).is_lt()) as u32)
            .collect_vec();
        let rank = |row: &Row| ranks[row.kind as usize] as usize;
        let of_subject = |(_, rows): &mut (String, Vec<Row>)| {
            // The times are positive by now, so their bits sort as they do.
            rows.sort_unstable_by_key(|row| (rank(row), row.time.to_bits()));
            let conditions = rows.chunk_by(|one, next| places[rank(one)].0 == places[rank(next)].0);
            let fences = conditions.flat_map(|rows| fences(rows, rank)).collect_vec();
            let mut fences = fences
                .into_iter()
                .flat_map(|(count, range)| std::iter::repeat_n(range, count));
            drop_from(rows, |row| {
                fences
                    .next()
                    .is_some_and(|[low, high]| row.time < low || row.time > high)
            })
        };
        self.subjects
            .par_iter_mut()
            .map(of_subject)
            .reduce(Dropped::default, Dropped::and)
    }

    /// Whether every subject's times only rise down the file. Times that were sorted, or tidy ones in
    /// order of angle, rise too, so a heading that says "response time" is doubted only on more evidence.
    pub(super) fn is_a_clock(&self, is_heading_vague: bool, has_other_columns: bool) -> bool {
        let is_clock = |rows: &Vec<Row>| {
            let angles = || rows.iter().map(|row| self.kind(row).angle);
            let mean_step = (rows[rows.len() - 1].time - rows[0].time) / rows.len() as f64;
            let rises_by = |least: f64| {
                rows.windows(2)
                    .all(|pair| pair[1].time - pair[0].time > least)
            };
            rises_by(0.0)
                && match is_heading_vague {
                    true if has_other_columns => !angles().is_sorted_by(|one, next| one < next),
                    true => !angles().is_sorted(),
                    false => {
                        rows.len() >= 20 && rises_by(mean_step / 20.0) && !angles().is_sorted()
                    }
                }
        };
        let mut telling = self
            .subjects
            .iter()
            .map(|(_, rows)| rows)
            .filter(|rows| rows.len() >= 8)
            .peekable();
        telling.peek().is_some() && telling.all(is_clock)
    }
}

/// For each angle of rows sorted by angle and time, its number of rows and the range of their credible times.
fn fences(rows: &[Row], rank: impl Fn(&Row) -> usize) -> Vec<(usize, [f64; 2])> {
    let mut start = 0;
    let fence = |cell: &[Row]| {
        let first = usize::saturating_sub(start, NEIGHBOURHOOD / 2)
            .min(rows.len().saturating_sub(NEIGHBOURHOOD));
        start += cell.len();
        let range = if cell.len() >= OWN_MEDIAN {
            [TOO_FAST, TOO_SLOW].map(|factor| factor * cell[(cell.len() - 1) / 2].time)
        } else {
            // The lowest angle may truly be far faster than its neighbours.
            let times = rows[first..]
                .iter()
                .take(NEIGHBOURHOOD)
                .map(|row| row.time)
                .sorted_by(f64::total_cmp)
                .collect_vec();
            [
                0.0,
                if times.len() < NEIGHBOURHOOD {
                    f64::INFINITY
                } else {
                    TOO_SLOW * times[NEIGHBOURHOOD / 2]
                },
            ]
        };
        (cell.len(), range)
    };
    rows.chunk_by(|one, next| rank(one) == rank(next))
        .map(fence)
        .collect()
}
