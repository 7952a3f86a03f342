//! Rows of text in a space that may be too small for them.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

/// Stands where text has been cut off.
pub(super) const MORE: &str = "…";

/// `text` in rows of at most `width` characters, broken at spaces where there are any.
pub(super) fn wrap(text: &str, width: u16) -> Vec<Line<'static>> {
    let rows = textwrap::wrap(text, usize::from(width)).into_iter();
    rows.map(|row| Line::raw(row.into_owned())).collect()
}

/// Draws the rows, marking each that is too long, and the last if there are more.
pub(super) fn draw(frame: &mut Frame, area: Rect, rows: Vec<Line>) {
    let is_cut = |y: u16| {
        let index = usize::from(y - area.y);
        let is_long = rows
            .get(index)
            .is_some_and(|row| row.width() > area.width.into());
        is_long || y + 1 == area.bottom() && rows.len() > index + 1
    };
    let cut: Vec<_> = area
        .rows()
        .filter(|row| row.width > 0 && is_cut(row.y))
        .collect();
    frame.render_widget(Paragraph::new(rows), area);
    for row in cut {
        frame.buffer_mut()[(row.right() - 1, row.y)].set_symbol(MORE);
    }
}
