//! The printed tables against the long run, in words.

use crate::report::block::{Block, Table};
use crate::report::charts::versus_paper::figure;
use crate::report::text::count;
use crate::stats::{Printed, VersusPaper};

/// The finding and its table, with the figure if asked.
pub(crate) fn blocks(versus: &VersusPaper, with_figure: bool) -> impl Iterator<Item = Block> {
    let heading = Block::Heading("How many subjects are behind the printed tables?".into());
    let figure = with_figure.then(|| Block::Figure(figure(versus)));
    [heading, sizes(versus)]
        .into_iter()
        .chain(figure)
        .chain([Block::Finding(finding(versus))])
}

/// What was measured, then what is only conjecture.
pub(crate) fn finding(versus: &VersusPaper) -> String {
    let VersusPaper {
        subjects,
        low,
        high,
        ..
    } = *versus;
    let is_inside = |subjects| (low..=high).contains(&subjects);
    let side = |subjects| {
        if is_inside(subjects) {
            "inside"
        } else {
            "outside"
        }
    };
    let measured = format!(
        "Measured: if our reconstruction is right, the 40 printed values scatter as means of about {subjects} subjects a cell do \
         (95% interval {low} to {high}). One block of {} is {} that interval, and the paper's {} are {} it.",
        VersusPaper::BLOCK,
        side(VersusPaper::BLOCK),
        count(Printed::SUBJECTS),
        side(Printed::SUBJECTS),
    );
    if is_inside(VersusPaper::BLOCK) && !is_inside(Printed::SUBJECTS) {
        measured
            + "\nConjecture: the tables may show a single block, or the ten blocks may have had the same random numbers. Nothing here tells which."
    } else {
        measured
    }
}

fn sizes(versus: &VersusPaper) -> Block {
    let studies = count(VersusPaper::STUDIES);
    let rows = versus.sizes.iter().map(|size| {
        let further_out = match size.further_out {
            0.0 => format!("none of {studies}"),
            share => format!("{:.2}%", 100.0 * share),
        };
        [
            count(size.subjects),
            format!("{:.1}", size.log_likelihood),
            size.outlying.to_string(),
            further_out,
        ]
    });
    let header = [
        "Subjects a cell",
        "Log-likelihood",
        "Outlying values",
        "Studies further out",
    ];
    let note = format!(
        "The likelihood is the chance that all 40 means round to the print. An outlying value is over {} standard errors from \
         its long-run value, which comes from {} subjects a cell. The last column counts simulated studies of that size \
         that lie at least as far from the long run as the paper's does.",
        Printed::NOTABLE_GAP,
        count(versus.simulated),
    );
    Block::Table(Table {
        note: Some(note),
        ..Table::new(
            "The printed tables, if each cell had so many subjects",
            0,
            &header,
            rows,
        )
    })
}
