//! A replay in words: its size, the comparison with the twin, and what `RND` gave it.

use serde_json::json;

use super::study;
use crate::applesoft::Repeats;
use crate::harness::study::{Precision, Replay, ReplayOptions, Seeding, Verdict};
use crate::machine::{Rom, clock};
use crate::report::block::{Block::Text, plain};
use crate::report::text::{count, duration};
use crate::report::{Csv, Provenance, Results};
use crate::stats::Design;
use crate::stats::rnd_survey::state_name;

pub(crate) const TITLE: &str = "Collyer (1986), replayed on an emulated 48K Apple II+";

fn text(replay: &Replay, with_plots: bool) -> String {
    let opening = replay
        .repeats
        .iter()
        .map(repeats)
        .chain([format!("{TITLE}\n{}", size(replay))]);
    let closing = [precision(&replay.precision), verdict(&replay.verdict)];
    plain(
        opening
            .map(Text)
            .chain(study::blocks(&replay.cells, true, with_plots))
            .chain(closing.map(Text)),
    )
}

pub(crate) fn size(replay: &Replay) -> String {
    let seeding = match replay.seeding {
        Seeding::InOrder => {
            "Each block is seeded so that no random number is used twice.".to_owned()
        }
        Seeding::Shuffled(seed) => format!("Seed {seed}. No random number is used twice."),
        Seeding::PowerOn(byte) => {
            format!("Unseeded, from power-on state {}.", state_name(byte))
        }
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
    let time = duration(clock::seconds(verdict.cycles));
    format!(
        "{outcome}\nA real II+ would have taken {time} ({} cycles).",
        count(verdict.cycles)
    )
}

pub(crate) fn precision(precision: &Precision) -> String {
    let Precision {
        largest_difference,
        threshold_changes,
        conv_winner_changes,
        cv_winner_changes,
    } = precision;
    format!(
        "Refitting the same data in f64 moves no fit or correlation by more than {largest_difference:.1e}.\n\
         Subjects whose winner changes: {cv_winner_changes} in cross-validation, {conv_winner_changes} conventionally.\n\
         Subjects whose threshold changes: {threshold_changes}."
    )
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
        let settings = json!({
            "angles": angles, "linear": linear, "threshold": threshold, "sources": sources,
            "noise": noise, "blocks": blocks, "subjects": subjects, "seeding": seeding,
        });
        Provenance::new(command, seed, settings).on_machine(rom, &listings)
    }
}
