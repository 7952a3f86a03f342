//! A table's trials, in sixteen bytes each.

use itertools::Itertools;
use rayon::prelude::*;

use super::labels::Factor;
use crate::stats::fit::{Sample, Set, Subject, Trial};

/// One trial. What it shares with many others is in its kind.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub time: f64,
    /// Counted on through all the files.
    pub line: u32,
    pub kind: u32,
}

/// What a trial has besides its subject and its time.
pub(super) struct Kind {
    pub angle: f64,
    pub set: Option<Set>,
    pub condition: usize,
    /// The number of its label in each factor.
    pub labels: Vec<u8>,
}

impl Kind {
    pub fn label(&self, factor: usize) -> usize {
        self.labels.get(factor).copied().unwrap_or(0).into()
    }

    fn trial(&self, time: f64) -> Trial {
        Trial {
            angle: self.angle,
            time,
            set: self.set,
        }
    }
}

/// Every subject's trials.
pub(crate) struct Trials {
    pub(super) subjects: Vec<(String, Vec<Row>)>,
    pub(super) kinds: Vec<Kind>,
    pub(super) factors: Vec<Factor>,
    /// Empty unless a column of conditions was named.
    pub(super) conditions: Vec<String>,
    /// Whether the heading of the angles says that they are angles.
    pub is_named_as_angle: bool,
}

impl Trials {
    pub(super) fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.subjects.iter().flat_map(|(_, rows)| rows)
    }

    pub(super) fn kind(&self, row: &Row) -> &Kind {
        &self.kinds[row.kind as usize]
    }

    pub fn largest_angle(&self) -> f64 {
        self.rows()
            .map(|row| self.kind(row).angle.abs())
            .fold(0.0, f64::max)
    }

    pub(super) fn into_subjects(self) -> Vec<Subject> {
        let subject = |(name, mut rows): (String, Vec<Row>)| {
            rows.sort_by_key(|row| row.line);
            Subject {
                name,
                trials: rows
                    .iter()
                    .map(|row| self.kinds[row.kind as usize].trial(row.time))
                    .collect(),
            }
        };
        self.subjects.into_iter().map(subject).collect()
    }

    /// The subjects in each condition that has any, or else all of them under no name.
    pub fn into_samples(self, fold: bool) -> Vec<(Option<String>, Vec<Sample>)> {
        let Trials {
            subjects,
            kinds,
            conditions,
            ..
        } = self;
        let sample = |name, rows| {
            Sample::new(
                name,
                rows,
                |row: Row| kinds[row.kind as usize].trial(row.time),
                fold,
            )
        };
        if conditions.is_empty() {
            return vec![(
                None,
                subjects
                    .into_par_iter()
                    .map(|(name, rows)| sample(name, rows))
                    .collect(),
            )];
        }
        let mut all = conditions
            .into_iter()
            .map(|name| (Some(name), Vec::new()))
            .collect_vec();
        for (name, rows) in subjects {
            for (condition, rows) in rows
                .into_iter()
                .into_group_map_by(|row| kinds[row.kind as usize].condition)
            {
                all[condition].1.push(sample(name.clone(), rows));
            }
        }
        all.retain(|(_, samples)| !samples.is_empty());
        all
    }
}
