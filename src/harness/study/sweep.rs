//! Anyone's study: every program, with every list of replies, from every seed.

use std::sync::Mutex;

use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::fresh::SeedSearch;
use super::results::{StudyResults, StudyRun};
use super::run::Run;
use super::{Listing, Rig, StudyError, locked};
use crate::Cancel;
use crate::applesoft::{Draws, typed};
use crate::harness::recording::{Coverage, Probes, RndStart, Rows, Spool};
use crate::harness::{Equipment, Reaction, load, start};
use crate::machine::Machine;
use crate::report::text::{count, printable};

/// The most output that is kept of one run, and of all of them together.
const MAX_OUTPUT: usize = 64 << 10;
const MAX_TOTAL_OUTPUT: usize = 16 << 20;

/// Which runs to make, and what to record of them.
///
/// ```
/// use xval::Cancel;
/// use xval::applesoft::Program;
/// use xval::harness::recording::Spool;
/// use xval::harness::study::{Listing, Rig, Seeds, Study};
/// use xval::report::Results;
///
/// let program = Program::read(b"10 INPUT N: X = N * N")?;
/// let study = Study {
///     programs: vec![Listing { name: "square.bas".into(), program }],
///     replies: vec![vec!["3".into()], vec!["4".into()]],
///     seeds: Seeds::Fresh(1),
///     record: vec!["end: X".into()],
///     ..Study::default()
/// };
/// let results = study.run(&Rig::default(), Spool::default(), &Cancel::default(), || ())?;
/// assert_eq!(results.to_csv(), "run,line,hit,X,seed,reply1\n1,end,1,9,1,3\n2,end,1,16,2,4\n");
/// # Ok::<(), anyhow::Error>(())
/// ```
#[derive(Clone)]
pub struct Study {
    /// The programs.
    pub programs: Vec<Listing<String>>,
    /// Lists of replies, each for one run. A reply goes to one INPUT or GET.
    pub replies: Vec<Vec<String>>,
    /// Where `RND` starts.
    pub seeds: Seeds,
    /// What to record, as [`Probes::parse`] reads it.
    pub record: Vec<String>,
    /// The disks or files, and the cards. Each run writes to copies of its own.
    pub equipment: Equipment,
    /// What the disks are called, for the record.
    pub disk_names: Vec<String>,
    /// The same for the folder of files.
    pub folder_name: Option<String>,
    /// A run fails after this many cycles.
    pub max_cycles: u64,
}

/// The runs that each program makes with each list of replies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Seeds {
    /// One, with `RND` as the machine's start left it.
    None,
    /// One from each of these.
    Each(Vec<RndStart>),
    /// So many, from seeds that are chosen so that no random number comes twice in the whole study.
    Fresh(u64),
}

impl Default for Study {
    fn default() -> Self {
        Study {
            programs: Vec::new(),
            replies: vec![Vec::new()],
            seeds: Seeds::None,
            record: Vec::new(),
            equipment: Equipment::default(),
            disk_names: Vec::new(),
            folder_name: None,
            max_cycles: 100_000_000_000,
        }
    }
}

/// A run that has been made, with what the study has yet to add up.
pub(super) struct Made {
    pub run: StudyRun,
    pub rows: Rows,
    pub coverage: Coverage,
}

impl Study {
    /// The most runs in a study.
    pub const MAX_RUNS: u64 = 100_000;

    /// The runs in all.
    pub fn total_runs(&self) -> u64 {
        let conditions = (self.programs.len() as u64).saturating_mul(self.replies.len() as u64);
        conditions.saturating_mul(self.seeds.count())
    }

    /// Makes every run, on rayon's current threads. `progress` is called after each.
    ///
    /// A run that fails is among the results, and is no error.
    pub fn run(
        &self,
        rig: &Rig,
        spool: Spool,
        cancel: &Cancel,
        progress: impl Fn() + Sync,
    ) -> Result<StudyResults, StudyError> {
        let probes = self.check()?;
        let booted = rig.boot(&self.equipment)?;
        let launched = self.programs.iter().map(|listing| {
            let mut machine = booted.clone();
            load(&mut machine, &listing.program)?;
            start(&mut machine).map(|()| machine)
        });
        let sweep = Sweep {
            study: self,
            launched: launched.try_collect()?,
            probes: &probes,
            spool: &spool,
            cancel,
            draws: Mutex::default(),
            progress: &progress,
        };
        let (made, remade) = match &self.seeds {
            Seeds::None => (sweep.make_all(&[None])?, 0),
            Seeds::Each(starts) => (
                sweep.make_all(&starts.iter().copied().map(Some).collect_vec())?,
                0,
            ),
            Seeds::Fresh(_) => SeedSearch::new(&sweep).make_all()?,
        };
        let rnd = locked(&sweep.draws).count();
        Ok(StudyResults::new(
            self, rig, &probes, spool, made, rnd, remade,
        ))
    }

    fn check(&self) -> Result<Probes, StudyError> {
        let refuse = |reason: String| Err(StudyError::Options(reason));
        match self.total_runs() {
            0 => {
                return refuse(
                    "a study needs at least one program, list of replies and seed".into(),
                );
            }
            1..=Self::MAX_RUNS => {}
            runs => {
                return refuse(format!(
                    "a study may have {} runs, not {}",
                    count(Self::MAX_RUNS),
                    count(runs)
                ));
            }
        }
        match self.equipment.disks.len() {
            disks @ 3.. => return refuse(format!("the machine has two drives, not {disks}")),
            1.. if self.equipment.files.is_some() => {
                return refuse("a study may have disks or files, but not both".into());
            }
            _ => {}
        }
        for reply in self.replies.iter().flatten() {
            let is_foreign = |&key: &char| typed(key).is_none_or(|code| b"\r\n".contains(&code));
            if let Some(key) = reply.chars().find(is_foreign) {
                let reply = printable(reply);
                return refuse(format!(
                    "the reply \"{reply}\" has {key:?}, which can't be typed within a line on a II+"
                ));
            }
        }
        let probes = Probes::parse(&self.record)?;
        probes.check(self.programs.iter().map(|listing| &listing.program))?;
        Ok(probes)
    }
}

impl Seeds {
    /// How many runs that makes.
    pub fn count(&self) -> u64 {
        match self {
            Seeds::None => 1,
            Seeds::Each(starts) => starts.len() as u64,
            Seeds::Fresh(count) => *count,
        }
    }
}

/// A study under way.
pub(super) struct Sweep<'a> {
    pub study: &'a Study,
    /// For each program, a machine on which it is about to run.
    launched: Vec<Machine>,
    probes: &'a Probes,
    spool: &'a Spool,
    cancel: &'a Cancel,
    draws: Mutex<Draws>,
    progress: &'a (dyn Fn() + Sync),
}

impl Sweep<'_> {
    fn make_all(&self, starts: &[Option<RndStart>]) -> Result<Vec<Made>, StudyError> {
        let conditions = self.study.programs.len() * self.study.replies.len();
        let starts = iproduct!(0..conditions, starts)
            .map(|(_, &start)| start)
            .collect_vec();
        let make = |(index, &start)| {
            let (made, draws) = self.make(index, start)?;
            self.keep(&draws);
            Ok(made)
        };
        starts
            .par_iter()
            .enumerate()
            .with_max_len(1)
            .map(make)
            .collect()
    }

    /// Which pair of a program and its replies the run with this index has.
    pub fn condition(&self, index: usize) -> usize {
        index / self.study.seeds.count() as usize
    }

    /// Makes the run with this index, on a machine of its own.
    pub fn make(&self, index: usize, start: Option<RndStart>) -> Result<(Made, Draws), StudyError> {
        self.cancel.check()?;
        let (study, condition) = (self.study, self.condition(index));
        let program = condition / study.replies.len();
        let run = Run {
            replies: &study.replies[condition % study.replies.len()],
            start,
            probes: self.probes,
            max_cycles: study.max_cycles,
            max_cycles_a_row: u64::MAX,
            max_output: MAX_OUTPUT.min(MAX_TOTAL_OUTPUT / study.total_runs() as usize),
            cancel: self.cancel,
        };
        let mut writer = self.spool.writer();
        let outcome = run.play(&mut self.launched[program].clone(), |row, _| {
            writer.push(row).map(|()| Reaction::Proceed)
        })?;
        self.cancel.check()?;
        let rows = writer.finish()?;
        let run = StudyRun {
            run: index + 1,
            program: study.programs[program].name.clone(),
            replies: run.replies.to_vec(),
            start,
            end: outcome.end,
            rows: rows.count,
            cycles: outcome.cycles,
            rnd: outcome.draws.count(),
            typed: outcome.typed,
            unused_replies: outcome.unused_replies,
            output: outcome.output,
            output_is_cut: outcome.is_output_cut,
        };
        let coverage = outcome.coverage;
        Ok((
            Made {
                run,
                rows,
                coverage,
            },
            outcome.draws,
        ))
    }

    /// Counts a run that has been made as part of the study.
    pub fn keep(&self, draws: &Draws) {
        locked(&self.draws).absorb(draws);
        (self.progress)();
    }
}
