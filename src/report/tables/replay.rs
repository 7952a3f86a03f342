//! A replay in words: its size, the comparison with the twin, and what `RND` gave it.

use serde::{Serialize, Serializer};
use serde_json::json;

use super::study;
use crate::applesoft::Repeats;
use crate::harness::study::{Listing, Precision, Replay, ReplayOptions, Seeding, Verdict};
use crate::machine::{Rom, clock};
use crate::report::block::{Block::Text, plain};
use crate::report::text::{count, duration, rom_in_use};
use crate::report::{Csv, Provenance, Results};
use crate::stats::rnd_survey::state_name;
use crate::stats::{Cell, Design, Posterior, Specimen};

pub(crate) fn title(replay: &Replay) -> &'static str {
    match replay.is_edited() {
        false => "Collyer (1986), replayed on an emulated 48K Apple II+",
        true => "An edited version of Collyer (1986), run on an emulated 48K Apple II+",
    }
}

fn text(replay: &Replay, with_plots: bool) -> String {
    let opening = reuse(replay)
        .into_iter()
        .chain([format!("{}\n{}", title(replay), size(replay))]);
    let opening = opening.chain(edits(&replay.verdict));
    let closing = precision(replay)
        .into_iter()
        .chain([verdict(&replay.verdict)]);
    plain(
        opening
            .map(Text)
            .chain(study::blocks(&replay.cells, true, with_plots))
            .chain(closing.map(Text)),
    )
}

/// What is to be known of any listings that were edited.
pub(crate) fn edits(verdict: &Verdict) -> Option<String> {
    (!verdict.edited.is_empty()).then(|| {
        format!(
            "Edited: {}. The results are the machine's, under the names that they have in the built-in listing. \
             The twin knows nothing of the edits.",
            verdict.edited.join(" and ")
        )
    })
}

/// How many random numbers came twice, if any did or if nothing was seeded.
pub(crate) fn reuse(replay: &Replay) -> Option<String> {
    let rnd = &replay.verdict.rnd;
    let counted = || (!rnd.is_fresh()).then(|| format!("{rnd}."));
    replay.repeats.as_ref().map(repeats).or_else(counted)
}

pub(crate) fn size(replay: &Replay) -> String {
    let rnd = replay.verdict.rnd;
    let fresh = if rnd.is_fresh() {
        " No random number is used twice."
    } else {
        ""
    };
    let seeding = match replay.seeding {
        Seeding::InOrder if rnd.is_fresh() && !replay.is_edited() => {
            "Each block is seeded so that no random number is used twice.".to_owned()
        }
        Seeding::InOrder => format!("Each block is given a seed of its own.{fresh}"),
        Seeding::Shuffled(seed) => format!("Seed {seed}.{fresh}"),
        Seeding::PowerOn(byte) if rnd.seedings > 0 => {
            format!(
                "From power-on state {}, but the listing seeds RND itself.",
                state_name(byte)
            )
        }
        Seeding::PowerOn(byte) => format!("Unseeded, from power-on state {}.", state_name(byte)),
    };
    let (cells, blocks, subjects) = (
        replay.cells.len(),
        count(replay.blocks),
        count(replay.subjects),
    );
    format!("Cells × blocks × subjects: {cells} × {blocks} × {subjects}.\n{seeding}")
}

/// The outcome of the comparison, and the time that a real machine would have needed.
pub(crate) fn verdict(verdict: &Verdict) -> String {
    let compared = count(verdict.compared);
    let outcome = match verdict.differing {
        0 => {
            format!("The Apple II+ and the native twin agree bit for bit on all {compared} values.")
        }
        differing => format!(
            "The Apple II+ and the native twin DISAGREE on {} of {compared} values.",
            count(differing)
        ),
    };
    format!(
        "{outcome}\n{}",
        real_time(verdict.cycles, verdict.built_in_rom)
    )
}

/// The sentences that close a study's text.
impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&verdict(self))
    }
}

/// Each ROM takes a time of its own, so the sentence says which.
pub(crate) fn real_time(cycles: u64, built_in_rom: bool) -> String {
    let (time, rom) = (duration(clock::seconds(cycles)), rom_in_use(built_in_rom));
    format!(
        "A real II+ would have taken {time} with {rom} ({} cycles).",
        count(cycles)
    )
}

/// The check in `f64`, which is of the twin's data and so says nothing of an edited listing.
pub(crate) fn precision(replay: &Replay) -> Option<String> {
    let Precision {
        largest_difference,
        threshold_changes,
        conv_winner_changes,
        cv_winner_changes,
    } = replay.precision;
    (!replay.is_edited()).then(|| format!(
        "Refitting the same data in f64 moves no fit or correlation by more than {largest_difference:.1e}.\n\
         Subjects whose winner changes: {cv_winner_changes} in cross-validation, {conv_winner_changes} conventionally.\n\
         Subjects whose threshold changes: {threshold_changes}."
    ))
}

pub(crate) fn repeats(repeats: &Repeats) -> String {
    let Repeats {
        draws,
        fresh,
        repeated,
        orbit,
    } = *repeats;
    let share = 100.0 * repeated as f64 / draws.max(1) as f64;
    let [draws, fresh, repeated, tail, period] =
        [draws, fresh, repeated, orbit.tail, orbit.period].map(count);
    format!(
        "{repeated} of the {draws} random draws were repeats ({share:.1}%), and {fresh} were fresh.\n\
         After a tail of {tail} draws, RND goes round a cycle with a period of {period}."
    )
}

impl Replay {
    fn is_edited(&self) -> bool {
        !self.verdict.edited.is_empty()
    }

    /// The subject to show, which is the twin's and so not an edited listing's.
    pub(crate) fn specimen(&self) -> Option<&Specimen> {
        (!self.is_edited()).then_some(&self.example.subject)
    }
}

impl Serialize for Replay {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            repeats: Option<Repeats>,
            cells: &'a [Cell],
            posteriors: &'a [Posterior],
            #[serde(flatten)]
            verdict: &'a Verdict,
            #[serde(skip_serializing_if = "Option::is_none")]
            precision: Option<Precision>,
            blocks: u64,
            subjects: u64,
            seeding: Seeding,
            block_seeds: &'a [u32],
            example: Example<'a>,
        }
        #[derive(Serialize)]
        struct Example<'a> {
            #[serde(flatten)]
            subject: Option<&'a Specimen>,
            screen: &'a [String],
        }
        let json = Json {
            repeats: self.repeats,
            cells: &self.cells,
            posteriors: &self.posteriors,
            verdict: &self.verdict,
            precision: (!self.is_edited()).then_some(self.precision),
            blocks: self.blocks,
            subjects: self.subjects,
            seeding: self.seeding,
            block_seeds: &self.block_seeds,
            example: Example {
                subject: self.specimen(),
                screen: &self.example.screen,
            },
        };
        json.serialize(serializer)
    }
}

impl Results for Replay {
    fn text(&self) -> String {
        text(self, false)
    }

    fn text_with_plots(&self) -> String {
        text(self, true)
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        csv.write_record(study::csv_header())?;
        self.cells
            .iter()
            .try_for_each(|cell| csv.write_record(study::csv_row(cell)))
    }
}

impl Provenance {
    /// The record of a replay on this ROM.
    pub fn replay(command: impl Into<String>, options: &ReplayOptions, rom: &Rom) -> Self {
        let Design {
            angles,
            linear,
            threshold,
            ..
        } = Design::default();
        let ReplayOptions {
            sources,
            noise,
            blocks,
            subjects,
            seeding,
        } = options;
        let listings = Vec::from_iter(sources.iter().map(|(_, listing)| listing.clone()));
        let sources = Vec::from_iter(sources.iter().map(|(source, _)| source));
        let seed = match *seeding {
            Seeding::Shuffled(seed) => Some(seed),
            _ => None,
        };
        let mut settings = json!({
            "sources": sources, "noise": noise, "blocks": blocks, "subjects": subjects, "seeding": seeding,
        });
        // These are set in the listings, so of an edited one only its text can tell them.
        if !listings.iter().any(Listing::is_edited) {
            settings["angles"] = json!(angles);
            settings["linear"] = json!(linear);
            settings["threshold"] = json!(threshold);
        }
        Provenance::new(command, seed, settings).on_machine(rom, &listings)
    }
}
