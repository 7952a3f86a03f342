//! Notices a column that divides the trials into groups with different slopes, which one fit would blend.

use itertools::Itertools;
use statrs::distribution::ContinuousCDF;

use super::quoted;
use super::trials::Trials;
use crate::stats::fit::{Moments, fold, student};
use crate::text::significant;

/// A column with more values is not taken for conditions.
const MOST_LEVELS: usize = 4;
/// Slopes must differ by this share of the steeper, and at this p value, since many columns may be tried.
const MATERIAL: f64 = 0.25;
const SIGNIFICANT: f64 = 0.001;
const MOST_NOTES: usize = 3;

/// A column whose values have different slopes.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Split {
    /// Its heading.
    pub column: String,
    /// Each value, with the mean of the subjects' slopes for it, steepest first.
    pub slopes: Vec<(String, f64)>,
}

impl std::fmt::Display for Split {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let slopes = self
            .slopes
            .iter()
            .map(|(label, slope)| format!("{} for {}", significant(*slope, 3), quoted(label)));
        write!(
            f,
            "Column {} splits the trials into different slopes, which this fit blends: {}.",
            quoted(&self.column),
            slopes.format(", ")
        )
    }
}

/// The mean of some subjects' slopes.
struct Slope<'a> {
    label: &'a str,
    value: f64,
    variance: f64,
    freedom: f64,
}

impl Trials {
    /// The clearest first.
    pub fn splits(&self, folds: bool) -> Vec<Split> {
        let splits = (0..self.factors.len()).filter_map(|factor| self.split(factor, folds));
        splits
            .sorted_by(|one, other| other.0.total_cmp(&one.0))
            .take(MOST_NOTES)
            .map(|(_, split)| split)
            .collect()
    }

    fn split(&self, number: usize, folds: bool) -> Option<(f64, Split)> {
        let factor = &self.factors[number];
        if factor.is_given_up() || !(3..=MOST_LEVELS + 1).contains(&factor.labels.len()) {
            return None;
        }
        let (mut lines, mut follows_conditions) = (
            vec![Vec::new(); factor.labels.len()],
            !self.conditions.is_empty(),
        );
        let mut label_of_condition = vec![None; self.conditions.len().max(1)];
        for (_, rows) in &self.subjects {
            let mut own = [Moments::default(); MOST_LEVELS + 1];
            for (row, kind) in rows.iter().map(|row| (row, self.kind(row))) {
                let label = kind.label(number);
                own[label] = own[label].with([
                    if folds { fold(kind.angle) } else { kind.angle },
                    row.time,
                    1.0,
                ]);
                follows_conditions &=
                    *label_of_condition[kind.condition].get_or_insert(label) == label;
            }
            lines
                .iter_mut()
                .zip(own)
                .filter(|(_, own)| own.xx > 0.0)
                .for_each(|(lines, own)| lines.push(own));
        }
        let slopes = factor
            .labels
            .iter()
            .zip(&lines)
            .skip(1)
            .filter_map(|(label, lines)| Slope::of(label, lines));
        let slopes = slopes
            .sorted_by(|one, other| other.value.total_cmp(&one.value))
            .collect_vec();
        let [steep, .., shallow] = &slopes[..] else {
            return None;
        };
        let gap = steep.value - shallow.value;
        let t = gap / (steep.variance + shallow.variance).sqrt().max(1e-9 * gap);
        let is_clear = gap > MATERIAL * steep.value.abs().max(shallow.value.abs())
            && 2.0 * student(steep.freedom.min(shallow.freedom)).sf(t) < SIGNIFICANT;
        let slopes = slopes
            .iter()
            .map(|slope| (slope.label.to_owned(), slope.value))
            .collect();
        (is_clear && !follows_conditions).then(|| {
            (
                t,
                Split {
                    column: factor.heading.clone(),
                    slopes,
                },
            )
        })
    }
}

impl<'a> Slope<'a> {
    /// Its variance comes from how the people differ, or from their trials if they are too few for that.
    fn of(label: &'a str, lines: &[Moments]) -> Option<Self> {
        let across = Moments::of_values(lines.iter().map(Moments::slope));
        let (variance, freedom) = if lines.len() >= 8 {
            let (error, freedom) = across.error_of_mean();
            (error * error, freedom)
        } else {
            let sum = |of: fn(&Moments) -> f64| lines.iter().map(of).sum::<f64>();
            let freedom = sum(|line| line.weight - 2.0);
            (
                sum(Moments::misfit) / freedom * sum(|line| 1.0 / line.xx)
                    / (across.weight * across.weight),
                freedom,
            )
        };
        (freedom > 0.0).then_some(Slope {
            label,
            value: across.y,
            variance,
            freedom,
        })
    }
}
