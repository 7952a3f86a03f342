//! The report of a fit. The overall result comes first, and is never folded away.

use super::{Part, TableFit, Units, account, plan, tables};
use crate::report::block::Block::{self, Finding, Folded, Heading, Text};
use crate::report::charts::{self, fit::SHEET};
use crate::report::pages::{METHOD, PAPER};
use crate::report::text::count;
use crate::report::{Figure, Provenance, Report};
use crate::stats::fit::{Analysis, SubjectFit};
use crate::table::Reading;

/// Up to this many subjects have a figure each, with their residuals.
const PORTRAITS: usize = 100;
/// Subjects' figures are folded, this many to a fold, unless there are only a few.
const FOLD: usize = 10 * SHEET;
const FEW: usize = 6;
/// No more subjects than this are drawn.
const MAX_DRAWN: usize = 20 * FOLD;

/// More means than this are only drawn, and not listed.
const MAX_MEANS: usize = 400;

impl Report {
    /// The report of the fits to a table of trials.
    pub fn fit(input: &Reading, analysis: &Analysis, provenance: Provenance) -> Report {
        of_parts(input, &[Part::new(input, analysis)], provenance)
    }

    /// The same, with any conditions and plans.
    pub fn table_fit(results: &TableFit, provenance: Provenance) -> Report {
        of_parts(&results.input, &results.parts(), provenance)
    }
}

fn of_parts(input: &Reading, parts: &[Part], provenance: Provenance) -> Report {
    let mut blocks = Vec::new();
    let figure = |number: usize, part: &Part, figure: Figure| match part.condition {
        None => Block::Figure(figure),
        Some(_) => Block::Figure(Figure {
            name: format!("condition-{number}-{}", figure.name),
            title: part.labelled(&figure.title),
            ..figure
        }),
    };
    blocks.extend(parts.iter().map(|part| {
        Finding(format!(
            "{}\n{}",
            part.headline(),
            part.analysis.overall.conclusion
        ))
    }));
    blocks.extend((1..).zip(parts).map(|(number, part)| {
        figure(
            number,
            part,
            charts::fit::overall(&part.analysis.overall, part.people(), part.units),
        )
    }));
    blocks.extend([
        Heading("The data".into()),
        Text(account::whole(input, parts, false)),
        Block::Table(account::table(input)),
    ]);
    blocks.push(Heading("Methods".into()));
    blocks.extend(
        parts
            .iter()
            .map(|part| Text(part.methods(provenance.version))),
    );

    for (number, part) in (1..).zip(parts) {
        let (
            Analysis {
                subjects, overall, ..
            },
            units,
        ) = (part.analysis, part.units);
        let (heading, figure) = (
            |text| Heading(part.labelled(text)),
            |drawn| figure(number, part, drawn),
        );
        if let Some(forecast) = part.plan {
            blocks.push(heading("Planning a study"));
            blocks.extend(plan::blocks(forecast, units));
        }
        blocks.push(heading("The means, and the paper's comparison"));
        blocks.extend(
            (overall.means.len() <= MAX_MEANS).then(|| Block::Table(tables::means(overall, units))),
        );
        blocks.extend((number == 1).then(|| Text(format!("{METHOD}\n{PAPER}"))));
        blocks.extend(comparison(part, &[overall]));
        blocks.extend(charts::fit::against_noise(overall).map(figure));
        if subjects.len() > 1 {
            let all = Vec::from_iter(subjects);
            blocks.extend([
                heading("Subject by subject"),
                Block::Table(tables::verdicts(&all, units)),
            ]);
            blocks.extend(comparison(part, &all));
            blocks.extend(charts::fit::chances(subjects).map(figure));
            blocks.extend(each_subject(
                subjects,
                units,
                MAX_DRAWN / parts.len(),
                &figure,
            ));
        }
    }
    Report {
        title: "A line or a threshold?".into(),
        blocks,
        provenance,
    }
}

fn comparison<'a>(
    part: &Part<'a>,
    fits: &[&'a SubjectFit],
) -> impl Iterator<Item = Block> + use<'a> {
    let comparable = tables::comparable(fits);
    part.papers_tables(fits)
        .chain((!comparable.is_empty()).then(|| Block::Table(tables::criteria(&comparable))))
}

fn each_subject(
    subjects: &[SubjectFit],
    units: Units,
    most: usize,
    figure: &impl Fn(Figure) -> Block,
) -> Vec<Block> {
    if subjects.len() <= PORTRAITS.min(most) {
        let figures = (1..)
            .zip(subjects)
            .map(|(number, fit)| figure(charts::fit::subject(number, fit, units)))
            .collect();
        return match subjects.len() <= FEW {
            true => figures,
            false => vec![Folded(
                format!("A figure for each of the {} subjects", subjects.len()),
                figures,
            )],
        };
    }
    let fold = |(first, fits): (usize, &[SubjectFit])| {
        let sheets = (first..)
            .step_by(SHEET)
            .zip(fits.chunks(SHEET))
            .map(|(first, fits)| figure(charts::fit::sheet(first, fits, units)));
        Folded(
            format!(
                "Figures from subject {} to subject {}",
                fits[0].subject,
                fits[fits.len() - 1].subject
            ),
            sheets.collect(),
        )
    };
    let drawn = &subjects[..subjects.len().min(most)];
    let cut = (drawn.len() < subjects.len()).then(|| {
        Text(format!(
            "Only the first {} subjects are drawn.",
            count(most as u64)
        ))
    });
    (1..)
        .step_by(FOLD)
        .zip(drawn.chunks(FOLD))
        .map(fold)
        .chain(cut)
        .collect()
}
