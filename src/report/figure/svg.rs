//! Figures as SVG: whole in a file, or panel by panel in a page that arranges them to fit.

use std::fmt::{self, Display};

use itertools::Itertools;

use super::drawing::{Anchor, Drawing, Shape, Step, Text};
use super::{Body, Figure, Ink, Panel, font, key, layout, screen};
use crate::report::text::markup;

pub(super) fn file(figure: &Figure) -> String {
    let (drawing, style) = match &figure.body {
        Body::Screen(picture) => (screen::draw(picture), String::new()),
        Body::Panels(panels) => (
            layout::sheet(panels),
            format!("<style>{}</style>", font::css()),
        ),
    };
    let (title, caption) = (markup(&figure.title), markup(&figure.caption));
    let paper = format!(
        r#"<rect width="100%" height="100%" fill="{}"/>"#,
        Ink::Paper
    );
    let content =
        format!("<title>{title}</title>\n<desc>{caption}</desc>\n{paper}\n{drawing}{style}");
    element(
        r#"xmlns="http://www.w3.org/2000/svg""#,
        drawing.size,
        content,
    ) + "\n"
}

/// The entries of a figure's key, and its panels, as elements for a page.
pub(crate) fn inline(figure: &Figure) -> [String; 2] {
    let labelled = |label: &str, drawing: Drawing| {
        element(
            &format!(r#"role="img" aria-label="{}""#, markup(label)),
            drawing.size,
            drawing,
        )
    };
    let described = |(panel, drawing): (&Panel, Drawing)| {
        let title = if panel.title.is_empty() {
            &figure.title
        } else {
            &panel.title
        };
        labelled(
            &format!("{title}: {} against {}", panel.y.label, panel.x.label),
            drawing,
        )
    };
    match &figure.body {
        Body::Screen(picture) => [
            String::new(),
            labelled(&figure.title, screen::draw(picture)),
        ],
        Body::Panels(panels) => [
            key(panels)
                .into_iter()
                .map(|series| labelled(&series.label, layout::key_entry(series)))
                .collect(),
            panels
                .iter()
                .zip(layout::each_panel(panels))
                .map(described)
                .collect(),
        ],
    }
}

/// The CSS that redraws inline figures for a dark page.
pub(crate) fn dark_css() -> String {
    let rule = |(ink, property): (Ink, &str)| {
        format!(
            r#"figure:not(#screen) [{property}="{ink}"]{{{property}:#{:06x}}}"#,
            ink.shades()[1]
        )
    };
    Ink::THEMED
        .into_iter()
        .cartesian_product(["fill", "stroke"])
        .map(rule)
        .collect()
}

fn element(attributes: &str, [width, height]: [f32; 2], content: impl Display) -> String {
    format!(
        r#"<svg {attributes} width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{}" fill="{}">{content}</svg>"#,
        font::FAMILY,
        Ink::Text,
    )
}

impl Display for Ink {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:06x}", self.shades()[0])
    }
}

impl Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.groups.iter().try_for_each(|(offset, shapes)| {
            writeln!(
                f,
                r#"<g transform="translate({})">{}</g>"#,
                Place(*offset),
                shapes.iter().format("")
            )
        })
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Shape::Text(Text {
                text,
                at: [x, y],
                size,
                anchor,
                is_turned,
            }) => {
                let anchor = match anchor {
                    Anchor::Start => "start",
                    Anchor::Middle => "middle",
                    Anchor::End => "end",
                };
                write!(
                    f,
                    r#"<text x="{}" y="{}" font-size="{size}" text-anchor="{anchor}""#,
                    Length(*x),
                    Length(*y)
                )?;
                if *is_turned {
                    write!(f, r#" transform="rotate(-90 {})""#, Place([*x, *y]))?;
                }
                write!(f, ">{}</text>", markup(text))
            }
            Shape::Path {
                steps,
                fill,
                stroke,
            } => {
                write!(f, r#"<path d="{}""#, steps.iter().format(""))?;
                match fill {
                    Some(ink) => write!(f, r#" fill="{ink}""#)?,
                    None => f.write_str(r#" fill="none""#)?,
                }
                if let Some(stroke) = stroke {
                    write!(
                        f,
                        r#" stroke="{}" stroke-width="{}""#,
                        stroke.ink,
                        Length(stroke.width)
                    )?;
                    if let Some(pattern) = stroke.dash.pattern() {
                        write!(f, r#" stroke-dasharray="{}""#, Place(pattern))?;
                    }
                }
                f.write_str("/>")
            }
        }
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Step::Move(at) => write!(f, "M{}", Place(at)),
            Step::Line(at) => write!(f, "L{}", Place(at)),
            Step::Close => f.write_str("Z"),
            Step::Circle {
                centre: [x, y],
                radius,
            } => {
                let radius = (radius * 10.0).round() / 10.0;
                let (radii, across) = (Place([radius; 2]), Length(2.0 * radius));
                write!(
                    f,
                    "M{}a{radii} 0 1 0 {across} 0a{radii} 0 1 0 -{across} 0Z",
                    Place([x - radius, y])
                )
            }
        }
    }
}

/// To a tenth of a unit. Whole numbers are much quicker to format than floats.
struct Length(f32);

struct Place([f32; 2]);

impl Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.0 * 10.0).round() as u32 {
            tenths if tenths % 10 == 0 => (tenths / 10).fmt(f),
            tenths => write!(f, "{}.{}", tenths / 10, tenths % 10),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", Length(self.0[0]), Length(self.0[1]))
    }
}
