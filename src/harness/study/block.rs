//! A run of a bundled study's listing, which must report so many results and then end.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;

use super::rig::BOOT_CYCLES;
use super::run::{Outcome, Run};
use super::{Listing, Rig, StudyError};
use crate::Cancel;
use crate::applesoft::{DrawCount, Draws, Real, address};
use crate::harness::recording::{Probes, RndStart, Row, Rows, Spool, Value};
use crate::harness::{Cause, End, Equipment, Reaction, await_prompt, load};
use crate::machine::Machine;
use crate::machine::video::Picture;

/// A listing calls this address when a record's variables are ready.
const REPORT: u16 = 768;

/// What a study's listing reports, as `N` variables at a time.
pub(super) struct Layout<const N: usize> {
    /// What one report describes, such as a subject.
    pub record: &'static str,
    /// Each variable's name in BASIC and its meaning.
    pub quantities: [(&'static str, &'static str); N],
}

/// What to run, and what to expect of it.
pub(super) struct Block<'a, T> {
    /// Counted from 1 over the whole study.
    pub number: usize,
    pub listing: &'a Listing,
    /// The replies in words, for messages.
    pub conditions: String,
    pub replies: Vec<String>,
    pub records: u64,
    pub max_cycles_a_record: u64,
    /// The same conditions, as the study's twin is told them.
    pub twin_input: T,
}

/// What a block left behind.
pub(super) struct Played<const N: usize> {
    pub records: Vec<[Real; N]>,
    /// The same records in the spool, if there is one.
    pub rows: Option<Rows>,
    pub cycles: u64,
    pub screen: Vec<String>,
    pub picture: Picture,
}

/// Plays the blocks of one study.
pub(super) struct Player<'a, const N: usize> {
    pub rig: &'a Rig,
    pub layout: &'a Layout<N>,
    /// From [`Layout::probes`].
    pub probes: &'a Probes,
    pub spool: Option<&'a Spool>,
    pub cancel: &'a Cancel,
    /// Sees the machine after each record.
    pub watch: &'a (dyn Fn(&Machine) + Sync),
}

impl<const N: usize> Layout<N> {
    /// Those that record its variables, and then these other things.
    pub fn probes(&self, others: &[&str]) -> Probes {
        let names = self.quantities.iter().map(|(name, _)| name).chain(others);
        let text = format!("CALL {REPORT}: {}", names.format(", "));
        Probes::parse([text]).expect("a layout names variables")
    }

    fn record_of(&self, row: &Row) -> Result<[Real; N], String> {
        let mut record = [Real::ZERO; N];
        for ((place, value), (name, meaning)) in
            record.iter_mut().zip(&row.values).zip(self.quantities)
        {
            let &Value::Number(number) = value else {
                return Err(format!(
                    "it reaches CALL {REPORT} without setting {name}, the {meaning}"
                ));
            };
            *place = number;
        }
        Ok(record)
    }
}

impl<const N: usize> Player<'_, N> {
    /// Gives each block a freshly booted machine, on rayon's current threads. `keep` takes what is wanted of each.
    pub fn apart<T: Sync, K: Send>(
        &self,
        blocks: &[Block<T>],
        keep: impl Fn(&Block<T>, Played<N>) -> K + Sync,
    ) -> Result<(Vec<K>, DrawCount), StudyError> {
        let (booted, draws) = (self.rig.boot(&Equipment::default())?, Mutex::default());
        // Only blocks after a failure are skipped, so the same one is reported for any number of threads.
        let first_failure = AtomicUsize::new(usize::MAX);
        let outcomes: Vec<_> = blocks
            .par_iter()
            .with_max_len(1)
            .filter(|block| block.number < first_failure.load(Relaxed))
            .map(|block| {
                let played = self.play(block, &mut booted.clone(), &draws);
                if played.is_err() {
                    first_failure.fetch_min(block.number, Relaxed);
                }
                Ok(keep(block, played?))
            })
            .collect();
        let kept = outcomes.into_iter().collect::<Result<_, StudyError>>()?;
        Ok((kept, super::locked(&draws).count()))
    }

    /// Runs the blocks one after another on one machine, so that they share a stream of `RND`.
    pub fn in_turn<T, K>(
        &self,
        start: RndStart,
        blocks: &[Block<T>],
        keep: impl Fn(&Block<T>, Played<N>) -> K,
    ) -> Result<(Vec<K>, DrawCount), StudyError> {
        let (mut machine, draws) = (self.rig.boot(&Equipment::default())?, Mutex::default());
        start.apply(&mut machine);
        let play = |block: &Block<T>| {
            let played = self.play(block, &mut machine, &draws)?;
            await_prompt(&mut machine, BOOT_CYCLES)?;
            Ok(keep(block, played))
        };
        let kept = blocks.iter().map(play).collect::<Result<_, StudyError>>()?;
        Ok((kept, super::locked(&draws).count()))
    }

    fn play<T>(
        &self,
        block: &Block<T>,
        machine: &mut Machine,
        draws: &Mutex<Draws>,
    ) -> Result<Played<N>, StudyError> {
        self.cancel.check()?;
        load(machine, &block.listing.program)?;
        machine.type_keys("RUN\n");
        let run = Run {
            replies: &block.replies,
            start: None,
            probes: self.probes,
            max_cycles: u64::MAX,
            max_cycles_a_row: block.max_cycles_a_record,
            max_output: 0,
            cancel: self.cancel,
        };
        let (mut records, mut writer) = (Vec::new(), self.spool.map(Spool::writer));
        let outcome = run.play(machine, |row, machine| {
            let (record, expected) = (self.layout.record, block.records);
            let record = match row.hit > expected {
                true => Err(format!(
                    "it reports more than the {expected} {record}(s) asked for"
                )),
                false => self.layout.record_of(row),
            };
            match record {
                Ok(record) => records.push(record),
                Err(fault) => return Ok(Reaction::End(Cause::Refused(fault))),
            }
            writer.iter_mut().try_for_each(|writer| writer.push(row))?;
            (self.watch)(machine);
            Ok(Reaction::Proceed)
        })?;
        self.cancel.check()?;
        if let Some(cause) = self.fault(block, &outcome, records.len() as u64, machine) {
            return Err(StudyError::Program {
                listing: block.listing.name.to_owned(),
                block: block.number,
                conditions: block.conditions.clone(),
                cause,
            });
        }
        super::locked(draws).absorb(&outcome.draws);
        Ok(Played {
            records,
            rows: writer.map(|writer| writer.finish()).transpose()?,
            cycles: outcome.cycles,
            screen: machine.screen_text(),
            picture: Picture::new(machine.memory(), machine.video_switches(), false),
        })
    }

    fn fault<T>(
        &self,
        block: &Block<T>,
        outcome: &Outcome,
        reported: u64,
        machine: &Machine,
    ) -> Option<String> {
        let (record, expected, end) = (self.layout.record, block.records, &outcome.end);
        let last_words = last_words(machine);
        Some(match end {
            _ if end.is_normal() && reported == expected => return None,
            _ if end.is_normal() => format!(
                "it ended after reporting {reported} of {expected} {record}(s) with CALL {REPORT}; its last words were \"{last_words}\""
            ),
            End::Early {
                cause: Cause::CycleLimit,
                ..
            } => format!(
                "it seems never to return: {end} ({} million cycles with no new {record} and no end)",
                block.max_cycles_a_record / 1_000_000,
            ),
            End::Early {
                cause: Cause::OutOfInput,
                ..
            } => format!("{end}, at \"{last_words}\""),
            _ => end.to_string(),
        })
    }
}

/// The last row with text at or above the cursor.
fn last_words(machine: &Machine) -> String {
    let rows = machine
        .screen_text()
        .into_iter()
        .take(usize::from(machine.peek(address::CURSOR_ROW)) + 1);
    rows.rev().find(|row| !row.is_empty()).unwrap_or_default()
}
