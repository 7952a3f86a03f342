//! The paper's four figures, and one subject to show what lies behind them.

use itertools::Itertools;

use super::{
    BARS, NOISE, TIME, course, curves, decimal, listed, model_name, model_style, percent,
    probability_axis,
};
use crate::report::figure::{Axis, Body, Figure, Fill, Ink, Marker, Panel, Point, Series, Style};
use crate::report::text::{count, short_number};
use crate::stats::{Cell, Columns, Estimate, Model, Posterior, Specimen};

pub(crate) const TITLES: [&str; 4] = [
    "Figure 1. How often the threshold model fits at least as well as the line",
    "Figure 2. Probability that a model was the source, given that it won in cross-validation",
    "Figure 3. Correlation of the threshold model's conventional and cross-validation margins over the line",
    "Figure 4. Mean fit of each model to each source",
];

type Column = fn(Columns) -> f64;

/// Figures 1 to 3. Figure 2 needs both sources, and Figure 3 a correlation that is defined.
pub(crate) fn against_noise(cells: &[Cell]) -> Vec<Figure> {
    [Some(wins(cells)), posteriors(cells), margins(cells)]
        .into_iter()
        .flatten()
        .collect()
}

/// The panels of Figures 1 to 3 under one key, to save a terminal's rows.
pub(crate) fn overview(cells: &[Cell]) -> Figure {
    let mut all = Vec::new();
    for Figure { title, body, .. } in against_noise(cells) {
        let (Some((number, _)), Body::Panels(panels)) = (title.split_once('.'), body) else {
            continue;
        };
        all.extend(panels.into_iter().map(|panel| {
            let subject = if panel.title.is_empty() {
                &panel.y.label
            } else {
                &panel.title
            };
            Panel {
                title: format!("{number}. {subject}"),
                ..panel
            }
        }));
    }
    Figure::new(
        "overview",
        "The figures in outline (--report draws them in full)",
        String::new(),
        all,
    )
}

fn estimate(cell: &Cell, column: Column) -> Estimate {
    Estimate {
        value: column(cell.values),
        standard_error: column(cell.standard_errors),
    }
}

fn source_label(source: Model) -> &'static str {
    match source {
        Model::Linear => "Linear source",
        Model::Threshold => "Threshold source",
    }
}

/// The sources that were run, the simple one first.
pub(super) fn sources(cells: &[Cell]) -> Vec<Model> {
    Model::BOTH
        .into_iter()
        .filter(|&source| cells.iter().any(|cell| cell.source == source))
        .collect()
}

pub(super) fn noise_axis(cells: &[Cell]) -> Axis {
    Axis::levels(NOISE, cells.iter().map(|cell| cell.noise))
}

fn by_source(cells: &[Cell], column: Column) -> Vec<Series> {
    let series = |source| {
        let points = cells
            .iter()
            .filter(|cell| cell.source == source)
            .map(|cell| Point::estimated(cell.noise, estimate(cell, column)));
        Series::new(
            source_label(source),
            model_style(source),
            points.sorted_by(|a, b| a.x.total_cmp(&b.x)),
        )
    };
    sources(cells).into_iter().map(series).collect()
}

/// `under the linear source, …; under the threshold source, …`, or one clause if they would be the same.
fn under_each(series: &[Series], value: fn(f64) -> String) -> String {
    match &series
        .iter()
        .map(|series| course(series, "SD", value))
        .collect_vec()[..]
    {
        [first, second] if first == second => format!("{first} under both sources"),
        courses => courses
            .iter()
            .zip(series)
            .map(|(course, series)| format!("{course} under the {}", series.label.to_lowercase()))
            .join(", and "),
    }
}

fn wins(cells: &[Cell]) -> Figure {
    let columns: [Column; 2] = [|cell| cell.conv_wins, |cell| cell.cv_wins];
    let [conventional, crossed] = columns.map(|column| by_source(cells, column));
    let caption = format!(
        "A measure of fit reveals the source only as far as this share differs between the two sources. \
         Conventionally it is {}. In cross-validation it is {}. Each point stands for {} simulated subject{}. {BARS}",
        under_each(&conventional, percent),
        under_each(&crossed, percent),
        count(cells.first().map_or(0, |cell| cell.subjects)),
        if cells.iter().all(|cell| cell.subjects == 1) {
            ""
        } else {
            "s"
        },
    );
    let panel = |(title, series)| {
        Panel::new(
            title,
            noise_axis(cells),
            Axis::around("Share won by the threshold model", [0.0, 1.0]),
            series,
        )
    };
    let panels = [
        ("Conventional fit", conventional),
        ("Cross-validation fit", crossed),
    ]
    .map(panel);
    Figure::new("figure-1", TITLES[0], caption, panels.into())
}

/// Each model's probability of being the source when it wins.
pub(super) fn posterior_series(posteriors: &[Posterior]) -> Vec<Series> {
    let series = |source| {
        let point = |at: &Posterior| {
            let probability = if source == Model::Linear {
                at.linear
            } else {
                at.threshold
            };
            probability.map_or(Point::GAP, |probability| {
                Point::estimated(at.noise, probability)
            })
        };
        let points = posteriors
            .iter()
            .sorted_by(|a, b| a.noise.total_cmp(&b.noise))
            .map(point);
        Series::new(source_label(source), model_style(source), points)
    };
    Model::BOTH.map(series).into()
}

fn posteriors(cells: &[Cell]) -> Option<Figure> {
    let posteriors = Some(Posterior::of(cells)).filter(|posteriors| !posteriors.is_empty())?;
    let series = posterior_series(&posteriors);
    let has_gaps = posteriors
        .iter()
        .any(|at| at.linear.is_none() || at.threshold.is_none());
    let caption = format!(
        "How far a win can be believed, if the two sources were equally likely beforehand; at 0.5 it says nothing. \
         When the line wins, the probability of a linear source is {}. \
         When the threshold model wins, that of a threshold source is {}.{} {BARS}",
        course(&series[0], "SD", decimal),
        course(&series[1], "SD", decimal),
        if has_gaps {
            " A model has no point where it never won."
        } else {
            ""
        },
    );
    let y = probability_axis(
        "Probability, given a win",
        series.iter().flat_map(Series::heights),
    );
    Some(Figure::new(
        "figure-2",
        TITLES[1],
        caption,
        vec![Panel::new("", noise_axis(cells), y, series).with_level("A guess", 0.5)],
    ))
}

fn margins(cells: &[Cell]) -> Option<Figure> {
    cells.iter().find(|cell| cell.values.margin_r.is_finite())?;
    let series = by_source(cells, |cell| cell.margin_r);
    let caption = format!(
        "Below zero, the subjects for whom the threshold model gains most conventionally tend to be those for whom \
         it does worst on fresh data, as when it has fitted noise. Across subjects, r is {}. {BARS}",
        under_each(&series, decimal),
    );
    let heights = series
        .iter()
        .flat_map(Series::heights)
        .map(|height| height.clamp(-1.0, 1.0));
    let y = Axis::around("Pearson's r", heights.chain([0.0]));
    Some(Figure::new(
        "figure-3",
        TITLES[2],
        caption,
        vec![Panel::new("", noise_axis(cells), y, series).with_level("No correlation", 0.0)],
    ))
}

/// Figure 4, at the levels a quarter of the way in from each end: the paper's "low" and "high" of five.
pub(crate) fn fit_patterns(cells: &[Cell]) -> Figure {
    let levels = cells
        .iter()
        .map(|cell| cell.noise)
        .sorted_by(f64::total_cmp)
        .dedup()
        .collect_vec();
    let inner = levels[levels.len() / 4..levels.len() - levels.len() / 4]
        .iter()
        .copied();
    let shown = inner
        .clone()
        .take(1)
        .chain(inner.last())
        .dedup()
        .collect_vec();
    let sources = sources(cells);
    let names = sources
        .iter()
        .map(|&source| {
            if source == Model::Linear {
                "Simple (linear)"
            } else {
                "Complex (threshold)"
            }
        })
        .collect_vec();
    let measures: [(&str, [Column; 2]); 2] = [
        (
            "Conventional",
            [|cell| cell.conv_linear, |cell| cell.conv_threshold],
        ),
        (
            "Cross-validation",
            [|cell| cell.cv_linear, |cell| cell.cv_threshold],
        ),
    ];
    let (mut panels, mut findings) = (Vec::new(), Vec::new());
    for (&noise, word) in shown.iter().zip(if shown.len() > 1 {
        [", low noise", ", high noise"]
    } else {
        [""; 2]
    }) {
        let at_level = sources.iter().filter_map(|&source| {
            cells
                .iter()
                .find(|cell| (cell.source, cell.noise) == (source, noise))
        });
        let fitted = |(model, column): (Model, Column)| {
            let points = (0..)
                .zip(at_level.clone())
                .map(|(x, cell)| Point::estimated(f64::from(x), estimate(cell, column)));
            let label = if model == Model::Linear {
                "Simple model (line)"
            } else {
                "Complex model (threshold)"
            };
            Series::new(label, model_style(model), points)
        };
        let row = measures.map(|(_, columns)| {
            Model::BOTH
                .into_iter()
                .zip(columns)
                .map(fitted)
                .collect_vec()
        });
        let y = Axis::around(
            "Variance accounted for",
            row.iter().flatten().flat_map(Series::heights),
        );
        for ((measure, _), series) in measures.into_iter().zip(row) {
            let place = format!("{measure}{word} (SD {})", short_number(noise));
            findings.push(format!("{place}: {}.", leaders(&sources, &series)));
            panels.push(Panel::new(
                place,
                Axis::categories("Source", &names),
                y.clone(),
                series,
            ));
        }
    }
    let lesson = if sources.len() > 1 {
        "A measure can tell the sources apart where the lines cross, so that each source is fitted better by its own model. "
    } else {
        ""
    };
    let caption = format!(
        "{lesson}{} Panels at the same noise share a scale. {BARS}",
        findings.join(" ")
    );
    Figure::new("figure-4", TITLES[3], caption, panels)
}

/// Which model has the higher mean fit to each source.
fn leaders(sources: &[Model], series: &[Series]) -> String {
    let leader = |(line, threshold): (&Point, &Point)| match threshold.y.partial_cmp(&line.y) {
        Some(order) if order.is_gt() => Some(Model::Threshold),
        Some(order) if order.is_lt() => Some(Model::Linear),
        _ => None,
    };
    let leaders = series[0]
        .points
        .iter()
        .zip(&series[1].points)
        .map(leader)
        .collect_vec();
    let name = |leader: Option<Model>| {
        leader.map_or("neither model".into(), |model| {
            format!("the {}", model_name(model))
        })
    };
    match leaders[..] {
        [Some(Model::Linear), Some(Model::Threshold)] => "each source's own model leads".into(),
        [first, second] if first == second => format!("{} leads under both", name(first)),
        _ => {
            listed(leaders.iter().zip(sources).map(|(&leader, source)| {
                format!("{} leads under the {source} source", name(leader))
            }))
        }
    }
}

/// One subject's two sets, each with the curves fitted to the first.
pub(crate) fn specimen(subject: &Specimen) -> Figure {
    let Specimen {
        source,
        noise,
        angles,
        estimator,
        criterion,
        fits,
    } = subject;
    let sets = [
        ("Estimator set", Fill::Solid, estimator),
        ("Criterion set", Fill::Open, criterion),
    ]
    .map(|(label, fill, times)| {
        let points = angles
            .iter()
            .zip(times)
            .map(|(&angle, &time)| Point::at(angle, time));
        let [line, threshold] = curves(angles, fits.linear, fits.threshold);
        vec![
            Series::new(
                label,
                Style::scattered(Ink::Muted, Marker::Square, fill),
                points,
            ),
            line,
            threshold,
        ]
    });
    let y = Axis::around(TIME, sets.iter().flatten().flat_map(Series::heights));
    let panel = |(title, series)| {
        Panel::new(
            title,
            Axis::degrees(angles.iter().copied()),
            y.clone(),
            series,
        )
    };
    let scores = fits.scores;
    let [line, threshold, crossed_line, crossed_threshold] = [
        scores.conv_linear,
        scores.conv_threshold,
        scores.cv_linear,
        scores.cv_threshold,
    ]
    .map(|fit| format!("{fit:.3}").replace('-', "−"));
    let caption = format!(
        "The first subject drawn from the {source} source at SD {}. Both curves were fitted to the estimator set, where the line \
         scores {line} and the threshold model, level up to {}°, scores {threshold}. On the criterion set they score {crossed_line} \
         and {crossed_threshold}, so cross-validation picks the {}, {}.",
        short_number(*noise),
        short_number(fits.threshold.threshold),
        model_name(if scores.threshold_wins_cv() {
            Model::Threshold
        } else {
            Model::Linear
        }),
        if scores.threshold_wins_cv() == (*source == Model::Threshold) {
            "which is right"
        } else {
            "which is wrong"
        },
    );
    let panels = ["Fitted to the estimator set", "Scored on the criterion set"]
        .into_iter()
        .zip(sets)
        .map(panel);
    Figure::new(
        "example-subject",
        "An example subject",
        caption,
        panels.collect(),
    )
}
