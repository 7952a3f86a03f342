//! The tables of a fit, each with a row for every subject or for the overall fit.

use std::iter::once;

use itertools::Itertools;

use super::Units;
use crate::report::block::Table;
use crate::report::text::{NOT_DEFINED, significant};
use crate::stats::Criterion;
use crate::stats::fit::{Analysis, Mean, PAPERS_PARAMETERS, SubjectFit, degrees};

/// Each subject, and then the overall fit unless it is the only subject's.
pub(super) fn with_overall(analysis: &Analysis) -> Vec<&SubjectFit> {
    analysis
        .subjects
        .iter()
        .chain(once(&analysis.overall).filter(|_| analysis.subjects.len() > 1))
        .collect()
}

/// The first `labels` of the columns hold words.
fn by_subject<const N: usize>(
    fits: &[&SubjectFit],
    title: &str,
    labels: usize,
    header: [&str; N],
    row: impl Fn(&SubjectFit) -> [String; N],
) -> Table {
    let rows = fits
        .iter()
        .map(|fit| once(fit.subject.clone()).chain(row(fit)));
    Table::new(
        title,
        1 + labels,
        &once("Subject").chain(header).collect_vec(),
        rows,
    )
}

fn p_value(p: Option<f64>) -> String {
    match p {
        Some(..0.001) => "<0.001".into(),
        p => share(p),
    }
}

pub(super) fn verdicts(fits: &[&SubjectFit], units: Units) -> Table {
    let title = format!(
        "Verdicts, and slopes {}. p is how often a true line would seem to bend as much.",
        units.of_slope_in_words()
    );
    let header = [
        "Verdict",
        "p",
        "Threshold ",
        "Interval",
        "Slope",
        "95% interval",
    ];
    let range = |ends: Option<[f64; 2]>, number: fn(f64) -> String| {
        ends.map_or("-".into(), |ends| ends.map(number).join(" to "))
    };
    let table = by_subject(fits, &title, 1, header, |fit| {
        let (shape, line) = (fit.shape, fit.linear);
        let flag = if shape.threshold.is_none() || shape.smooth_ruled_out {
            ' '
        } else {
            '*'
        };
        [
            shape.verdict.to_string(),
            p_value(shape.p_value),
            format!(
                "{}{flag}",
                shape
                    .threshold
                    .map_or("-".into(), |threshold| units.angle(threshold))
            ),
            range(shape.threshold_interval, |end| degrees(end, false)),
            significant(line.model.slope, 4),
            range(line.slope_interval, |end| significant(end, 3)),
        ]
    });
    let flagged = fits
        .iter()
        .any(|fit| fit.shape.threshold.is_some() && !fit.shape.smooth_ruled_out);
    Table {
        note: flagged.then(|| "* A smooth upward curve is not ruled out.".into()),
        ..table
    }
}

fn share(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.3}"))
}

/// Those that have enough angles for the paper's threshold model.
pub(super) fn comparable<'a>(fits: &[&'a SubjectFit]) -> Vec<&'a SubjectFit> {
    fits.iter()
        .copied()
        .filter(|fit| fit.means.len() >= PAPERS_PARAMETERS)
        .collect()
}

pub(super) fn parameters(fits: &[&SubjectFit], units: Units) -> Table {
    let header = [
        "Slope",
        "Intercept",
        "Fit",
        "Level",
        "Up to ",
        "Slope",
        "Intercept",
        "Fit",
    ];
    let title = "The paper's two models: the line (three columns) and the threshold model (five), which may jump. Fit is the share of the means' variance accounted for.";
    let table = by_subject(fits, title, 0, header, |fit| {
        let (line, threshold, number) = (fit.linear.model, fit.threshold.model, |value| {
            significant(value, 4)
        });
        [
            number(line.slope),
            number(line.intercept),
            share(Some(fit.linear.fit)),
            number(threshold.level),
            format!(
                "{}{}",
                units.angle(threshold.threshold),
                if fit.level_on_one_angle { '*' } else { ' ' }
            ),
            number(threshold.slope),
            number(threshold.intercept),
            share(Some(fit.threshold.fit)),
        ]
    });
    let flagged = fits.iter().any(|fit| fit.level_on_one_angle);
    Table {
        note: flagged.then(|| "* This level rests on the first mean alone.".into()),
        ..table
    }
}

/// `None` if nobody could be cross-validated.
pub(super) fn cross_validation(fits: &[&SubjectFit], analysis: &Analysis) -> Option<Table> {
    let halves = match analysis.halvings {
        Some(halvings) => format!(
            "over {halvings} random halvings (seed {})",
            analysis.options.seed
        ),
        None => "between the two sets".into(),
    };
    let title = format!(
        "Their cross-validation (CV), both ways {halves}. It has no part in the verdict, since the threshold model also wins on other bends. \
         Chance is how often it would name the right curve, at this noise, if the two fitted curves were the only possibilities; 0.5 is a guess."
    );
    let row = |fit: &SubjectFit| {
        let found = fit
            .identification
            .as_ref()
            .filter(|_| fit.cross_validated_angles > 0);
        [
            share(fit.linear.cv_fit),
            share(fit.threshold.cv_fit),
            fit.winners
                .cross_validation
                .map_or("-".into(), |model| model.to_string()),
            significant(fit.noise, 3),
            found.map_or("-".into(), |found| format!("{:.2}", found.corrected.chance)),
        ]
    };
    let is_done = fits.iter().any(|fit| fit.cross_validated_angles > 0);
    is_done.then(|| {
        by_subject(
            fits,
            &title,
            0,
            ["CV line", "CV threshold", "Winner", "Noise", "Chance"],
            row,
        )
    })
}

pub(super) fn criteria(fits: &[&SubjectFit]) -> Table {
    let [adj_r2, aic, aicc, bic] = Criterion::ALL.map(|criterion| criterion.to_string());
    let title = "Which of the two each criterion prefers. p is how often a true line would favour the threshold model as much, with equal normal noise.";
    by_subject(fits, title, 0, [&adj_r2, &aic, &aicc, &bic, "p"], |fit| {
        let [adj_r2, aic, aicc, bic] = fit
            .winners
            .criteria
            .to_array()
            .map(|winner| winner.map_or(NOT_DEFINED.into(), |model| model.to_string()));
        [
            adj_r2,
            aic,
            aicc,
            bic,
            p_value(fit.identification.as_ref().and_then(|found| found.p_value)),
        ]
    })
}

pub(super) fn means(fit: &SubjectFit, units: Units) -> Table {
    let row = |mean: &Mean| {
        let error = mean
            .standard_error
            .map_or("-".into(), |error| significant(error, 3));
        let residual = mean.time - fit.linear.model.at(mean.angle);
        [
            units.angle(mean.angle),
            mean.trials.to_string(),
            significant(mean.time, 4),
            error,
            significant(residual, 3),
        ]
    };
    let header = [
        if units.in_degrees { "Angle" } else { "Level" },
        "Trials",
        "Mean",
        "Standard error",
        "Less the line",
    ];
    Table::new(
        format!("The means that were fitted{}.", units.of_time_in_brackets()),
        0,
        &header,
        fit.means.iter().map(row),
    )
}
