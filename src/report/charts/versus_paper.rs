//! The printed tables against the long run.

use itertools::Itertools;

use crate::report::figure::{Axis, Dash, Figure, Fill, Ink, Marker, Panel, Point, Series, Style};
use crate::report::text::count;
use crate::stats::{Printed, VersusPaper};

pub(crate) fn figure(versus: &VersusPaper) -> Figure {
    let sizes = [
        (
            Printed::SUBJECTS,
            Style::scattered(Ink::Orange, Marker::Diamond, Fill::Solid),
        ),
        (
            VersusPaper::BLOCK,
            Style::scattered(Ink::Blue, Marker::Square, Fill::Open),
        ),
    ];
    let series = |points: &dyn Fn(u64) -> Vec<Point>| {
        sizes.map(|(subjects, style)| {
            Series::new(
                format!("{} subjects a cell", count(subjects)),
                style,
                points(subjects),
            )
        })
    };
    let excesses = series(&|subjects| {
        let excesses = versus.values.iter().map(|value| value.excess(subjects));
        let ranked = (1..).zip(excesses.sorted_by(f64::total_cmp));
        ranked
            .map(|(rank, excess)| Point::at(f64::from(rank), excess))
            .collect()
    });
    let gap = Printed::NOTABLE_GAP;
    let limits = format!("±{gap} standard errors");
    let gaps = Panel::new(
        "Each printed value",
        Axis::around(
            "Values, in order of their gaps",
            [0.0, versus.values.len() as f64],
        ),
        Axis::around(
            "Gap (standard errors)",
            excesses.iter().flat_map(Series::heights).chain([-gap, gap]),
        ),
        excesses.into(),
    );

    let curve = |keep: &dyn Fn(u64) -> bool| {
        let kept = versus.curve.iter().filter(|&&(subjects, _)| keep(subjects));
        kept.map(|&(subjects, likelihood)| Point::at(subjects as f64, likelihood))
            .collect_vec()
    };
    let line = Style {
        ink: Ink::Text,
        marker: None,
        line: Some(Dash::Solid),
    };
    let whole = Series::new("Log-likelihood", line, curve(&|_| true));
    let likelihood = Panel::new(
        "All of them together",
        Axis::levels("Subjects a cell", whole.points.iter().map(|point| point.x)),
        Axis::around("Log-likelihood", whole.heights()),
        [whole]
            .into_iter()
            .chain(series(&|size| curve(&|subjects| subjects == size)))
            .collect(),
    );
    let outlying = |subjects| {
        let size = versus.sizes.iter().find(|size| size.subjects == subjects);
        size.map_or(0, |size| size.outlying)
    };
    let caption = format!(
        "The first panel shows how far each printed value lies from its long-run value, beyond what rounding allows. Of the {}, {} are \
         over {gap} standard errors out with {} subjects a cell, and {} with {}. The second shows how likely the whole print is for each \
         number of subjects: the peak is at {}, with a 95% interval of {} to {}.",
        versus.values.len(),
        outlying(Printed::SUBJECTS),
        count(Printed::SUBJECTS),
        outlying(VersusPaper::BLOCK),
        VersusPaper::BLOCK,
        versus.subjects,
        versus.low,
        versus.high,
    );
    let panels = vec![
        gaps.with_level(&limits, gap).with_level(&limits, -gap),
        likelihood,
    ];
    Figure::new(
        "versus-paper",
        "The printed tables against the long run",
        caption,
        panels,
    )
}
