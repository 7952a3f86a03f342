//! A study file's runs, as text and as a page.

use itertools::Itertools;
use serde_json::json;

use super::replay::real_time;
use crate::harness::study::{Study, StudyResults, StudyRun};
use crate::machine::Rom;
use crate::report::block::Block::{self, Code, Finding, Folded, Heading, Text};
use crate::report::block::{Table, plain};
use crate::report::text::{count, counted};
use crate::report::{Csv, Fingerprint, Provenance, Report, Results};

/// The runs that a terminal lists, and those that a sentence names.
const LISTED: usize = 20;
const NAMED: usize = 10;
/// The runs whose output a page shows.
const SHOWN: usize = 200;

impl StudyRun {
    /// Its number and its conditions.
    pub fn title(&self) -> String {
        let replies =
            (!self.replies.is_empty()).then(|| format!("replies {}", self.replies.join(", ")));
        let start = self.start.map(|start| start.to_string());
        let conditions = [self.program.clone()]
            .into_iter()
            .chain(replies)
            .chain(start);
        format!("run {} ({})", self.run, conditions.format("; "))
    }
}

impl StudyResults {
    /// A message that names each run that failed, with its cause, if any did.
    pub fn failures(&self) -> Option<String> {
        let failure = |run: &StudyRun| {
            let kept = (run.rows > 0)
                .then(|| format!(" (after {}, kept in the table)", counted(run.rows, "row")));
            format!("{}: {}{}", run.title(), run.end, kept.unwrap_or_default())
        };
        let failed = self.runs.iter().filter(|run| !run.end.is_normal());
        let failures = failed.map(failure).join("\n");
        let runs = counted(self.runs.len() as u64, "run");
        (self.failed > 0).then(|| {
            format!(
                "{} of {runs} failed:\n{failures}",
                count(self.failed as u64)
            )
        })
    }

    /// A clause for each thing that bears on the table and that it doesn't show.
    pub fn warnings(&self) -> Vec<String> {
        let runs_that = |holds: fn(&StudyRun) -> bool| {
            let numbers = self
                .runs
                .iter()
                .filter(|run| holds(run))
                .map(|run| run.run)
                .collect_vec();
            let more = (numbers.len() > NAMED)
                .then(|| format!(" and {} more", count((numbers.len() - NAMED) as u64)));
            let noun = if numbers.len() == 1 { "run" } else { "runs" };
            let named = numbers.iter().take(NAMED).format(", ");
            (!numbers.is_empty()).then(|| format!("{noun} {named}{}", more.unwrap_or_default()))
        };
        let within = runs_that(|run| run.rnd.repeated > 0);
        let repeats = (!self.rnd.is_fresh()).then(|| match within {
            _ if self.runs.len() == 1 => self.rnd.to_string(),
            Some(runs) => format!(
                "{} over the whole study, and numbers came twice within {runs}",
                self.rnd
            ),
            None => format!("{}, since different runs had the same numbers", self.rnd),
        });
        let reseeded = runs_that(|run| run.start.is_some() && run.rnd.seedings > 0).map(|runs| {
            format!("the program seeded RND itself in {runs}, which overrides the study's seed from then on")
        });
        let unused = runs_that(|run| run.unused_replies > 0 && run.end.is_normal())
            .map(|runs| format!("the program did not ask for all its replies in {runs}"));
        [repeats, reseeded, unused]
            .into_iter()
            .flatten()
            .chain(self.gaps.clone())
            .collect()
    }

    fn summary(&self) -> String {
        let runs = counted(self.runs.len() as u64, "run");
        let outcome = match self.failed {
            0 => format!("Made {runs}, and none failed."),
            failed => format!("Made {runs}, of which {} FAILED.", count(failed as u64)),
        };
        let columns = self.table.columns().len() as u64;
        let table = format!(
            "Recorded {} of {}.",
            counted(self.table.rows(), "row"),
            counted(columns, "column")
        );
        let fresh = (self.rnd.draws > 0 && self.rnd.is_fresh()).then(|| {
            format!(
                "No random number came twice in {}.",
                counted(self.rnd.draws, "draw")
            )
        });
        let discarded = (self.discarded > 0).then(|| {
            format!(
                "To find the seeds, {} had to be made again from another.",
                counted(self.discarded, "run")
            )
        });
        let time = real_time(self.cycles, self.built_in_rom);
        [outcome, table]
            .into_iter()
            .chain(fresh)
            .chain(discarded)
            .chain([time])
            .join("\n")
    }

    fn listed(&self, most: usize) -> Block {
        let has_programs = !self.runs.iter().map(|run| &run.program).all_equal();
        let is_shown = |&(column, _): &(usize, _)| column != 1 || has_programs;
        let row = |run: &StudyRun| {
            let cells = [
                run.run.to_string(),
                run.program.clone(),
                run.replies.join(", "),
                run.start.map(|start| start.to_string()).unwrap_or_default(),
                run.end.name().to_owned(),
                count(run.rows),
                count(run.rnd.draws),
                count(run.rnd.repeated),
            ];
            cells
                .into_iter()
                .enumerate()
                .filter(is_shown)
                .map(|(_, cell)| cell)
        };
        let mut header = vec![
            "Run", "Program", "Replies", "RND", "End", "Rows", "Draws", "Repeats",
        ];
        header.retain(|&name| name != "Program" || has_programs);
        let rest = self.runs.len().saturating_sub(most) as u64;
        Block::Table(Table {
            note: (rest > 0)
                .then(|| format!("The JSON also has the other {}.", counted(rest, "run"))),
            ..Table::new(
                "The runs",
                header.len() - 3,
                &header,
                self.runs.iter().take(most).map(row),
            )
        })
    }
}

impl Results for StudyResults {
    fn text(&self) -> String {
        plain([self.listed(LISTED), Text(self.summary())])
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        self.table.write_csv(csv)
    }
}

impl Provenance {
    /// The record of a study on this ROM, with the text of each of its listings.
    pub fn study(command: impl Into<String>, study: &Study, rom: &Rom) -> Self {
        let listings = study.programs.iter();
        Provenance {
            listings: listings
                .map(|listing| Fingerprint::with_text(&listing.name, listing.program.to_string()))
                .collect(),
            ..Provenance::new(command, None, json!(study.to_toml())).on_machine(rom, &[])
        }
    }
}

impl Report {
    /// The report of a study's runs.
    pub fn study(results: &StudyResults, study: &Study, provenance: Provenance) -> Report {
        let mut blocks = vec![Finding(results.summary())];
        blocks.extend(results.failures().map(Code));
        blocks.extend(
            results
                .warnings()
                .iter()
                .map(|warning| Text(format!("Note: {warning}."))),
        );
        blocks.extend([
            results.listed(usize::MAX),
            Heading("What the program printed".into()),
        ]);
        blocks.extend(results.runs.iter().take(SHOWN).map(|run| {
            let cut = run
                .output_is_cut
                .then(|| Text("The rest was not kept.".into()));
            let output = [Code(run.output.clone())].into_iter().chain(cut);
            Folded(format!("The output of {}", run.title()), output.collect())
        }));
        if results.runs.len() > SHOWN {
            blocks.push(Text(format!("Only the first {SHOWN} runs are shown.")));
        }
        blocks.extend([
            Heading("The study, as a file".into()),
            Code(study.to_toml().to_string()),
        ]);
        let programs = study
            .programs
            .iter()
            .map(|listing| &listing.name)
            .join(" and ");
        Report {
            title: format!("A study of {programs}, on an emulated Apple II+"),
            blocks,
            provenance,
        }
    }
}
