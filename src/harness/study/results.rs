//! What a study came to.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::sweep::Made;
use super::{Rig, Seeds, Study};
use crate::applesoft::DrawCount;
use crate::harness::End;
use crate::harness::recording::{Coverage, Labels, Probes, RndStart, Spool, Table};

/// Every run of a study, and their recorded rows.
#[derive(Serialize)]
pub struct StudyResults {
    /// The runs in order: by program, then by replies, then by seed.
    pub runs: Vec<StudyRun>,
    /// How many of them failed.
    pub failed: usize,
    /// The random numbers of all of them. One that two runs had is a repeat.
    pub rnd: DrawCount,
    /// Further runs that were discarded, in the search for seeds that share no draws.
    pub discarded: u64,
    /// The processor's cycles, over all runs.
    pub cycles: u64,
    /// Whether they are those of xval's own ROM.
    pub built_in_rom: bool,
    /// A clause for each thing that was to be recorded and could not be.
    pub gaps: Vec<String>,
    /// The recorded rows. JSON has their `columns` and count of `rows`.
    #[serde(flatten, serialize_with = "outline")]
    pub table: Table,
}

/// One run of a study.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StudyRun {
    /// Its number, from 1.
    pub run: usize,
    /// The name of its program.
    pub program: String,
    /// The replies that it was given.
    pub replies: Vec<String>,
    /// Where `RND` started, unless that was left to the machine. JSON has `seed` or `power_on`.
    #[serde(flatten)]
    pub start: Option<RndStart>,
    /// How it ended. JSON has `end`, `message` and `line`.
    #[serde(flatten, serialize_with = "ending")]
    pub end: End,
    /// The rows that it recorded.
    pub rows: u64,
    /// The processor's cycles.
    pub cycles: u64,
    /// Its own random numbers.
    pub rnd: DrawCount,
    /// The keys that were typed for it, with a newline for each RETURN: its standard input, were it run alone.
    pub typed: String,
    /// The replies that it never asked for.
    pub unused_replies: usize,
    /// The start of what it printed.
    pub output: String,
    /// Whether it printed more.
    pub output_is_cut: bool,
}

impl StudyResults {
    pub(super) fn new(
        study: &Study,
        rig: &Rig,
        probes: &Probes,
        spool: Spool,
        made: Vec<Made>,
        rnd: DrawCount,
        discarded: u64,
    ) -> Self {
        let mut coverage = Coverage::of(probes);
        made.iter().for_each(|made| coverage.absorb(&made.coverage));
        let (runs, rows): (Vec<_>, Vec<_>) =
            made.into_iter().map(|made| (made.run, made.rows)).unzip();
        let (headings, labels) = labels(study, &runs);
        StudyResults {
            failed: runs.iter().filter(|run| !run.end.is_normal()).count(),
            rnd,
            discarded,
            cycles: runs.iter().map(|run| run.cycles).sum(),
            built_in_rom: rig.rom.is_built_in(),
            gaps: coverage.gaps(probes),
            table: Table::new(
                probes,
                spool,
                headings,
                labels.into_iter().zip(rows).collect(),
                Some,
            ),
            runs,
        }
    }
}

/// The headings, and each run's cells under them.
fn labels(study: &Study, runs: &[StudyRun]) -> (Labels, Vec<Labels>) {
    type Cell = Box<dyn Fn(&StudyRun) -> Option<String>>;
    let seed: Cell = Box::new(|run| match run.start? {
        RndStart::Seed(seed) => Some(seed.to_string()),
        RndStart::PowerOn(_) => None,
    });
    let power_on: Cell = Box::new(|run| match run.start? {
        RndStart::PowerOn(byte) => Some(byte.to_string()),
        RndStart::Seed(_) => None,
    });
    let mut columns: Vec<(String, Cell)> = Vec::new();
    if study.programs.len() > 1 {
        columns.push(("program".into(), Box::new(|run| Some(run.program.clone()))));
    }
    columns.push(("seed".into(), seed));
    if matches!(study.seeds, Seeds::Each(_)) && runs.iter().any(|run| power_on(run).is_some()) {
        columns.push(("power_on".into(), power_on));
    }
    for index in 0..study.replies.iter().map(Vec::len).max().unwrap_or(0) {
        columns.push((
            format!("reply{}", index + 1),
            Box::new(move |run| run.replies.get(index).cloned()),
        ));
    }
    let of_run = |run: &StudyRun| Labels {
        before: vec![run.run.to_string()],
        after: columns
            .iter()
            .map(|(_, cell)| cell(run).unwrap_or_default())
            .collect(),
    };
    let headings = Labels {
        before: vec!["run".into()],
        after: columns.iter().map(|(heading, _)| heading.clone()).collect(),
    };
    (headings, runs.iter().map(of_run).collect())
}

fn outline<S: Serializer>(table: &Table, serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    map.serialize_entry("columns", table.columns())?;
    map.serialize_entry("rows", &table.rows())?;
    map.end()
}

fn ending<S: Serializer>(end: &End, serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    map.serialize_entry("end", end.name())?;
    map.serialize_entry("message", &end.to_string())?;
    map.serialize_entry("line", &end.line())?;
    map.end()
}
