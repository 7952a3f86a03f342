//! A researcher's means with the fitted curves and residuals, and what their design can identify.

use itertools::Itertools;

use super::{NOISE, TIME, curves, decimal, probability_axis};
use crate::report::figure::{Axis, Dash, Figure, Fill, Ink, Marker, Panel, Point, Series, Style};
use crate::report::fit::{Units, verdict_tally};
use crate::report::text::{count, printable, significant};
use crate::stats::Estimate;
use crate::stats::fit::{Mean, PAPERS_PARAMETERS, SubjectFit};

/// Subjects in one figure, when there are too many for a figure each.
pub(crate) const SHEET: usize = 12;
const CHANCE: &str = "Chance of a right identification";
const PROVISO: &str = "if the two fitted curves were the only possibilities";
const OWN_LEVEL: Style = Style::scattered(Ink::Orange, Marker::Diamond, Fill::Solid);
const MEAN: Style = Style::scattered(Ink::Muted, Marker::Square, Fill::Solid);

/// The overall fit, or the only subject's.
pub(crate) fn overall(fit: &SubjectFit, subjects: usize, units: Units) -> Figure {
    let (title, bars) = match subjects {
        1 => ("The means".into(), ""),
        _ => (
            format!("The mean of {} subjects' means", count(subjects as u64)),
            ", without the differences in subjects' own levels and slopes",
        ),
    };
    portrait(
        "overall",
        &title,
        fit,
        units,
        means(fit, "Means and fitted curves", "", units),
        bars,
    )
}

/// The subject in this row of the tables, counted from 1.
pub(crate) fn subject(number: usize, fit: &SubjectFit, units: Units) -> Figure {
    let title = format!("Subject {}", printable(&fit.subject));
    portrait(
        &format!("subject-{number:03}"),
        &title,
        fit,
        units,
        named_means(number, fit, units),
        "",
    )
}

/// Consecutive subjects, the first of them in this row of the tables.
pub(crate) fn sheet(first: usize, fits: &[SubjectFit], units: Units) -> Figure {
    let last = first + fits.len() - 1;
    let caption = format!(
        "Each subject's means, with any bars at ±1.96 standard errors, on a scale of their own. Their verdicts: {}.",
        verdict_tally(fits)
    );
    let panels = (first..)
        .zip(fits)
        .map(|(number, fit)| named_means(number, fit, units));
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
        let found = fit
            .identification
            .as_ref()
            .filter(|_| fit.cross_validated_angles > 0)?;
        Some(Point::at(fit.noise, found.corrected.chance))
    };
    let points = fits.iter().filter_map(own).collect_vec();
    let (low, high) = points.iter().map(|point| point.y).minmax().into_option()?;
    let range = [low, high].map(decimal).into_iter().dedup().join(" to ");
    let flat = match fits.len() - points.len() {
        0 => String::new(),
        flat => format!(
            " Subjects without a cross-validation, or whose means are all equal, have no point ({}).",
            count(flat as u64)
        ),
    };
    let caption = format!(
        "How often the cross-validation, at each subject's own noise, would name the right curve {PROVISO}; 0.5 is a guess. The chance is {range}.{flat}"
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

fn portrait(
    name: &str,
    title: &str,
    fit: &SubjectFit,
    units: Units,
    means: Panel,
    bars: &str,
) -> Figure {
    let bars = fit.means[0].standard_error.map(|_| {
        format!("Bars show ±1.96 standard errors{bars}, where that is wider than the symbol.")
    });
    let fits = fit.identification.as_ref().map(|_| {
        format!(
            "The line accounts for {:.3} of the means' variance, and the paper's threshold model, level up to {}, for {:.3}.",
            fit.linear.fit,
            units.angle(fit.threshold.model.threshold),
            fit.threshold.fit,
        )
    });
    let caption = [fit.conclusion.clone()]
        .into_iter()
        .chain(fits)
        .chain(bars)
        .join(" ");
    Figure::new(name, title, caption, vec![means, residuals(fit, units)])
}

fn named_means(number: usize, fit: &SubjectFit, units: Units) -> Panel {
    means(
        fit,
        &fit.subject,
        &format!("Row {number} of the tables"),
        units,
    )
}

fn with_bar(mean: &Mean, value: f64) -> Point {
    Point::estimated(
        mean.angle,
        Estimate {
            value,
            standard_error: mean.standard_error.unwrap_or(0.0),
        },
    )
}

fn angle_axis(fit: &SubjectFit, units: Units) -> Axis {
    let angles = fit.means.iter().map(|mean| mean.angle);
    if units.in_degrees {
        Axis::degrees(angles)
    } else {
        Axis::around(&printable(units.heading), angles)
    }
}

fn means(fit: &SubjectFit, title: &str, stand_in: &str, units: Units) -> Panel {
    let angles = fit.means.iter().map(|mean| mean.angle).collect_vec();
    let [line, threshold] = curves(&angles, fit.linear.model, fit.threshold.model);
    let mut series = vec![
        Series::new(
            "Mean",
            MEAN,
            fit.means.iter().map(|mean| with_bar(mean, mean.time)),
        ),
        line,
    ];
    series.extend((angles.len() >= PAPERS_PARAMETERS).then(|| Series {
        label: "The paper's threshold model".into(),
        ..threshold
    }));
    if let Some((threshold, [low, high])) = fit.shape.threshold.zip(fit.shape.threshold_interval) {
        let (lowest, highest) = series
            .iter()
            .flat_map(Series::heights)
            .minmax()
            .into_option()
            .unwrap_or_default();
        let y = lowest - (highest - lowest) / 20.0;
        let style = Style::joined(Ink::Green, Marker::Diamond, Fill::Solid, Dash::Solid);
        series.push(Series::new(
            "The verdict's threshold and interval",
            style,
            [
                Point::unmarked(low, y),
                Point::at(threshold, y),
                Point::unmarked(high, y),
            ],
        ));
    }
    let y = Axis::around(
        &format!("{TIME}{}", units.of_time_in_brackets()),
        series.iter().flat_map(Series::heights),
    );
    Panel {
        stand_in: stand_in.into(),
        ..Panel::new(title, angle_axis(fit, units), y, series)
    }
}

fn residuals(fit: &SubjectFit, units: Units) -> Panel {
    let residual = |mean: &Mean| with_bar(mean, mean.time - fit.linear.model.at(mean.angle));
    let [line, _] = curves(
        &[fit.means[0].angle, fit.means[fit.means.len() - 1].angle],
        fit.linear.model,
        fit.threshold.model,
    );
    let level = line
        .points
        .iter()
        .map(|point| Point { y: 0.0, ..*point })
        .collect();
    let series = vec![
        Series::new("Mean", MEAN, fit.means.iter().map(residual)),
        Series {
            points: level,
            ..line
        },
    ];
    let y = Axis::around(
        &format!("Mean less the line{}", units.of_time_in_brackets()),
        series.iter().flat_map(Series::heights),
    );
    Panel::new("Residuals", angle_axis(fit, units), y, series)
}

/// The overall chance of a right identification, at other noise levels than the data's own.
pub(crate) fn against_noise(fit: &SubjectFit) -> Option<Figure> {
    let found = fit
        .identification
        .as_ref()
        .filter(|found| !found.against_noise.is_empty() && fit.cross_validated_angles > 0)?;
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
    let is_guess = found.against_noise.iter().all(|at| at.chance == 0.5);
    let caption = format!(
        "At a noise of {}, the cross-validation would name the right curve with a chance of {} {PROVISO}.{}",
        significant(fit.noise, 3),
        decimal(found.corrected.chance),
        if is_guess {
            " It is the same at any noise, since the curves differ by no more than fitted noise explains."
        } else {
            ""
        }
    );
    Some(Figure::new(
        "chance",
        "Telling the paper's two curves apart",
        caption,
        vec![Panel::new("", x, y, series).with_level("A guess", 0.5)],
    ))
}
