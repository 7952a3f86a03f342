//! Turns panels and keys into shapes.

use itertools::Itertools;

use super::drawing::{Anchor, Drawing, Shape, Step, Stroke, Text, through};
use super::{Dash, Fill, Ink, Marker, Panel, Point, Series, Style, font, key};
use crate::report::text::printable;

/// A panel fills a journal's column or a phone's screen.
const PANEL: [f32; 2] = [360.0, 270.0];
const TITLE_SIZE: f32 = 13.5;
const LABEL_SIZE: f32 = 12.5;
const TICK_SIZE: f32 = 11.5;
const TICK: f32 = 4.0;
const LINE_WIDTH: f32 = 1.5;
const MARKER_RADIUS: f32 = 3.8;
const DODGE: f32 = 14.0;
const KEY_HEIGHT: f32 = 20.0;

/// The panels in rows, under their key.
pub(super) fn sheet(panels: &[Panel]) -> Drawing {
    let columns = match panels.len() {
        ..=1 => 1,
        2..=4 => 2,
        _ => 3,
    };
    let width = columns as f32 * PANEL[0];
    let mut rows: Vec<Drawing> = Vec::new();
    for entry in key(panels).into_iter().map(key_entry) {
        match rows
            .last_mut()
            .filter(|row| row.size[0] + entry.size[0] <= width)
        {
            Some(row) => row.place([row.size[0], 0.0], entry),
            None => rows.push(entry),
        }
    }
    let mut sheet = Drawing {
        size: [width, 6.0],
        groups: Vec::new(),
    };
    for row in rows {
        sheet.place([(width - row.size[0]) / 2.0, sheet.size[1]], row);
    }
    let top = sheet.size[1];
    for (index, panel) in each_panel(panels).enumerate() {
        sheet.place(
            [
                (index % columns) as f32 * PANEL[0],
                top + (index / columns) as f32 * PANEL[1],
            ],
            panel,
        );
    }
    sheet
}

/// The panels one by one, with their axes in line unless one has much longer labels.
pub(super) fn each_panel(panels: &[Panel]) -> impl Iterator<Item = Drawing> {
    let needed = |panel: &Panel| {
        let widths = panel
            .y
            .ticks
            .iter()
            .map(|(_, label)| font::width(label, TICK_SIZE));
        (widths.fold(0.0, f32::max) + 34.0).round()
    };
    let widest = panels.iter().map(needed).fold(0.0, f32::max);
    panels
        .iter()
        .map(move |panel| Frame::new(panel, widest.min(needed(panel) + 20.0)).draw())
}

/// A sample of a series' line and marker, and its label.
pub(super) fn key_entry(series: &Series) -> Drawing {
    let (style, middle) = (series.style, KEY_HEIGHT / 2.0);
    let length = if style.line.is_some() { 30.0 } else { 10.0 };
    let line = style.line.map(|dash| {
        Shape::lines(
            through([[8.0, middle], [8.0 + length, middle]]),
            style.ink,
            LINE_WIDTH,
            dash,
        )
    });
    let label = Shape::text(
        &series.label,
        [length + 13.0, middle + 4.3],
        LABEL_SIZE,
        Anchor::Start,
    );
    let shapes = line
        .into_iter()
        .chain(markers(
            style,
            &[[8.0 + length / 2.0, middle]],
            MARKER_RADIUS,
        ))
        .chain([label]);
    Drawing::of(
        [
            (length + 21.0 + font::width(&series.label, LABEL_SIZE)).ceil(),
            KEY_HEIGHT,
        ],
        shapes.collect(),
    )
}

/// A panel, and the edges of the area inside its axes.
struct Frame<'a> {
    panel: &'a Panel,
    left: f32,
    right: f32,
    top: f32,
    bottom: f32,
}

impl<'a> Frame<'a> {
    fn new(panel: &'a Panel, left: f32) -> Self {
        // The last label may overhang the axis, but not the panel.
        let last = panel
            .x
            .ticks
            .last()
            .filter(|(value, _)| panel.x.position(*value) > 0.8);
        let last_label = last.map_or(0.0, |(_, label)| font::width(label, TICK_SIZE));
        let top = if panel.title.is_empty() { 10.0 } else { 30.0 };
        Frame {
            panel,
            left,
            right: PANEL[0] - (last_label / 2.0).max(14.0),
            top,
            bottom: PANEL[1] - 46.0,
        }
    }

    fn x(&self, value: f64) -> f32 {
        self.left + (self.right - self.left) * self.panel.x.position(value) as f32
    }

    fn y(&self, value: f64) -> f32 {
        self.bottom - (self.bottom - self.top) * self.panel.y.position(value) as f32
    }

    /// Where a series' points go. On an axis with only one place, series stand side by side.
    fn placer(&self, series: &Series) -> impl Fn(&Point) -> [f32; 2] + Copy {
        let abreast = self
            .panel
            .series
            .iter()
            .filter(|series| !series.is_guide() && self.panel.x.ticks.len() == 1);
        let place = abreast
            .clone()
            .position(|other| other.label == series.label);
        let shift = place.map_or(0.0, |place| {
            DODGE * (place as f32 - (abreast.count() - 1) as f32 / 2.0)
        });
        move |point| [self.x(point.x) + shift, self.y(point.y)]
    }

    fn draw(&self) -> Drawing {
        let series = || self.panel.series.iter();
        // Raw data lie under the curves. Open markers hide lines, but not a solid marker at the same place.
        let (data, results): (Vec<_>, Vec<_>) =
            series().partition(|series| series.style.ink == Ink::Muted);
        let is_solid = |series: &&Series| {
            series
                .style
                .marker
                .is_some_and(|(_, fill)| fill == Fill::Solid)
        };
        let shapes = (self.axes().into_iter())
            .chain(data.into_iter().filter_map(|series| self.markers(series)))
            .chain(series().flat_map(|series| self.lines(series)))
            .chain(
                results
                    .into_iter()
                    .sorted_by_key(is_solid)
                    .filter_map(|series| self.markers(series)),
            )
            .filter(|shape| !matches!(shape, Shape::Path { steps, .. } if steps.is_empty()));
        Drawing::of(PANEL, shapes.collect())
    }

    fn axes(&self) -> Vec<Shape> {
        let Frame {
            panel,
            left,
            right,
            top,
            bottom,
        } = *self;
        let has_room = |a: &str, b: &str, share: f64| {
            (font::width(a, TICK_SIZE) + font::width(b, TICK_SIZE)) / 2.0 + 6.0
                <= share as f32 * (right - left)
        };
        let across = panel
            .x
            .spaced_ticks(has_room)
            .into_iter()
            .map(|(value, label)| (self.x(*value), label));
        let up = panel
            .y
            .ticks
            .iter()
            .map(|(value, label)| (self.y(*value), label));
        let grid = up
            .clone()
            .flat_map(|(y, _)| through([[left, y], [right, y]]));
        let axes = through([[left, top], [left, bottom], [right, bottom]])
            .chain(
                across
                    .clone()
                    .flat_map(|(x, _)| through([[x, bottom], [x, bottom + TICK]])),
            )
            .chain(
                up.clone()
                    .flat_map(|(y, _)| through([[left, y], [left - TICK, y]])),
            );
        let mut shapes = vec![
            Shape::lines(grid, Ink::Grid, 0.7, Dash::Solid),
            Shape::lines(axes, Ink::Text, 0.9, Dash::Solid),
            Shape::text(
                &panel.x.label,
                [(left + right) / 2.0, bottom + 36.0],
                LABEL_SIZE,
                Anchor::Middle,
            ),
            Shape::Text(Text {
                text: panel.y.label.clone(),
                at: [18.0, (top + bottom) / 2.0],
                size: LABEL_SIZE,
                anchor: Anchor::Middle,
                is_turned: true,
            }),
        ];
        shapes.extend(
            across.map(|(x, label)| {
                Shape::text(label, [x, bottom + 17.0], TICK_SIZE, Anchor::Middle)
            }),
        );
        shapes.extend(up.map(|(y, label)| {
            Shape::text(label, [left - TICK - 3.0, y + 4.0], TICK_SIZE, Anchor::End)
        }));
        if !panel.title.is_empty() {
            let title = font::shortened(&printable(&panel.title), TITLE_SIZE, PANEL[0] - 40.0);
            let middle =
                ((left + right) / 2.0).min(PANEL[0] - 8.0 - font::width(&title, TITLE_SIZE) / 2.0);
            shapes.push(Shape::text(
                &title,
                [middle, 21.0],
                TITLE_SIZE,
                Anchor::Middle,
            ));
        }
        shapes
    }

    /// A series' line and its error bars.
    fn lines(&self, series: &Series) -> impl Iterator<Item = Shape> {
        let (panel, Style { ink, line, .. }) = (self.panel, series.style);
        let at = self.placer(series);
        let steps = series
            .stretches()
            .flat_map(|points| through(points.iter().map(at)));
        let bars = series.stretches().flatten().flat_map(|point| {
            let (x, [low, high]) = (
                at(point)[0],
                [-point.reach, point.reach].map(|reach| self.y(panel.y.cut_off(point.y + reach))),
            );
            let strokes = [
                [[x, low], [x, high]],
                [[x - 2.5, low], [x + 2.5, low]],
                [[x - 2.5, high], [x + 2.5, high]],
            ];
            // The caps of a shorter bar would only blur its marker's shape.
            strokes
                .into_iter()
                .filter(move |_| low - high > 2.0 * MARKER_RADIUS)
                .flat_map(through)
        });
        let width = if series.is_guide() { 1.0 } else { LINE_WIDTH };
        let line = line.map(|dash| Shape::lines(steps, ink, width, dash));
        line.into_iter()
            .chain([Shape::lines(bars, ink, 0.9, Dash::Solid)])
    }

    fn markers(&self, series: &Series) -> Option<Shape> {
        let marked = series.stretches().flatten().filter(|point| point.is_marked);
        let places = marked
            .map(self.placer(series))
            .unique_by(|at| at.map(|place| place as i32))
            .collect_vec();
        let scale = match places.len() {
            ..=12 => 1.0,
            13..=60 => 0.75,
            _ => 0.45,
        };
        // A cloud of raw data would hide the curves drawn over it.
        let is_cloud = series.style.ink == Ink::Muted && places.len() > 200;
        let ink = if is_cloud {
            Ink::Faint
        } else {
            series.style.ink
        };
        markers(
            Style {
                ink,
                ..series.style
            },
            &places,
            scale * MARKER_RADIUS,
        )
    }
}

fn markers(style: Style, places: &[[f32; 2]], radius: f32) -> Option<Shape> {
    let (marker, fill) = style.marker?;
    let corners: &[[f32; 2]] = match marker {
        Marker::Circle => &[],
        Marker::Triangle => &[[0.0, -1.35], [1.2, 0.75], [-1.2, 0.75]],
        Marker::Square => &[[-0.85, -0.85], [0.85, -0.85], [0.85, 0.85], [-0.85, 0.85]],
        Marker::Diamond => &[[0.0, -1.2], [1.2, 0.0], [0.0, 1.2], [-1.2, 0.0]],
    };
    let mut steps = Vec::new();
    for &[x, y] in places {
        steps.extend(through(
            corners
                .iter()
                .map(|[dx, dy]| [x + radius * dx, y + radius * dy]),
        ));
        steps.push(if corners.is_empty() {
            Step::Circle {
                centre: [x, y],
                radius,
            }
        } else {
            Step::Close
        });
    }
    Some(match fill {
        Fill::Solid => Shape::Path {
            steps,
            fill: Some(style.ink),
            stroke: None,
        },
        Fill::Open => {
            let stroke = Stroke {
                ink: style.ink,
                width: radius / 3.0,
                dash: Dash::Solid,
            };
            Shape::Path {
                steps,
                fill: Some(Ink::Paper),
                stroke: Some(stroke),
            }
        }
    })
}
