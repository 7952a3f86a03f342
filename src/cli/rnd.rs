//! `xval rnd`: where Applesoft's generator starts to repeat, and what that does to the study.

use std::num::NonZeroU32;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::options::Jobs;
use super::output::{FormatOption, Results};
use super::progress;
use crate::applesoft::{Real, Repeats, Rnd};
use crate::report::tables::replay::{repeats, state_name};
use crate::report::text::{count, table};
use crate::stats::{PowerOnState, PowerOnStudy};

/// How many of a sequence's numbers are shown.
const FIRST_VALUES: usize = 10;
const REPEATS_HEADER: [&str; 5] = ["tail", "period", "draws", "fresh", "repeated"];

/// Audit Applesoft's RND, which soon repeats itself; with no argument, from all 256 power-on states
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xval rnd --seed 1986\n  xval rnd --power-on 0x58 --draws 50000\n  xval rnd --study"
)]
pub(super) struct Args {
    /// Start from RND(-N), for N from 1
    #[arg(long, value_name = "N", conflicts_with_all = ["power_on", "study"])]
    seed: Option<NonZeroU32>,
    /// Start from power-on, with this byte (0-255) left at $CD
    #[arg(long, value_name = "BYTE", value_parser = parse_byte)]
    power_on: Option<u8>,
    /// Count the fresh numbers among this many; the default is the 1986 study's need
    #[arg(
        long,
        value_name = "N",
        default_value_t = 320_000,
        conflicts_with = "study"
    )]
    draws: u64,
    /// Run the whole 1986 study, unseeded, on the twin from each power-on state
    #[arg(long)]
    study: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: FormatOption,
}

/// A byte in decimal, or in hexadecimal after `0x` or `$`.
pub(super) fn parse_byte(text: &str) -> Result<u8, &'static str> {
    let hex = ["0x", "0X", "$"]
        .into_iter()
        .find_map(|prefix| text.strip_prefix(prefix));
    hex.map_or_else(|| text.parse(), |digits| u8::from_str_radix(digits, 16))
        .map_err(|_| "a byte is 0 to 255, or 0x00 to 0xFF")
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let Args {
        seed,
        power_on,
        draws,
        study,
        jobs,
        output,
    } = args;
    if study {
        let bytes = power_on.map_or_else(|| (0..=u8::MAX).collect(), |byte| vec![byte]);
        let bar = progress::bar(bytes.len() as u64, "studies");
        let study = jobs.install(|| PowerOnStudy::run(&bytes, || bar.inc(1)))?;
        drop(bar);
        return output.print(&study.expect("there is a state"));
    }
    let start = (seed.map(|n| (format!("RND(-{n})"), Rnd::seeded(n)))).or(power_on.map(|byte| {
        (
            format!("power-on state {}", state_name(byte)),
            Rnd::power_on(byte),
        )
    }));
    match start {
        Some((start, mut rnd)) => {
            let repeats = rnd.repeats(draws);
            output.print(&Sequence {
                start,
                repeats,
                values: [(); FIRST_VALUES].map(|()| rnd.draw()),
            })
        }
        None => {
            let state = |byte| State {
                byte,
                repeats: Rnd::power_on(byte).repeats(draws),
            };
            output.print(&Survey::of(
                jobs.install(|| (0..=u8::MAX).into_par_iter().map(state).collect())?,
            ))
        }
    }
}

/// Says plainly how many draws were repeats, and why.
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

/// The states grouped by the period of their cycle, the commonest first.
fn by_period<T>(
    states: &[T],
    repeats: impl Fn(&T) -> Repeats,
) -> impl Iterator<Item = (u64, Vec<&T>)> {
    let groups = states
        .iter()
        .into_group_map_by(|state| repeats(state).orbit.period);
    groups
        .into_iter()
        .sorted_by_key(|(period, states)| std::cmp::Reverse((states.len(), *period)))
}

#[derive(Serialize)]
struct Sequence {
    start: String,
    values: [Real; FIRST_VALUES],
    #[serde(flatten)]
    repeats: Repeats,
}

impl Results for Sequence {
    fn text(&self) -> String {
        let values = self.values.iter().format("\n  ");
        format!(
            "From {}, RND(1) gives\n  {values}\n\n{}",
            self.start,
            repeats(&self.repeats)
        )
    }

    fn write_csv(&self, csv: &mut csv::Writer<Vec<u8>>) -> csv::Result<()> {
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

#[derive(Serialize)]
struct Survey {
    cycles: Vec<Cycle>,
    states: Vec<State>,
}

#[derive(Serialize)]
struct Cycle {
    period: u64,
    states: usize,
}

#[derive(Serialize)]
struct State {
    byte: u8,
    #[serde(flatten)]
    repeats: Repeats,
}

impl Survey {
    fn of(states: Vec<State>) -> Survey {
        let cycles = by_period(&states, |state| state.repeats).map(|(period, states)| Cycle {
            period,
            states: states.len(),
        });
        Survey {
            cycles: cycles.collect(),
            states,
        }
    }
}

impl Results for Survey {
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

    fn write_csv(&self, csv: &mut csv::Writer<Vec<u8>>) -> csv::Result<()> {
        csv.write_record(["byte"].iter().chain(&REPEATS_HEADER))?;
        let row = |state: &State| {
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

    fn write_csv(&self, csv: &mut csv::Writer<Vec<u8>>) -> csv::Result<()> {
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
