//! The audit of every run of a study.

use rayon::prelude::*;
use serde::Serialize;
use statrs::distribution::{Binomial, DiscreteCDF};

use super::{Audit, Error, Options, Parting, Printed, Standing, Unheard, spread, verdict};
use crate::Cancel;
use crate::applesoft::DrawCount;
use crate::harness::study::{Rig, Study, StudyResults, StudyRun};
use crate::harness::{self, Batch};
use crate::report::text::{count, counted};

/// The printed numbers that are kept, shared among the runs.
const MAX_PRINTED: usize = 100_000;
/// Runs with an unusual number count against a study if chance would give so many this seldom.
const SIGNIFICANCE: f64 = 0.01;

/// What the audits of a study's runs found. It is shown through [`Results`](crate::report::Results)
/// and [`Report::study_audit`](crate::report::Report::study_audit).
#[derive(Clone, Debug, Serialize)]
pub struct StudyAudit {
    /// The worst standing of any run.
    pub twin: Standing,
    /// [`Audit::compared`], over all runs.
    pub compared: u64,
    /// [`Audit::differing`], over all runs.
    pub differing: u64,
    /// The last numbers that each run printed, up to 100,000 in all.
    pub printed: Vec<PrintedInRun>,
    /// The random numbers of the whole study. One that two runs had is a repeat.
    pub rnd: DrawCount,
    /// Whether the twin agrees in every run, and nothing was found against their output.
    pub sound: bool,
    /// One sentence on what can be trusted.
    pub verdict: String,
    /// Each run in brief.
    pub runs: Vec<RunAudit>,
    /// The number of the run that fared worst.
    pub worst_run: usize,
    /// Its whole audit.
    #[serde(skip)]
    pub worst: Audit,
}

/// A number that one of a study's runs printed.
#[derive(Clone, Debug, Serialize)]
pub struct PrintedInRun {
    /// The run's number.
    pub run: usize,
    /// The number.
    #[serde(flatten)]
    pub number: Printed,
}

/// The audit of one run, in brief. Most fields are as in [`Audit`].
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct RunAudit {
    /// Its number in the study.
    pub run: usize,
    pub program: String,
    pub twin: Standing,
    pub compared: u64,
    pub differing: u64,
    pub parting: Option<Parting>,
    pub least_digits: Option<u8>,
    /// Whether one of its numbers is unusual for a sound generator, if it was rerun.
    pub unusual: Option<bool>,
    /// Whether anything else was found against its output.
    pub doubted: bool,
    pub verdict: String,
}

impl RunAudit {
    fn new(run: &StudyRun, audit: &Audit) -> Self {
        let is_unusual = audit.unusual().next().is_some();
        Self {
            run: run.run,
            program: run.program.clone(),
            twin: audit.twin,
            compared: audit.compared,
            differing: audit.differing,
            parting: audit.parting.clone(),
            least_digits: audit.numbers.least_digits,
            unusual: (audit.rnd.reruns > 0).then_some(is_unusual),
            doubted: audit.doubts().len() > usize::from(is_unusual),
            verdict: audit.verdict.clone(),
        }
    }
}

impl StudyAudit {
    /// Audits each of the runs that `study` has made, on rayon's current threads. `progress` is called after each.
    ///
    /// `reruns` is as in [`Options`], but 39 by default.
    pub fn new(
        (study, results): (&Study, &StudyResults),
        rig: &Rig,
        reruns: Option<usize>,
        cancel: &Cancel,
        progress: impl Fn() + Sync,
    ) -> Result<Self, Error> {
        let booted = rig.boot(&study.equipment)?;
        let reruns = reruns
            .unwrap_or(spread::FEWEST_RERUNS as usize)
            .min(Options::MAX_RERUNS);
        let options = Options {
            max_cycles: study.max_cycles,
            reruns: Some(reruns),
            ..Options::default()
        };
        let runs_of_each = results.runs.len() / study.programs.len();
        let audit = |run: &StudyRun| {
            let (mut machine, listing) = (
                booted.clone(),
                &study.programs[(run.run - 1) / runs_of_each],
            );
            harness::load(&mut machine, &listing.program)?;
            harness::start(&mut machine)?;
            run.start.iter().for_each(|start| start.apply(&mut machine));
            options.run_on(
                &mut machine,
                &listing.program,
                &mut Unheard(Batch::new(&*run.typed)),
                cancel,
            )
        };
        let in_brief = |run: &StudyRun| {
            let audit = audit(run)?;
            let last = audit
                .printed
                .len()
                .saturating_sub(MAX_PRINTED / results.runs.len());
            let numbers = audit.printed[last..].iter().cloned();
            let printed = Vec::from_iter(numbers.map(|number| PrintedInRun {
                run: run.run,
                number,
            }));
            progress();
            Ok((RunAudit::new(run, &audit), printed))
        };
        let (runs, printed): (Vec<_>, Vec<_>) = results
            .runs
            .par_iter()
            .map(in_brief)
            .collect::<Result<_, Error>>()?;
        let badness = |run: &&RunAudit| {
            (
                run.twin,
                run.doubted,
                run.unusual,
                run.least_digits.map(std::cmp::Reverse),
            )
        };
        let worst = runs
            .iter()
            .rev()
            .max_by_key(badness)
            .expect("a study has a run");
        let doubts = doubts(&runs, reruns, shared_draws(study, results));
        Ok(Self {
            twin: worst.twin,
            compared: runs.iter().map(|run| run.compared).sum(),
            differing: runs.iter().map(|run| run.differing).sum(),
            printed: printed.concat(),
            rnd: results.rnd,
            sound: doubts.is_empty(),
            verdict: sentence(&runs, &doubts),
            worst_run: worst.run,
            // Every run's audit would be too much to keep.
            worst: audit(&results.runs[worst.run - 1])?,
            runs,
        })
    }
}

/// The repeats among runs that differ only in their seeds. Giving other programs or replies the same seeds is no fault.
fn shared_draws(study: &Study, results: &StudyResults) -> DrawCount {
    let conditions = results.runs.chunks(study.seeds.count() as usize);
    let sums = conditions.map(|runs| runs.iter().map(|run| run.rnd.draws).sum::<u64>());
    let draws = sums.max().unwrap_or(0);
    // Those runs can't have had more different numbers than the whole study had.
    let different = results.rnd.draws - results.rnd.repeated;
    DrawCount {
        draws,
        repeated: draws.saturating_sub(different),
        exact: results.rnd.exact && draws == results.rnd.draws,
        ..results.rnd
    }
}

/// A clause for each reason not to trust the study.
fn doubts(runs: &[RunAudit], reruns: usize, rnd: DrawCount) -> Vec<String> {
    let how_many = |test: fn(&RunAudit) -> bool| runs.iter().filter(|run| test(run)).count() as u64;
    let (rerun, unusual) = (
        how_many(|run| run.unusual.is_some()),
        how_many(|run| run.unusual == Some(true)),
    );
    let by_chance = Binomial::new(1.0 / (reruns + 1) as f64, rerun).expect("it is a probability");
    let is_beyond_chance =
        unusual > 0 && by_chance.sf(unusual - 1) <= SIGNIFICANCE.max(by_chance.p() * 1.001);
    let counts = [
        (
            how_many(|run| run.twin == Standing::Disagrees),
            "the twin and the machine disagree",
        ),
        (
            how_many(|run| run.twin == Standing::Outside),
            "the program leaves what the twin can follow",
        ),
        (how_many(|run| run.doubted), "the output is in doubt"),
        (
            unusual * u64::from(is_beyond_chance),
            "a number lies outside the spread that a sound generator gives",
        ),
    ];
    let of_all = counted(runs.len() as u64, "run");
    let clauses = counts.into_iter().filter(|&(runs, _)| runs > 0);
    let mut doubts = Vec::from_iter(
        clauses.map(|(runs, words)| format!("{words} in {} of {of_all}", count(runs))),
    );
    doubts.extend(
        verdict::has_many_repeats(&rnd)
            .then(|| format!("with one program and one list of replies, {rnd}")),
    );
    doubts
}

fn sentence(runs: &[RunAudit], doubts: &[String]) -> String {
    if !doubts.is_empty() {
        return format!("Don't trust the study as it stands: {}.", doubts.join("; "));
    }
    let digits = verdict::agreement_in_digits(runs.iter().filter_map(|run| run.least_digits).min());
    let chance = match runs.iter().any(|run| run.unusual == Some(true)) {
        true => ", and no more runs have an unusual number than chance would give",
        false => "",
    };
    format!(
        "Nothing was found against the study: the twin agrees in every run, and {digits}{chance}."
    )
}
