//! A researcher's means with both fitted curves, and what their design can identify.

use itertools::Itertools;

use super::{NOISE, TIME, curves, decimal, probability_axis};
use crate::report::figure::{Axis, Dash, Figure, Fill, Ink, Marker, Panel, Point, Series, Style};
use crate::report::text::{count, printable, short_number, significant};
use crate::stats::Model;
use crate::stats::fit::SubjectFit;

/// Subjects in one figure, when there are too many for a figure each.
pub(crate) const SHEET: usize = 12;
const CHANCE: &str = "Chance of a right identification";
const PROVISO: &str = "if the two fitted curves were the only possibilities";
const OWN_LEVEL: Style = Style::scattered(Ink::Orange, Marker::Diamond, Fill::Solid);

/// The overall fit, or the only subject's.
pub(crate) fn overall(fit: &SubjectFit, subjects: usize) -> Figure {
    let title = match subjects {
        1 => "The means, with both fitted curves".into(),
        _ => format!(
            "The mean of {} subjects' means, with both fitted curves",
            count(subjects as u64)
        ),
    };
    portrait("overall", &title, fit, means(fit, "Mean at each angle", ""))
}

/// The subject in this row of the tables, counted from 1.
pub(crate) fn subject(number: usize, fit: &SubjectFit) -> Figure {
    portrait(
        &format!("subject-{number:03}"),
        &format!("Subject {}", printable(&fit.subject)),
        fit,
        named_means(number, fit),
    )
}

/// Consecutive subjects, the first of them in this row of the tables.
pub(crate) fn sheet(first: usize, fits: &[SubjectFit]) -> Figure {
    let last = first + fits.len() - 1;
    let won = |model| {
        fits.iter()
            .filter(|fit| fit.winners.cross_validation == Some(model))
            .count()
    };
    let tally = match (won(Model::Linear), won(Model::Threshold)) {
        (0, 0) => "None of them could be cross-validated.".into(),
        (line, threshold) => format!(
            "Cross-validation picks the line for {line} of them and the threshold model for {threshold}."
        ),
    };
    let caption = format!(
        "Each subject's means with both fitted curves, on a scale of their own. A triangle ends the level. {tally}"
    );
    let panels = (first..)
        .zip(fits)
        .map(|(number, fit)| named_means(number, fit));
    let title = format!(
        "The subjects in rows {} to {} of the tables",
        count(first as u64),
        count(last as u64)
    );
    Figure::new(
        &format!("subjects-{first:04}-{last:04}"),
        &title,
        caption,
        panels.collect(),
    )
}

/// Every subject's chance of a right identification at their own noise level.
pub(crate) fn chances(fits: &[SubjectFit]) -> Option<Figure> {
    let own = |fit: &SubjectFit| {
        Some(Point::at(
            fit.noise,
            fit.identification.as_ref()?.corrected.chance,
        ))
    };
    let points = fits.iter().filter_map(own).collect_vec();
    let (low, high) = points.iter().map(|point| point.y).minmax().into_option()?;
    let range = [low, high].map(decimal).into_iter().dedup().join(" to ");
    let flat = match fits.len() - points.len() {
        0 => String::new(),
        flat => format!(
            " Subjects whose means are all equal have no point ({}).",
            count(flat as u64)
        ),
    };
    let caption = format!(
        "How often this design, at each subject's own noise, would name the right curve {PROVISO}; 0.5 is a guess. The chance is {range}.{flat}"
    );
    let x = Axis::levels(NOISE, points.iter().map(|point| point.x));
    let series = Series::new("A subject", OWN_LEVEL, points);
    let panel = Panel::new(
        "",
        x,
        probability_axis(CHANCE, series.heights()),
        vec![series],
    );
    Some(Figure::new(
        "chances",
        "Each subject's chance of a right identification",
        caption,
        vec![panel.with_level("A guess", 0.5)],
    ))
}

fn portrait(name: &str, title: &str, fit: &SubjectFit, means: Panel) -> Figure {
    let fits = format!(
        "The line accounts for {:.3} of the means' variance, and the threshold model, level up to {}°, for {:.3}.",
        fit.linear.fit,
        short_number(fit.threshold.model.threshold),
        fit.threshold.fit,
    );
    let chance = |chance| {
        format!(
            "At a noise of {}, this design would name the right curve with a chance of {} {PROVISO}.",
            significant(fit.noise, 3),
            decimal(chance)
        )
    };
    let findings = fit
        .identification
        .iter()
        .flat_map(|found| [fits.clone(), chance(found.corrected.chance)]);
    let curve = fit
        .identification
        .as_ref()
        .map_or(&[][..], |found| &found.against_noise);
    let is_guess = !curve.is_empty() && curve.iter().all(|at| at.chance == 0.5);
    let why = is_guess.then(|| "It is the same at any noise, since the curves differ by no more than fitted noise explains.".into());
    let caption = findings
        .chain(why)
        .chain([fit.conclusion.clone()])
        .join(" ");
    Figure::new(
        name,
        title,
        caption,
        [means].into_iter().chain(against_noise(fit)).collect(),
    )
}

fn named_means(number: usize, fit: &SubjectFit) -> Panel {
    means(fit, &fit.subject, &format!("Row {number} of the tables"))
}

fn means(fit: &SubjectFit, title: &str, stand_in: &str) -> Panel {
    let angles = fit.means.iter().map(|mean| mean.angle).collect_vec();
    let [line, threshold] = curves(&angles, fit.linear.model, fit.threshold.model);
    let points = fit
        .means
        .iter()
        .map(|mean| Point::at(mean.angle, mean.time));
    let series = vec![
        Series::new(
            "Mean",
            Style::scattered(Ink::Muted, Marker::Square, Fill::Solid),
            points,
        ),
        line,
        threshold,
    ];
    let y = Axis::around(TIME, series.iter().flat_map(Series::heights));
    Panel {
        stand_in: stand_in.into(),
        ..Panel::new(title, Axis::degrees(angles), y, series)
    }
}

fn against_noise(fit: &SubjectFit) -> Option<Panel> {
    let found = fit
        .identification
        .as_ref()
        .filter(|found| !found.against_noise.is_empty())?;
    let curve = found
        .against_noise
        .iter()
        .map(|at| Point::at(at.noise, at.chance));
    let series = vec![
        Series::new(
            "Chance",
            Style {
                ink: Ink::Text,
                marker: None,
                line: Some(Dash::Solid),
            },
            curve,
        ),
        Series::new(
            "Own noise level",
            OWN_LEVEL,
            [Point::at(fit.noise, found.corrected.chance)],
        ),
    ];
    let x = Axis::levels(NOISE, found.against_noise.iter().map(|at| at.noise));
    let y = probability_axis(CHANCE, series.iter().flat_map(Series::heights));
    Some(Panel::new("Telling the two curves apart", x, y, series).with_level("A guess", 0.5))
}
