//! Where `RND` starts to repeat, and what that does to the study, as text and as rows of CSV.

use itertools::Itertools;

use super::replay::repeats;
use crate::applesoft::Repeats;
use crate::report::text::{count, table};
use crate::report::{Csv, Results};
use crate::stats::rnd_survey::{by_period, state_name};
use crate::stats::{PowerOnState, PowerOnStudy, RndSequence, RndState, RndSurvey};

const REPEATS_HEADER: [&str; 5] = ["tail", "period", "draws", "fresh", "repeated"];

fn repeats_row(repeats: &Repeats) -> [String; 5] {
    [
        repeats.orbit.tail,
        repeats.orbit.period,
        repeats.draws,
        repeats.fresh,
        repeats.repeated,
    ]
    .map(|n| n.to_string())
}

fn range(values: impl Iterator<Item = u64>) -> String {
    let (least, most) = values.minmax().into_option().unwrap_or_default();
    [least, most].into_iter().dedup().map(count).join(" to ")
}

impl Results for RndSequence {
    fn text(&self) -> String {
        let values = self.values.iter().format("\n  ");
        format!(
            "From {}, RND(1) gives\n  {values}\n\n{}",
            self.start,
            repeats(&self.repeats)
        )
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        csv.write_record(["draw", "value"].iter().chain(&REPEATS_HEADER))?;
        (1u32..).zip(self.values).try_for_each(|(draw, value)| {
            csv.write_record(
                [draw.to_string(), value.to_f64().to_string()]
                    .into_iter()
                    .chain(repeats_row(&self.repeats)),
            )
        })
    }
}

impl Results for RndSurvey {
    fn text(&self) -> String {
        let rows = by_period(&self.states, |state| state.repeats).map(|(period, states)| {
            let tails = range(states.iter().map(|state| state.repeats.orbit.tail));
            let fresh = range(states.iter().map(|state| state.repeats.fresh));
            [
                count(period),
                states.len().to_string(),
                state_name(states[0].byte),
                tails,
                fresh,
            ]
        });
        let fresh = format!(
            "Fresh of {} draws",
            range(self.states.iter().map(|state| state.repeats.draws))
        );
        format!(
            "A cold start leaves one byte of RND's seed as RAM had it. From each of those 256\n\
             states, RND runs through a tail and then goes round a cycle for ever.\n\n{}",
            table(
                0,
                &["Period", "States", "First state", "Tail", &fresh],
                rows
            ),
        )
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        csv.write_record(["byte"].iter().chain(&REPEATS_HEADER))?;
        let row = |state: &RndState| {
            [state.byte.to_string()]
                .into_iter()
                .chain(repeats_row(&state.repeats))
        };
        self.states
            .iter()
            .try_for_each(|state| csv.write_record(row(state)))
    }
}

impl Results for PowerOnStudy {
    fn text(&self) -> String {
        let rows = by_period(&self.states, |state| state.repeats).map(|(period, states)| {
            let span = |pick: fn(&PowerOnState) -> f64, decimals: usize| {
                let (least, most) = states
                    .iter()
                    .map(|state| pick(state))
                    .minmax()
                    .into_option()
                    .unwrap_or_default();
                [least, most]
                    .into_iter()
                    .dedup()
                    .map(|value| format!("{value:.decimals$}"))
                    .join(" to ")
            };
            let ruined = states.iter().filter(|state| state.ruined).count();
            let [errors, distances] = [
                span(|state| state.worst_error, 1),
                span(|state| state.distance, 4),
            ];
            [
                count(period),
                states.len().to_string(),
                ruined.to_string(),
                errors,
                distances,
            ]
        });
        let PowerOnStudy {
            ruined,
            closest,
            chance_of_closest,
            controls_ruined,
            controls_median_distance,
            ..
        } = self;
        let (states, controls, ruin) =
            (self.states.len(), count(self.controls), PowerOnStudy::RUIN);
        let conclusion = if *chance_of_closest < 0.05 {
            "That state comes"
        } else {
            "No state comes"
        };
        format!(
            "The 1986 study on the twin, unseeded, from {states} power-on state(s)\n\n{}\n\n\
             Ruined: {ruined} of {states}. A study is ruined when its worst figure is over {ruin} standard\n\
             errors from the long-run value, as in {controls_ruined} of {controls} studies with a sound generator.\n\n\
             The distance is the root mean square gap from the 40 printed values. The closest\n\
             state is {}, at {:.4}, and {} of its values would print as the paper's.\n\
             A sound study's median is {controls_median_distance:.4}, and the closest of {states} does at least as well\n\
             with probability {chance_of_closest:.2}. {conclusion} closer than chance allows.",
            table(
                0,
                &[
                    "Period",
                    "States",
                    "Ruined",
                    "Worst figure (SE)",
                    "Distance from print"
                ],
                rows
            ),
            state_name(closest.byte),
            closest.distance,
            closest.matches,
        )
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        csv.write_record(["byte"].iter().chain(&REPEATS_HEADER).chain(&[
            "worst_error",
            "ruined",
            "distance",
            "matches",
        ]))?;
        self.states.iter().try_for_each(
            |PowerOnState {
                 byte,
                 repeats,
                 worst_error,
                 ruined,
                 distance,
                 matches,
             }| {
                let results = [
                    worst_error.to_string(),
                    ruined.to_string(),
                    distance.to_string(),
                    matches.to_string(),
                ];
                csv.write_record(
                    [byte.to_string()]
                        .into_iter()
                        .chain(repeats_row(repeats))
                        .chain(results),
                )
            },
        )
    }
}
