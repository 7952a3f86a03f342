//! An audit: its three steps, its verdict, and the listing with its findings.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::json;

use crate::applesoft::Program;
use crate::audit::{
    Audit, Fork, ForkKind, Loss, LossKind, Options, Printed, Spread, Standing, StudyAudit,
};
use crate::machine::Rom;
use crate::report::block::Block::{self, Finding, Heading, Marked, Text};
use crate::report::block::{MarkedRow, Table, plain};
use crate::report::text::{count, counted, significant};
use crate::report::{Csv, Fingerprint, Provenance, Report, Results};

/// How much a terminal is shown, and a page.
#[derive(Clone, Copy)]
struct Extent {
    output_rows: usize,
    table_rows: usize,
}

const BRIEF: Extent = Extent {
    output_rows: 40,
    table_rows: 8,
};
const FULL: Extent = Extent {
    output_rows: usize::MAX,
    table_rows: 200,
};

const CAUTION: &str =
    "f64 keeps about 16 digits to Applesoft's 9, so it is a better estimate. It is not the truth.";

impl Results for Audit {
    fn text(&self) -> String {
        plain(
            steps(self, BRIEF)
                .into_iter()
                .chain([Finding(self.verdict.clone())]),
        )
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        csv.write_record(COLUMNS)?;
        self.printed
            .iter()
            .try_for_each(|number| csv.serialize(fields(number)))
    }
}

impl Results for StudyAudit {
    fn text(&self) -> String {
        plain(
            runs(self, BRIEF)
                .into_iter()
                .chain([Finding(self.verdict.clone())]),
        )
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        csv.write_record(["run"].into_iter().chain(COLUMNS))?;
        let mut printed = self.printed.iter();
        printed.try_for_each(|printed| csv.serialize((printed.run, fields(&printed.number))))
    }
}

/// Every run in brief, and the worst in full.
fn runs(audit: &StudyAudit, extent: Extent) -> Vec<Block> {
    let rows = audit.runs.iter().map(|run| {
        let standing = match run.twin {
            Standing::Agrees => "agrees",
            Standing::Outside => "outside",
            Standing::Disagrees => "disagrees",
        };
        let output = match (run.twin, run.doubted, run.unusual) {
            (Standing::Agrees, false, Some(true)) => "unusual",
            (Standing::Agrees, false, _) => "sound",
            _ => "in doubt",
        };
        let digits = run
            .least_digits
            .map_or("none printed".into(), |digits| digits.to_string());
        [
            run.run.to_string(),
            run.program.clone(),
            standing.into(),
            output.into(),
            count(run.compared),
            digits,
        ]
    });
    let header = [
        "Run",
        "Program",
        "Twin",
        "Output",
        "Compared",
        "Fewest digits",
    ];
    let mut blocks = Vec::from_iter(table("The study's runs", 4, &header, rows, extent));
    blocks.extend(
        (audit.rnd.draws > 0).then(|| Text(format!("Over the whole study, {}.", audit.rnd))),
    );
    blocks.push(Text(format!(
        "No run fared worse than run {}, whose audit follows.",
        audit.worst_run
    )));
    blocks.extend(steps(&audit.worst, extent));
    blocks
}

const COLUMNS: [&str; 8] = [
    "line",
    "text",
    "f64",
    "digits",
    "mean",
    "sd",
    "percentile",
    "unusual",
];

fn fields(number: &Printed) -> impl serde::Serialize {
    let of = |part: fn(Spread) -> f64| number.spread.map(part);
    let unusual = number.spread.map(|spread| spread.unusual);
    let spread = (
        of(|spread| spread.mean),
        of(|spread| spread.sd),
        of(|spread| spread.percentile),
        unusual,
    );
    (number.line, &number.text, number.f64, number.digits, spread)
}

impl Report {
    /// The report of an audit of the program of this name.
    pub fn audit(audit: &Audit, name: &str, provenance: Provenance) -> Report {
        Report::audited(name, &audit.verdict, steps(audit, FULL), audit, provenance)
    }

    /// The same for a study.
    pub fn study_audit(audit: &StudyAudit, name: &str, provenance: Provenance) -> Report {
        Report::audited(
            name,
            &audit.verdict,
            runs(audit, FULL),
            &audit.worst,
            provenance,
        )
    }

    fn audited(
        name: &str,
        verdict: &str,
        mut blocks: Vec<Block>,
        listed: &Audit,
        provenance: Provenance,
    ) -> Report {
        blocks.insert(0, Finding(verdict.into()));
        blocks.extend([Heading("The listing".into()), listing(listed)]);
        Report {
            title: format!("An audit of {name}"),
            blocks,
            provenance,
        }
    }
}

impl Provenance {
    /// The record of an audit of the program of this name. Its replies are in the audit's output.
    pub fn audit(
        command: impl Into<String>,
        options: &Options,
        rom: &Rom,
        name: &str,
        program: &Program,
    ) -> Self {
        let max_cycles = Some(options.max_cycles).filter(|&cycles| cycles < u64::MAX);
        let design = json!({ "max_cycles": max_cycles, "reruns": options.reruns });
        Provenance {
            listings: vec![Fingerprint::new(name, program.to_string().as_bytes())],
            ..Provenance::new(command, None, design).on_machine(rom, &[])
        }
    }
}

fn steps(audit: &Audit, extent: Extent) -> Vec<Block> {
    let mut blocks = vec![Heading("1. Agreement".into()), Text(agreement(audit))];
    if audit.analysed > 0 {
        blocks.push(Heading("2. Arithmetic".into()));
        blocks.extend(arithmetic(audit, extent));
        blocks.push(Heading("3. Randomness".into()));
        blocks.extend(randomness(audit, extent));
    }
    blocks
}

fn agreement(audit: &Audit) -> String {
    let statements = counted(audit.statements, "statement");
    let values = counted(
        audit.compared - audit.differing.min(audit.compared),
        "value",
    );
    let mut sentences = vec![match &audit.parting {
        None => format!(
            "The twin agrees with the machine, bit for bit, on {values} assigned or printed in {statements}."
        ),
        Some(parting) => {
            let place = parting
                .line
                .map(|line| format!(" in line {line}"))
                .unwrap_or_default();
            let what = match audit.twin {
                Standing::Disagrees => "The twin disagrees with the machine",
                _ => "The program is outside the twin",
            };
            format!(
                "{what}{place}: {}. They had agreed for {statements}.",
                parting.reason
            )
        }
    }];
    if audit.trusted > 0 {
        let values = counted(audit.trusted, "value");
        sentences.push(format!(
            "Taken on trust from the machine: {values} that only it can know, such as a PEEK's."
        ));
    }
    if let (None, Some(message)) = (&audit.parting, &audit.message)
        && audit.end != Some("finished")
    {
        sentences.push(format!("The run ended early: {message}."));
    }
    sentences.join("\n")
}

/// A table of the first rows, with a note of any that are left out.
fn table<Row: IntoIterator<Item = String>>(
    title: &str,
    labels: usize,
    header: &[&str],
    rows: impl ExactSizeIterator<Item = Row>,
    extent: Extent,
) -> Option<Block> {
    let (length, shown) = (rows.len(), extent.table_rows);
    let mut table = Table::new(title, labels, header, rows.take(shown));
    table.note = (length > shown).then(|| {
        format!(
            "Not shown: {}.",
            counted((length - shown) as u64, "more row")
        )
    });
    (length > 0).then_some(Block::Table(table))
}

fn output(audit: &Audit, extent: Extent) -> Vec<Block> {
    let (rows, half) = (&audit.rows, extent.output_rows / 2);
    if rows.iter().all(|row| row.text.is_empty()) {
        return vec![Text("The program printed nothing.".into())];
    }
    let gap = MarkedRow {
        text: "...".into(),
        ..MarkedRow::default()
    };
    let mut shown = rows.clone();
    if rows.len() > extent.output_rows {
        shown.splice(half..rows.len() - half, [gap.clone()]);
    }
    shown.extend(audit.is_output_cut.then_some(gap));
    let title = match shown.iter().any(|row| !row.marks.is_empty()) {
        true => "The output, with the digits marked that don't survive in f64:",
        false => "The output:",
    };
    vec![Text(title.into()), Marked(shown)]
}

fn arithmetic(audit: &Audit, extent: Extent) -> Vec<Block> {
    let numbers = &audit.numbers;
    let mut blocks = output(audit, extent);
    let weakest = audit
        .weakest
        .iter()
        .sorted_by_key(|weakest| weakest.digits)
        .map(|weakest| {
            [
                weakest.line.to_string(),
                weakest.text.clone(),
                twelve_digits(weakest.f64),
                weakest.digits.to_string(),
            ]
        });
    let header = ["Line", "Printed", "In f64", "Digits that agree"];
    blocks.extend(table(
        "The least accurate number that each line prints",
        1,
        &header,
        weakest,
        extent,
    ));
    let losses = audit.losses.iter().map(|loss| {
        let variable = loss.variable.clone().unwrap_or("(printed)".into());
        let reaches = if loss.reaches_output { "yes" } else { "no" };
        [
            loss.line.to_string(),
            variable,
            cause(loss).into(),
            format!("{:.1}", loss.digits),
            reaches.into(),
        ]
    });
    let header = [
        "Line",
        "Worst in",
        "Cause",
        "Digits lost",
        "Seen in the output",
    ];
    blocks.extend(table("Where accuracy is lost", 3, &header, losses, extent));
    let forks = audit
        .forks
        .iter()
        .map(|fork| [fork.line.to_string(), difference(fork), count(fork.times)]);
    blocks.extend(table(
        "Where f64 goes another way",
        2,
        &["Line", "The first time", "Times"],
        forks,
        extent,
    ));
    let mut sentences = Vec::new();
    if audit.forks.is_empty() {
        sentences.push("Every branch and every loop goes the same way in f64.".into());
    }
    if numbers.unpaired + numbers.only_in_f64 > 0 {
        let [own, other] = [numbers.unpaired, numbers.only_in_f64].map(count);
        sentences.push(format!(
            "Numbers with no counterpart: {own} printed by the machine, and {other} in f64."
        ));
    }
    sentences.extend(
        audit
            .other_text
            .map(|line| format!("The strings that are printed first differ at line {line}.")),
    );
    sentences.push(CAUTION.into());
    blocks.push(Text(sentences.join(" ")));
    blocks
}

/// Three more than PRINT gives.
fn twelve_digits(value: f64) -> String {
    let rounded: f64 = format!("{value:.11e}").parse().unwrap_or(value);
    match rounded.abs() {
        0.0 | 0.01..1e12 => rounded.to_string(),
        _ => format!("{rounded:E}"),
    }
}

fn cause(loss: &Loss) -> &'static str {
    match loss.kind {
        LossKind::Cancellation => "a cancellation",
        LossKind::Accumulation => "a long sum or recurrence",
        LossKind::Truncation => "a whole number is tipped",
        LossKind::Magnification => "an error is magnified",
    }
}

fn difference(fork: &Fork) -> String {
    let [machine, double] = match &fork.kind {
        ForkKind::Branch { machine, f64 } => [machine, f64].map(|way| match way {
            0 => "not taken".to_owned(),
            1 if machine + f64 == 1 => "taken".to_owned(),
            way => format!("way {way}"),
        }),
        ForkKind::Loop { machine, f64 } => [machine, f64].map(|passes| match *passes {
            Some(1) => "1 pass".to_owned(),
            Some(passes) => format!("{} passes", count(passes)),
            None => "more passes".to_owned(),
        }),
        ForkKind::Error { machine, f64 } => {
            [machine, f64].map(|error| error.clone().unwrap_or("no error".into()))
        }
    };
    format!("{machine} on the machine, {double} in f64")
}

fn randomness(audit: &Audit, extent: Extent) -> Vec<Block> {
    let (draws, reruns) = (&audit.rnd.count, audit.rnd.reruns as u64);
    if draws.draws == 0 {
        return vec![Text("The program drew no random numbers.".into())];
    }
    let mut sentences = vec![format!("{draws}.")];
    if draws.seedings > 1 {
        sentences.push(format!(
            "The program seeded RND {} times.",
            count(draws.seedings)
        ));
    }
    let placed = audit
        .printed
        .iter()
        .rev()
        .filter_map(|number| Some((number, number.spread?)))
        .collect_vec();
    let unusual = placed.iter().filter(|(_, spread)| spread.unusual).count() as u64;
    if reruns > 0 {
        let given = if audit.trusted > 0 {
            "the same input and the values taken on trust"
        } else {
            "the same input"
        };
        sentences.push(format!(
            "It was run again {} on a sound generator, with {given}.",
            counted(reruns, "time")
        ));
        sentences.push(match placed.len() as u64 {
            0 => "No printed number was found to vary.".into(),
            varying => format!(
                "Of {} found to vary, {} further out than any number of any rerun. With a sound generator, any does so in at most 1 run in {}.",
                counted(varying, "printed number"),
                match unusual {
                    0 => "none lies".to_owned(),
                    1 => "1 lies".to_owned(),
                    more => format!("{} lie", count(more)),
                },
                count(reruns + 1)
            ),
        });
    }
    // The last number from each place is the likeliest to be a result.
    let rows = placed
        .iter()
        .sorted_by_key(|(_, spread)| !spread.unusual)
        .unique_by(|(number, _)| number.site);
    let rows = rows
        .sorted_by_key(|(number, spread)| (!spread.unusual, number.site))
        .map(|(number, spread)| {
            let flag = if spread.unusual { " *" } else { "" };
            let [mean, sd] = [(spread.mean, 5), (spread.sd, 2)]
                .map(|(value, digits)| significant(value, digits));
            [
                number.line.to_string(),
                number.text.clone(),
                mean,
                sd,
                format!("{:.0}{flag}", spread.percentile),
            ]
        });
    let title = match unusual {
        0 => "The last such number from each place in the program",
        _ => "One such number from each place in the program (* is unusual)",
    };
    let header = ["Line", "Printed", "Mean of reruns", "SD", "Percentile"];
    [Text(sentences.join(" "))]
        .into_iter()
        .chain(table(title, 1, &header, rows, extent))
        .collect()
}

fn listing(audit: &Audit) -> Block {
    let mut notes: BTreeMap<u16, Vec<String>> = BTreeMap::new();
    let mut add = |line, note| notes.entry(line).or_default().push(note);
    if let Some((parting, line)) = audit
        .parting
        .as_ref()
        .and_then(|parting| Some((parting, parting.line?)))
    {
        add(line, parting.reason.clone());
    }
    for loss in &audit.losses {
        let seen = if loss.reaches_output {
            "seen in the output"
        } else {
            "not seen in the output"
        };
        add(
            loss.line,
            format!(
                "loses up to {:.1} digits ({}), {seen}",
                loss.digits,
                cause(loss)
            ),
        );
    }
    audit
        .forks
        .iter()
        .for_each(|fork| add(fork.line, difference(fork)));
    for weakest in &audit.weakest {
        add(
            weakest.line,
            format!(
                "prints {} where f64 has {}",
                weakest.text,
                twelve_digits(weakest.f64)
            ),
        );
    }
    for number in audit.unusual().unique_by(|number| number.line) {
        add(
            number.line,
            format!(
                "prints {}, which is unusual for a sound generator",
                number.text
            ),
        );
    }
    let rows = audit.program.lines().iter().map(|line| {
        let notes = notes.remove(&line.number).unwrap_or_default();
        let number = (!notes.is_empty()).then(|| 0..line.number.to_string().len());
        MarkedRow {
            text: line.to_string(),
            marks: Vec::from_iter(number),
            notes,
        }
    });
    Marked(rows.collect())
}
