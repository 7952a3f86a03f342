//! What can be settled only when every row has been read.

use std::mem::take;

use itertools::Itertools;

use super::{Done, Gathered, Layout, MANY_SETS, REASONS, RawKind, Reason};
use crate::stats::fit::{Moments, Set};
use crate::table::numbers::as_thousands;
use crate::table::roles::has_word;
use crate::table::screen::Dropped;
use crate::table::trials::{Kind, Row, Trials};
use crate::table::{DecimalMark, LeftOut, Options, Problem, Reading, TimeUnit, listed, quoted};

impl Gathered {
    pub(super) fn finish(mut self, options: &Options) -> Result<(Trials, Reading), Problem> {
        let Layout {
            sheet,
            headings,
            mut columns,
            wide,
            is_named_as_angle,
            has_own_accuracy,
        } = self.layout.take().ok_or(Problem::Empty)?;
        let (mut trials, sets) = self.settle_doubts(is_named_as_angle);
        let mut notes = Vec::from_iter(
            self.subjects
                .note()
                .into_iter()
                .chain(take(&mut self.notes)),
        );
        if has_word(&columns.angle, &["rad", "radian"]) {
            notes.push(
                "The angles were turned from radians into degrees, to the nearest tenth.".into(),
            );
        }
        let is_heading_vague = !has_word(
            &columns.rt,
            &["rt", "rtm", "latency", "response", "reaction", "resp"],
        );
        if options.rt.is_none()
            && wide.is_none()
            && trials.is_a_clock(is_heading_vague, !trials.factors.is_empty())
        {
            return Err(Problem::Clock {
                name: columns.rt,
                columns: headings,
            });
        }

        let mut dropped = REASONS
            .iter()
            .map(|reason| reason.to_string())
            .zip(self.left_out)
            .collect_vec();
        let had_rows = trials.rows().next().is_some();
        if !options.keep_all && had_rows {
            dropped.extend(trials.screen(&columns.rt, has_own_accuracy, &mut notes));
        }
        let dropped = dropped.into_iter().filter(|(_, dropped)| dropped.rows > 0);
        let left_out = dropped
            .map(|(reason, dropped)| self.located(reason, dropped))
            .collect();
        let (lost, kept): (Vec<_>, _) = take(&mut trials.subjects)
            .into_iter()
            .partition(|(_, rows)| rows.is_empty());
        trials.subjects = kept;
        if trials.subjects.is_empty() {
            return Err(Problem::NoRows {
                left_out,
                turned_down: self.turned_down,
                were_screened: had_rows,
            });
        }
        if !lost.is_empty() {
            notes.push(format!(
                "No trial is left of {}.",
                listed(lost.iter().map(|(name, _)| name))
            ));
        }
        if let Some(name) = columns.set.take() {
            let in_use = trials
                .rows()
                .map(|row| sets[row.kind as usize])
                .unique()
                .collect_vec();
            let has_both = |(_, rows): &(String, Vec<Row>)| {
                !rows.iter().map(|row| sets[row.kind as usize]).all_equal()
            };
            match in_use[..] {
                [Some(one), Some(other)] if one.max(other) < MANY_SETS && (options.set.is_some() || trials.subjects.iter().any(has_both)) => {
                    let set = |number| if number == Some(one.min(other)) { Set::First } else { Set::Second };
                    trials.kinds.iter_mut().zip(&sets).for_each(|(kind, &number)| kind.set = Some(set(number)));
                    columns.set = Some(name);
                }
                _ if options.set.is_some() => return Err(Problem::NotTwoSets { name, values: self.sets.names }),
                [_] => {}
 _ => notes.push(format!("Column {} does not split each subject's rows in two, so it did not give the halves.", quoted(&name))),
            }
        }
        let reading = Reading {
            files: self.files.len(),
            subjects_are_files: self.files.len() > 1 && !options.pool,
            sheet,
            time_unit: time_unit(&columns.rt, &trials),
            columns,
            wide,
            rows_used: trials.rows().count(),
            left_out,
            splits: Vec::new(),
            notes,
        };
        Ok((trials, reading))
    }

    /// The trials, and the number of each kind's set.
    fn settle_doubts(&mut self, is_named_as_angle: bool) -> (Trials, Vec<Option<u8>>) {
        let raw = take(&mut self.kinds)
            .into_iter()
            .sorted_by_key(|(_, number)| *number)
            .map(|(kind, _)| kind)
            .collect_vec();
        let groups =
            |kind: &RawKind, mark: DecimalMark| self.files[kind.file].grouping[mark as usize];
        let settled = |kind: &RawKind, which: usize, value: f64| match kind.doubts[which] {
            Some(mark) if groups(kind, mark) => as_thousands(value),
            _ => value,
        };
        for rows in &mut self.rows {
            rows.retain_mut(|row| {
                let kind = &raw[row.kind as usize];
                row.time = settled(kind, 1, row.time);
                let is_kept = kind
                    .kept_if
                    .is_none_or(|(mark, if_grouping)| groups(kind, mark) == if_grouping);
                if !is_kept {
                    self.left_out[Reason::Filtered as usize].add(row.line);
                }
                is_kept
            });
        }
        let sets = raw.iter().map(|kind| kind.set).collect();
        let kind = |raw: RawKind| Kind {
            angle: settled(&raw, 0, f64::from_le_bytes(raw.angle_bytes)) + 0.0,
            set: None,
            condition: raw.condition,
            labels: raw.labels,
        };
        let subjects = self
            .subjects
            .names
            .iter()
            .cloned()
            .zip(take(&mut self.rows));
        let trials = Trials {
            subjects: subjects.filter(|(_, rows)| !rows.is_empty()).collect(),
            kinds: raw.into_iter().map(kind).collect(),
            factors: take(&mut self.factors),
            conditions: take(&mut self.conditions.names),
            is_named_as_angle,
        };
        (trials, sets)
    }

    fn located(&self, reason: String, dropped: Dropped) -> LeftOut {
        let Done {
            name, lines_before, ..
        } = &self.files[self
            .files
            .partition_point(|file| file.lines_before < dropped.first_line)
            .max(1)
            - 1];
        LeftOut {
            reason,
            rows: dropped.rows,
            first_line: (dropped.first_line - lines_before) as usize,
            first_file: (self.files.len() > 1).then(|| name.clone()),
        }
    }
}

/// People take from a tenth of a second to half a minute.
fn time_unit(heading: &str, trials: &Trials) -> Option<TimeUnit> {
    let (symbol, is_inferred) = match Moments::of_values(trials.rows().map(|row| row.time)).y {
        _ if has_word(heading, &["ms", "msec", "millisecond", "rtm"]) => ("ms", false),
        _ if has_word(heading, &["s", "sec", "second"]) => ("s", false),
        100.0..30_000.0 => ("ms", true),
        0.1..30.0 => ("s", true),
        _ => return None,
    };
    Some(TimeUnit {
        symbol,
        is_inferred,
    })
}
