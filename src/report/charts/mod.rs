//! What each figure shows, and its caption. Every claim in a caption is worked out from the results.

pub(super) mod fit;
pub(super) mod selection;
pub(super) mod simulation;
pub(crate) mod study;
pub(crate) mod versus_paper;

use super::figure::{Axis, Body, Dash, Figure, Fill, Ink, Marker, Point, Series, Style};
use crate::machine::video::Picture;
use crate::stats::selection::Method;
use crate::stats::{Criterion, Line, Model, Threshold};

const BARS: &str = "Bars show ±1.96 standard errors, where that is wider than the symbol.";
const NOISE: &str = "Noise (SD)";
const TIME: &str = "Response time";

/// The Apple's screen.
pub(super) fn screen(picture: &Picture, caption: String) -> Figure {
    let title = "The Apple's screen at the end of a block".into();
    Figure {
        name: "screen".into(),
        title,
        caption,
        body: Body::Screen(picture.clone()),
    }
}

/// The paper's symbols: circles for the line, triangles for the threshold model.
fn model_style(model: Model) -> Style {
    match model {
        Model::Linear => Style::joined(Ink::Blue, Marker::Circle, Fill::Open, Dash::Solid),
        Model::Threshold => Style::joined(Ink::Orange, Marker::Triangle, Fill::Solid, Dash::Dashed),
    }
}

fn model_name(model: Model) -> &'static str {
    match model {
        Model::Linear => "line",
        Model::Threshold => "threshold model",
    }
}

fn method_style(method: Method) -> Style {
    let (ink, marker, fill, dash) = match method {
        Method::Cv => (Ink::Text, Marker::Circle, Fill::Solid, Dash::Solid),
        Method::CvShared => (Ink::Blue, Marker::Square, Fill::Solid, Dash::Dashed),
        Method::Validation => (Ink::Orange, Marker::Diamond, Fill::Solid, Dash::Dotted),
        Method::By(Criterion::AdjR2) => (Ink::Green, Marker::Square, Fill::Open, Dash::Solid),
        Method::By(Criterion::Aic) => (Ink::Blue, Marker::Circle, Fill::Open, Dash::Dashed),
        Method::By(Criterion::Aicc) => (Ink::Purple, Marker::Diamond, Fill::Open, Dash::Dotted),
        Method::By(Criterion::Bic) => (Ink::Orange, Marker::Triangle, Fill::Open, Dash::Solid),
    };
    Style::joined(ink, marker, fill, dash)
}

/// For probabilities that mostly lie between a guess and certainty.
fn probability_axis(label: &str, heights: impl Iterator<Item = f64>) -> Axis {
    // A dip that the axis's margin can hold gets no tick of its own.
    let needed = |height: f64| height.clamp(if height > 0.485 { 0.5 } else { 0.0 }, 1.0);
    Axis::around(label, heights.map(needed).chain([0.5, 1.0]))
}

/// Both models over some ascending angles. Each piece of the threshold model spans only its own
/// angles, since nothing says where between two of them the time steps; a triangle ends the level.
fn curves(angles: &[f64], line: Line, threshold: Threshold) -> [Series; 2] {
    let ends = |angles: &[f64], at: &dyn Fn(f64) -> f64| -> Vec<Point> {
        let ends = angles.first().into_iter().chain(angles.last());
        ends.map(|&angle| Point::unmarked(angle, at(angle)))
            .collect()
    };
    let (flat, sloping) =
        angles.split_at(angles.partition_point(|&angle| angle <= threshold.threshold));
    let [mut level, slope] =
        [flat, sloping].map(|angles| ends(angles, &|angle| threshold.at(angle)));
    if let Some(last) = level.last_mut() {
        last.is_marked = true;
    }
    let unmarked = Style {
        marker: None,
        ..model_style(Model::Linear)
    };
    [
        Series::new("Line", unmarked, ends(angles, &|angle| line.at(angle))),
        Series::new(
            "Threshold model",
            model_style(Model::Threshold),
            [level, vec![Point::GAP], slope].concat(),
        ),
    ]
}

/// A rate in a sentence. Only an exact 0 or 1 reads as 0% or 100%.
fn percent(share: f64) -> String {
    match 100.0 * share {
        exact @ (0.0 | 100.0) => format!("{exact}%"),
        ..1.0 => "under 1%".into(),
        99.0.. if share > 0.99 => "over 99%".into(),
        between => format!("{between:.0}%"),
    }
}

/// A fit, a correlation or a probability in a sentence.
fn decimal(value: f64) -> String {
    format!("{value:.2}")
        .replace("-0.00", "0.00")
        .replace('-', "−")
}

/// A series' values in words, at its two ends and at any peak or trough between them:
/// `0.66 at SD 42.5, 0.81 at SD 200 and 0.52 at SD 850`.
fn course(series: &Series, unit: &str, value: fn(f64) -> String) -> String {
    let points: Vec<_> = series
        .points
        .iter()
        .filter(|point| point.y.is_finite())
        .collect();
    let (Some(&first), Some(&last)) = (points.first(), points.last()) else {
        return "not defined".into();
    };
    if points.len() > 1 && points.iter().all(|point| value(point.y) == value(first.y)) {
        return format!("{} throughout", value(first.y));
    }
    // How far a point lies outside the two ends' values, beyond sampling error.
    let (low, high) = (first.y.min(last.y), first.y.max(last.y));
    let excess = |point: &Point| {
        (low - point.y).max(point.y - high) - point.reach - first.reach.max(last.reach)
    };
    let turn = points
        .iter()
        .copied()
        .max_by(|a, b| excess(a).total_cmp(&excess(b)));
    let turn = turn
        .filter(|point| excess(point) > 0.0 && ![low, high].map(value).contains(&value(point.y)));
    let named = [Some(first), turn, (points.len() > 1).then_some(last)]
        .into_iter()
        .flatten();
    listed(named.map(|point| {
        format!(
            "{} at {unit} {}",
            value(point.y),
            super::text::short_number(point.x)
        )
    }))
}

/// `a`, `a and b`, or `a, b and c`.
fn listed(items: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(items)[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        one => one.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn course_of(values: &[f64], reach: f64) -> String {
        let points = (1..).zip(values).map(|(x, &y)| Point {
            reach,
            ..Point::at(f64::from(x), y)
        });
        course(
            &Series::new("", model_style(Model::Linear), points),
            "SD",
            percent,
        )
    }

    #[test]
    fn a_course_names_a_turn_only_beyond_sampling_error() {
        assert_eq!(
            course_of(&[0.6, 0.8, 0.7, 0.5], 0.01),
            "60% at SD 1, 80% at SD 2 and 50% at SD 4"
        );
        assert_eq!(
            course_of(&[0.6, 0.8, 0.7, 0.5], 0.15),
            "60% at SD 1 and 50% at SD 4"
        );
        assert_eq!(course_of(&[1.0, 1.0], 0.0), "100% throughout");
        assert_eq!(course_of(&[0.999, f64::NAN], 0.0), "over 99% at SD 1");
        assert_eq!(course_of(&[f64::NAN], 0.0), "not defined");
    }
}
