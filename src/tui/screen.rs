//! The II+'s screen, within an area of the terminal.

use ratatui::Frame;
use ratatui::layout::{Constraint, Margin, Rect, Size};
use ratatui::style::{Modifier, Style, Stylize};
use ratatui::widgets::Block;

use super::blocks;
use crate::machine::Machine;
use crate::machine::text::{self, COLUMNS, ROWS};
use crate::machine::video::{self, FLASH_CYCLES, Picture};

pub(super) const TEXT_WIDTH: u16 = COLUMNS as u16;
pub(super) const TEXT_HEIGHT: u16 = ROWS as u16;
/// In fewer characters, blocks serve better.
const MIN_IMAGE: Size = Size::new(16, 6);
const BLACK: u8 = 0;
const WHITE: u8 = 15;

/// What the terminal can show.
#[derive(Clone, Copy, Default)]
pub(super) struct Abilities {
    pub true_colour: bool,
    /// In characters, if it can show true pixels.
    pub largest_image: Option<Size>,
}

/// A picture for the terminal to show in true pixels, over an area left blank.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Image {
    pub area: Rect,
    pub picture: Picture,
}

pub(super) fn draw(
    frame: &mut Frame,
    room: Rect,
    machine: &Machine,
    abilities: Abilities,
) -> Option<Image> {
    let mode = machine.video_switches();
    let flash = (machine.cycles() / FLASH_CYCLES).is_multiple_of(2);
    let has_border = room.width >= TEXT_WIDTH + 2 && room.height >= TEXT_HEIGHT + 2;
    let inner = if has_border {
        room.inner(Margin::new(1, 1))
    } else {
        room
    };
    let graphic_rows = (0..ROWS)
        .take_while(|&row| !video::is_text_row(mode, row))
        .count() as u16;
    let largest = abilities.largest_image.unwrap_or_default();
    let in_pixels =
        graphic_rows > 0 && largest.width >= MIN_IMAGE.width && largest.height >= MIN_IMAGE.height;
    let (width, graphic_height) = match graphic_rows {
        0 => (TEXT_WIDTH, 0),
        // An image that reaches the last row scrolls some terminals.
        _ if in_pixels => four_by_three(
            inner.width.min(largest.width),
            (inner.height - u16::from(!has_border)).min(largest.height),
            TEXT_HEIGHT,
        ),
        _ if mode.hires => {
            let (width, height) = four_by_three(
                inner.width,
                inner.height - (TEXT_HEIGHT - graphic_rows),
                graphic_rows,
            );
            (width, height.max(graphic_rows))
        }
        // Whole multiples keep lo-res blocks even.
        _ => {
            let tall = ((inner.height - (TEXT_HEIGHT - graphic_rows)) / graphic_rows)
                .min(inner.width / TEXT_WIDTH);
            (
                TEXT_WIDTH * (inner.width / TEXT_WIDTH).min(2 * tall),
                graphic_rows * tall,
            )
        }
    };
    let text_rows = if in_pixels {
        0
    } else {
        TEXT_HEIGHT - graphic_rows
    };
    let area = inner.centered(
        Constraint::Length(width),
        Constraint::Length(graphic_height + text_rows),
    );
    if has_border {
        frame.render_widget(Block::bordered().dim(), area.outer(Margin::new(1, 1)));
    }
    let picture = || Picture::new(machine.memory(), mode, flash);
    if in_pixels {
        return Some(Image {
            area,
            picture: picture(),
        });
    }
    let [black, white] = [BLACK, WHITE].map(|index| blocks::colour(index, abilities.true_colour));
    let buffer = frame.buffer_mut();
    buffer.set_style(area, Style::new().fg(white).bg(black));
    if graphic_rows > 0 {
        let lines = usize::from(graphic_rows) * Picture::HEIGHT / ROWS;
        blocks::draw(
            &picture().lines()[..lines],
            Rect {
                height: graphic_height,
                ..area
            },
            buffer,
            abilities.true_colour,
        );
    }
    for (row, y) in (graphic_rows.into()..ROWS).zip(area.y + graphic_height..) {
        for (&byte, x) in text::row(machine.memory(), row, mode.page2)
            .iter()
            .zip(area.x + (width - TEXT_WIDTH) / 2..)
        {
            let is_inverse = byte < 0x40 || byte < 0x80 && flash;
            buffer[(x, y)].set_char(text::character(byte)).modifier = if is_inverse {
                Modifier::REVERSED
            } else {
                Modifier::empty()
            };
        }
    }
    None
}

/// The largest size within the one given that shows `rows` of the 24 in a monitor's proportions,
/// taking a character to be twice as tall as it is wide.
fn four_by_three(width: u16, height: u16, rows: u16) -> (u16, u16) {
    /// The characters across a screen that is 24 high.
    const ACROSS: u16 = 64;
    let width = width.min(height.min(Picture::HEIGHT as u16 / 2) * ACROSS / rows);
    (width, width * rows / ACROSS)
}
