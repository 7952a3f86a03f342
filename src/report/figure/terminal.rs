//! Figures as characters, two panels abreast in 80 columns.

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{Canvas, Line};

use super::{Fill, Marker, Panel, Point, Series, key};
use crate::report::text::{printable, wrapped};

const COLUMNS: u16 = 39;
/// Rows inside the axes.
const ROWS: u16 = 11;
/// Marks a cell that holds points of two series.
const SHARED: char = '◈';

/// The key and the panels, with neither error bars nor guide lines.
pub(super) fn plot(panels: &[Panel]) -> String {
    let entries = key(panels)
        .into_iter()
        .filter_map(|series| Some(format!("{} {}", symbol(series)?, series.label)));
    let rows = panels.chunks(2).flat_map(|pair| {
        let blocks = pair.iter().map(draw).collect_vec();
        (0..blocks[0].len()).map(move |row| {
            blocks
                .iter()
                .map(|block| &block[row])
                .join("  ")
                .trim_end()
                .to_owned()
        })
    });
    let plot = rows.skip_while(String::is_empty).join("\n");
    let shared = plot.contains(SHARED).then(|| format!("{SHARED} Both"));
    format!("{}\n{plot}", wrapped(&entries.chain(shared).join("   ")))
}

fn symbol(series: &Series) -> Option<char> {
    let (marker, fill) = series.style.marker?;
    let [open, solid] = match marker {
        Marker::Circle => ['○', '●'],
        Marker::Triangle => ['△', '▲'],
        Marker::Square => ['□', '■'],
        Marker::Diamond => ['◇', '◆'],
    };
    Some(if fill == Fill::Open { open } else { solid })
}

/// A panel's rows, each of the full width.
fn draw(panel: &Panel) -> Vec<String> {
    let left = panel
        .y
        .ticks
        .iter()
        .map(|(_, label)| length(label))
        .max()
        .unwrap_or(0)
        + 1;
    let area = Rect::new(left + 1, 1, COLUMNS - left - 1, ROWS);
    let mut buffer = Buffer::empty(Rect::new(0, 0, COLUMNS, ROWS + 4));
    // In cells from the middle of the bottom left one. The outermost ticks get rows of their own.
    let heights = panel
        .y
        .ticks
        .iter()
        .map(|(value, _)| panel.y.position(*value));
    let (lowest, highest) = heights.minmax().into_option().unwrap_or((0.0, 1.0));
    let across = |x: f64| panel.x.position(x) * f64::from(area.width - 1);
    let up = |y: f64| {
        ((panel.y.position(y) - lowest) / (highest - lowest)).clamp(0.0, 1.0) * f64::from(ROWS - 1)
    };
    let column = |x: f64| area.x + across(x).round() as u16;
    let row = |y: f64| ROWS - up(y).round() as u16;

    // Braille has two dots by four to a cell; the bounds are the middles of the outermost dots.
    Canvas::default()
        .x_bounds([-0.25, f64::from(area.width) - 0.75])
        .y_bounds([-0.375, f64::from(ROWS) - 0.625])
        .paint(|canvas| {
            let joined = panel
                .series
                .iter()
                .filter(|series| series.style.line.is_some() && !series.is_guide());
            for (from, to) in joined
                .flat_map(Series::stretches)
                .flat_map(|points| points.iter().tuple_windows::<(&Point, _)>())
            {
                canvas.draw(&Line::new(
                    across(from.x),
                    up(from.y),
                    across(to.x),
                    up(to.y),
                    Color::Reset,
                ));
            }
        })
        .render(area, &mut buffer);
    for series in &panel.series {
        for (point, symbol) in series
            .stretches()
            .flatten()
            .cartesian_product(symbol(series))
        {
            let cell = &mut buffer[(column(point.x), row(point.y))];
            let is_another = |shown: char| shown != symbol && ('■'..='◯').contains(&shown);
            cell.set_char(if cell.symbol().starts_with(is_another) {
                SHARED
            } else {
                symbol
            });
        }
    }

    let mut write = |x: u16, y: u16, text: &str| {
        buffer.set_string(
            x.min(COLUMNS.saturating_sub(length(text))),
            y,
            text,
            Color::Reset,
        )
    };
    (1..=ROWS).for_each(|y| write(left, y, "│"));
    write(
        left,
        ROWS + 1,
        &format!("└{}", "─".repeat(area.width.into())),
    );
    for (value, label) in &panel.y.ticks {
        write(left - 1 - length(label), row(*value), &format!("{label} ┤"));
    }
    let centred = |middle: u16, text: &str| middle.saturating_sub(length(text) / 2);
    let has_room = |a: &str, b: &str, share: f64| {
        f64::from(length(a).max(length(b)) + 2) <= share * f64::from(area.width - 1)
    };
    for (value, label) in panel.x.spaced_ticks(has_room) {
        write(column(*value), ROWS + 1, "┬");
        write(centred(column(*value), label), ROWS + 2, label);
    }
    for (y, text) in [(0, &printable(&panel.title)), (ROWS + 3, &panel.x.label)] {
        write(centred(area.x + area.width / 2, text), y, text);
    }
    let rows = buffer.content.chunks(COLUMNS.into());
    rows.map(|cells| cells.iter().map(|cell| cell.symbol()).collect())
        .collect()
}

fn length(text: &str) -> u16 {
    text.chars().take(COLUMNS.into()).count() as u16
}
