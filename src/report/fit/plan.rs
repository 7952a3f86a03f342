//! What a study like the pilot would find.

use std::iter::once;

use itertools::Itertools;

use super::Units;
use crate::report::block::{Block, Table};
use crate::report::text::{count, counted};
use crate::stats::fit::{Forecast, Needed, ShapeVerdict, TrueShape, VerdictRates, degrees};

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn people(number: usize) -> String {
    format!(
        "{} {}",
        count(number as u64),
        if number == 1 { "person" } else { "people" }
    )
}

pub(super) fn blocks(plan: &Forecast, units: Units) -> [Block; 2] {
    let (threshold, noun) = (units.angle(plan.threshold), units.noun());
    let each = if plan.trials == 1.0 {
        "1 trial".into()
    } else {
        format!("{} trials", degrees(plan.trials, false))
    };
    let title = format!(
        "Plan: how often a study like this one ({}, {each} at each {noun}) would get each verdict. Each row is {} simulated studies, \
         with the pilot's levels and rates of rise, and its own noise resampled.",
        people(plan.people),
        count(plan.simulations as u64)
    );
    let is_possible = |verdict: &ShapeVerdict| {
        *verdict != ShapeVerdict::TooFewAngles
            || plan.rates.iter().any(|rates| rates.too_few_angles > 0.0)
    };
    let verdicts = ShapeVerdict::ALL
        .into_iter()
        .filter(is_possible)
        .collect_vec();
    let row = |rates: &VerdictRates| {
        let truth = match rates.truth {
            TrueShape::Line => "A line".into(),
            TrueShape::Hinge => format!("A corner at {threshold}"),
            TrueShape::Step => format!("A jump after {threshold}"),
            TrueShape::BendsUp => "A smooth bend up".into(),
            TrueShape::BendsDown => "A smooth bend down".into(),
        };
        once(truth)
            .chain(verdicts.iter().map(|&verdict| percent(rates.of(verdict))))
            .collect_vec()
    };
    let names = verdicts
        .iter()
        .map(|verdict| verdict.name().replace('-', " "))
        .collect_vec();
    let header = once("If the truth is")
        .chain(names.iter().map(String::as_str))
        .collect_vec();

    let outcome = |needed: Needed, size: String| match needed.is_enough {
        true => format!("about {size} ({})", percent(needed.power)),
        false => format!(
            "more than {size}, which found it {} of the time",
            percent(needed.power)
        ),
    };
    let advice = match plan.trials_needed.zip(plan.people_needed) {
        None => format!(
            "No number of trials or people can show a threshold with fewer than five {noun}s: test more {noun}s."
        ),
        Some((trials, more)) => format!(
            "To find a corner at {threshold} {} of the time:\nWith {}, it takes {}.\nWith {each} at each {noun}, it takes {}.{}",
            percent(plan.power),
            people(plan.people),
            outcome(
                trials,
                format!("{} at each {noun}", counted(trials.count as u64, "trial"))
            ),
            outcome(more, people(more.count)),
            if plan.people == 1 && more.count > 1 {
                " That is too few if people differ, which a pilot of one can't show."
            } else {
                ""
            }
        ),
    };
    [
        Block::Table(Table::new(title, 1, &header, plan.rates.iter().map(row))),
        Block::Finding(advice),
    ]
}
