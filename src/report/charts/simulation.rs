//! What a simulation adds to the paper's figures.

use itertools::Itertools;

use super::study::{noise_axis, posterior_series, sources};
use super::{BARS, NOISE, course, decimal, method_style, percent, probability_axis};
use crate::report::figure::{Axis, Figure, Panel, Point, Series};
use crate::stats::selection::Method;
use crate::stats::simulate::{Scan, SimulatedCell, Simulation};
use crate::stats::{Criterion, Estimate, Model};

pub(crate) fn methods(simulation: &Simulation) -> Figure {
    let cells = simulation.paper_cells();
    let panel = |source: Model| {
        let series = |label: String, method, rate: &dyn Fn(&SimulatedCell) -> Option<Estimate>| {
            let cells = simulation
                .cells
                .iter()
                .filter(|simulated| simulated.cell.source == source);
            let points = cells.filter_map(|simulated| {
                Some(Point::estimated(simulated.cell.noise, rate(simulated)?))
            });
            Series::new(
                label,
                method_style(method),
                points.sorted_by(|a, b| a.x.total_cmp(&b.x)),
            )
        };
        let crossed = series("Cross-validation".into(), Method::Cv, &|simulated| {
            Some(simulated.cell.cv_right())
        });
        let by = |criterion: Criterion| {
            series(criterion.to_string(), Method::By(criterion), &|simulated| {
                simulated.criteria.to_array()[criterion as usize]
            })
        };
        let all = [crossed]
            .into_iter()
            .chain(Criterion::ALL.map(by))
            .collect();
        Panel::new(
            format!("Under the {source} source"),
            noise_axis(&cells),
            Axis::around("Share named rightly", [0.0, 1.0]),
            all,
        )
    };
    let panels = sources(&cells).into_iter().map(panel).collect_vec();
    let finding = |panel: &Panel| {
        format!(
            "{}, the share for cross-validation is {}.",
            panel.title,
            course(&panel.series[0], "SD", percent)
        )
    };
    let is_incomplete = panels
        .iter()
        .flat_map(|panel| &panel.series)
        .any(|series| series.points.is_empty());
    let caption = format!(
        "A method is useful where it does well under both sources, since it can do well under one by always naming it. {}{} {BARS}",
        panels.iter().map(finding).join(" "),
        if is_incomplete {
            " A criterion that is not defined for so few angles is left out."
        } else {
            ""
        },
    );
    Figure::new(
        "methods",
        "How often each method names the right source",
        caption,
        panels,
    )
}

pub(crate) fn scan(scan: &Scan) -> Figure {
    let mut series = posterior_series(&scan.grid);
    let highest = |series: &Series| {
        let points = series.points.iter().filter(|point| point.y.is_finite());
        points
            .map(|point| point.y)
            .reduce(f64::max)
            .map_or("not defined".into(), decimal)
    };
    let caption = format!(
        "The probability of Figure 2 at {} noise levels. A win can be believed where its curve is at or above the target. \
         The highest probability is {} for the line and {} for the threshold model.",
        scan.grid.len(),
        highest(&series[0]),
        highest(&series[1]),
    );
    for Series { points, .. } in &mut series {
        // The levels are too close together for a symbol and a bar at each.
        for (index, point) in points.iter_mut().enumerate() {
            *point = Point {
                reach: 0.0,
                is_marked: index % 8 == 0,
                ..*point
            };
        }
    }
    let heights = series.iter().flat_map(Series::heights).chain([scan.target]);
    let y = probability_axis("Probability, given a win", heights);
    let panel = Panel::new(
        "",
        Axis::levels(NOISE, scan.grid.iter().map(|at| at.noise)),
        y,
        series,
    );
    let panels = vec![panel.with_level(&format!("Target, {}", scan.target), scan.target)];
    Figure::new(
        "target",
        "The noise at which a winner can be believed",
        caption,
        panels,
    )
}
