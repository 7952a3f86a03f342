//! Figures, each described once and drawn as SVG, as PNG or in a terminal.

mod axis;
mod drawing;
pub(super) mod font;
mod layout;
mod png;
mod screen;
pub(super) mod svg;
#[cfg(feature = "cli")]
mod terminal;

pub(super) use axis::Axis;
pub(super) use drawing::Ink;

use itertools::Itertools;

use crate::machine::video::Picture;
use crate::report::text::wrapped;
use crate::stats::Estimate;

/// Standard errors on each side of a 95% interval.
const INTERVAL: f64 = 1.96;

/// A figure of a [`Report`](super::Report).
#[derive(Clone)]
pub struct Figure {
    /// A stem for its files, such as `figure-1`. It never holds a user's text.
    pub name: String,
    /// What it shows.
    pub title: String,
    /// What to see in it.
    pub caption: String,
    pub(super) body: Body,
}

#[derive(Clone)]
pub(super) enum Body {
    Panels(Vec<Panel>),
    Screen(Picture),
}

/// One pair of axes. They must cover every point; error bars are cut off at their ends.
#[derive(Clone)]
pub(super) struct Panel {
    pub title: String,
    /// The title in a PNG file, if the built-in font can't draw the real one.
    pub stand_in: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

#[derive(Clone)]
pub(super) struct Series {
    /// Its entry in the key, which the panels share.
    pub label: String,
    pub style: Style,
    /// A point that is not finite is left out, and breaks the line.
    pub points: Vec<Point>,
}

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
    /// How far the error bar reaches on each side; 0 for none.
    pub reach: f64,
    pub is_marked: bool,
}

/// Colour is never the only difference between two styles, so that figures can be read in grey.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub ink: Ink,
    pub marker: Option<(Marker, Fill)>,
    pub line: Option<Dash>,
}

#[derive(Clone, Copy)]
pub(super) enum Marker {
    Circle,
    Triangle,
    Square,
    Diamond,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fill {
    Open,
    Solid,
}

#[derive(Clone, Copy)]
pub(super) enum Dash {
    Solid,
    Dashed,
    Dotted,
}

impl Figure {
    pub(super) fn new(name: &str, title: &str, caption: String, panels: Vec<Panel>) -> Self {
        Figure {
            name: name.into(),
            title: title.into(),
            caption,
            body: Body::Panels(panels),
        }
    }

    /// An SVG file, with live text and the font embedded.
    pub fn to_svg(&self) -> String {
        svg::file(self)
    }

    /// A PNG file of 300 dots to the inch. Each column of panels is 3.6 inches wide.
    pub fn to_png(&self) -> Vec<u8> {
        let drawable = |panel: &Panel| {
            let title = if font::can_draw(&panel.title) {
                &panel.title
            } else {
                &panel.stand_in
            };
            Panel {
                title: title.clone(),
                ..panel.clone()
            }
        };
        let drawing = match &self.body {
            Body::Screen(picture) => screen::draw(picture),
            Body::Panels(panels) => layout::sheet(&panels.iter().map(drawable).collect_vec()),
        };
        png::encode(&drawing).expect("a drawing can be encoded in memory")
    }

    /// A small plot in characters, within 80 columns, under its title. Without the `cli` feature, the title alone.
    pub fn to_terminal(&self) -> String {
        match &self.body {
            #[cfg(feature = "cli")]
            Body::Panels(panels) => format!("{}\n{}", wrapped(&self.title), terminal::plot(panels)),
            _ => wrapped(&self.title),
        }
    }
}

impl Panel {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Panel {
            title: title.into(),
            stand_in: String::new(),
            x,
            y,
            series,
        }
    }

    /// Adds a dotted line across the panel, behind the data.
    pub fn with_level(mut self, label: &str, y: f64) -> Self {
        let style = Style {
            ink: Ink::Muted,
            marker: None,
            line: Some(Dash::Dotted),
        };
        self.series.insert(
            0,
            Series::new(label, style, self.x.ends().map(|x| Point::at(x, y))),
        );
        self
    }
}

impl Series {
    pub fn new(
        label: impl Into<String>,
        style: Style,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        Series {
            label: label.into(),
            style,
            points: points.into_iter().collect(),
        }
    }

    /// Every height that the series reaches, error bars included.
    pub fn heights(&self) -> impl Iterator<Item = f64> {
        self.points
            .iter()
            .flat_map(|point| [point.y - point.reach, point.y + point.reach])
    }

    fn is_guide(&self) -> bool {
        self.style.ink == Ink::Muted && self.style.marker.is_none()
    }

    /// The unbroken stretches of points.
    fn stretches(&self) -> impl Iterator<Item = &[Point]> {
        self.points
            .split(|point| !(point.x + point.y).is_finite())
            .filter(|points| !points.is_empty())
    }
}

impl Point {
    pub const GAP: Point = Point::at(f64::NAN, f64::NAN);

    pub const fn at(x: f64, y: f64) -> Self {
        Point {
            x,
            y,
            reach: 0.0,
            is_marked: true,
        }
    }

    pub fn unmarked(x: f64, y: f64) -> Self {
        Point {
            is_marked: false,
            ..Point::at(x, y)
        }
    }

    /// With a 95% interval, if the standard error is defined.
    pub fn estimated(x: f64, estimate: Estimate) -> Self {
        Point {
            reach: (INTERVAL * estimate.standard_error).max(0.0),
            ..Point::at(x, estimate.value)
        }
    }
}

impl Style {
    pub const fn joined(ink: Ink, marker: Marker, fill: Fill, line: Dash) -> Self {
        Style {
            ink,
            marker: Some((marker, fill)),
            line: Some(line),
        }
    }

    pub const fn scattered(ink: Ink, marker: Marker, fill: Fill) -> Self {
        Style {
            ink,
            marker: Some((marker, fill)),
            line: None,
        }
    }
}

/// Each series that has something to show, once: the raw data first, and the guide lines last.
fn key(panels: &[Panel]) -> Vec<&Series> {
    let shown = panels
        .iter()
        .flat_map(|panel| &panel.series)
        .filter(|series| series.stretches().next().is_some());
    shown
        .unique_by(|series| &series.label)
        .sorted_by_key(|series| (series.is_guide(), series.style.ink != Ink::Muted))
        .collect()
}
