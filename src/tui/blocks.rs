//! Graphics as block characters, for terminals without true pixels.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;

use crate::machine::video::{PALETTE, Picture};

const BLACK: u8 = 0;
/// Indexed by the quarters that are in the foreground: 1 and 2 above, 4 and 8 below.
const QUADRANTS: [char; 16] = [
    ' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█',
];
/// The nearest of a 256-colour terminal's to each of the sixteen.
const INDEXED: [u8; 16] = [
    16, 125, 57, 165, 29, 244, 33, 147, 58, 166, 244, 211, 40, 148, 85, 231,
];

pub(super) fn colour(index: u8, true_colour: bool) -> Color {
    let [red, green, blue] = PALETTE[usize::from(index)];
    if true_colour {
        Color::Rgb(red, green, blue)
    } else {
        Color::Indexed(INDEXED[usize::from(index)])
    }
}

/// Fills `area` with these lines of a picture, at four dots and two colours to a character.
pub(super) fn draw(
    lines: &[[u8; Picture::WIDTH]],
    area: Rect,
    buffer: &mut Buffer,
    true_colour: bool,
) {
    let part = |index: usize, parts: u16, length: usize| {
        let edge = |index: usize| index * length / (2 * usize::from(parts));
        edge(index)..edge(index + 1).max(edge(index) + 1)
    };
    for cell in area.positions() {
        let (x, y) = (usize::from(cell.x - area.x), usize::from(cell.y - area.y));
        let quarters = [0, 1, 2, 3].map(|quarter| {
            let (columns, rows) = (
                part(2 * x + quarter % 2, area.width, Picture::WIDTH),
                part(2 * y + quarter / 2, area.height, lines.len()),
            );
            commonest_lit(
                lines[rows]
                    .iter()
                    .flat_map(|line| &line[columns.clone()])
                    .copied(),
            )
        });
        let front = commonest_lit(quarters);
        let back = if quarters.contains(&BLACK) {
            BLACK
        } else {
            commonest_lit(quarters.into_iter().filter(|&own| own != front))
        };
        let is_front = |own: u8| own != BLACK && own != back;
        let shape = quarters
            .iter()
            .rfold(0, |shape, &own| shape << 1 | usize::from(is_front(own)));
        buffer[cell]
            .set_char(QUADRANTS[shape])
            .set_fg(colour(front, true_colour))
            .set_bg(colour(back, true_colour));
    }
}

/// Black only if all are, so that thin lines survive shrinking.
fn commonest_lit(pixels: impl IntoIterator<Item = u8>) -> u8 {
    let mut counts = [0_u32; 16];
    pixels
        .into_iter()
        .for_each(|pixel| counts[usize::from(pixel)] += 1);
    (1..16)
        .filter(|&colour| counts[usize::from(colour)] > 0)
        .max_by_key(|&colour| counts[usize::from(colour)])
        .unwrap_or(BLACK)
}
