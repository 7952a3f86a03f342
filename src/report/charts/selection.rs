//! The 2011 comparison: each method's rate against n.

use itertools::Itertools;

use super::{BARS, listed, method_style, percent, probability_axis};
use crate::report::figure::{Axis, Figure, Panel, Point, Series};
use crate::report::text::count;
use crate::stats::Estimate;
use crate::stats::selection::{Method, Rate, Selection};

pub(crate) fn rates(selection: &Selection, is_edited: bool) -> Figure {
    let Selection { options, rates } = selection;
    let series = |method: Method| {
        let point = |rate: &Rate| {
            Point::estimated(
                rate.n as f64,
                Estimate {
                    value: rate.rate,
                    standard_error: rate.standard_error,
                },
            )
        };
        Series::new(
            method.to_string(),
            method_style(method),
            rates.iter().filter(|rate| rate.method == method).map(point),
        )
    };
    let (criteria, held_out): (Vec<_>, Vec<_>) = Method::ALL
        .into_iter()
        .partition(|method| matches!(method, Method::By(_)));
    let groups = [held_out, criteria].map(|methods| methods.into_iter().map(series).collect_vec());
    let x = Axis::levels("Rows (n)", options.n.iter().map(|&n| n as f64));
    let y = probability_axis(
        if is_edited {
            "Share picking the smaller"
        } else {
            "Share picking y ~ x1"
        },
        groups.iter().flatten().flat_map(Series::heights),
    );
    let panel = |(title, series)| Panel::new(title, x.clone(), y.clone(), series);
    let panels = ["Scored on rows held out", "Scored by a criterion"]
        .into_iter()
        .zip(groups)
        .map(panel);

    let reading = match options.effect {
        _ if is_edited => "The listing was edited, so only it can tell which model is true.".into(),
        0.0 => "y ~ x1 is the true model, so higher is better.".into(),
        effect => format!(
            "x2 has a coefficient of {effect}, so picking y ~ x1 is a mistake, and lower is better."
        ),
    };
    let ends = options
        .n
        .first()
        .into_iter()
        .chain(options.n.last())
        .dedup();
    let caption = format!(
        "{reading} {} {BARS}",
        ends.map(|&n| extremes(rates, n)).join(" ")
    );
    Figure::new(
        "selection",
        "How often each method picks the smaller model",
        caption,
        panels.collect(),
    )
}

/// The methods with the lowest and the highest rate at one n.
fn extremes(rates: &[Rate], n: usize) -> String {
    let at_n = rates.iter().filter(|rate| rate.n == n);
    let (low, high) = at_n
        .clone()
        .map(|rate| rate.rate)
        .minmax()
        .into_option()
        .unwrap_or_default();
    let with = |value: f64| {
        listed(
            at_n.clone()
                .filter(|rate| rate.rate == value)
                .map(|rate| rate.method.to_string()),
        )
    };
    let n = count(n as u64);
    if low == high {
        return format!("At n = {n} every method's rate is {}.", percent(low));
    }
    format!(
        "At n = {n} the rates run from {} ({}) to {} ({}).",
        percent(low),
        with(low),
        percent(high),
        with(high)
    )
}
