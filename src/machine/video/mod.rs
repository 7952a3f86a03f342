//! The picture on the screen, as pixels.

mod characters;
mod hires;

use super::{VideoSwitches, text};

/// The first text row under mixed graphics.
pub const FIRST_MIXED_ROW: usize = 20;
/// Cycles between changes of flashing text, which blinks about twice a second.
pub const FLASH_CYCLES: u64 = 14 * super::clock::CYCLES_PER_FRAME;

/// The sixteen colours in sRGB, in the order of `COLOR=`. Real sets vary; these are the values that MAME uses.
#[rustfmt::skip]
pub const PALETTE: [[u8; 3]; 16] = [
    [0x00, 0x00, 0x00], [0xA7, 0x0B, 0x40], [0x40, 0x1C, 0xF7], [0xE6, 0x28, 0xFF],
    [0x00, 0x74, 0x40], [0x80, 0x80, 0x80], [0x19, 0x90, 0xFF], [0xBF, 0x9C, 0xFF],
    [0x40, 0x63, 0x00], [0xE6, 0x6F, 0x00], [0x80, 0x80, 0x80], [0xFF, 0x8B, 0xBF],
    [0x19, 0xD7, 0x00], [0xBF, 0xE3, 0x08], [0x58, 0xF4, 0xBF], [0xFF, 0xFF, 0xFF],
];

const BLACK: u8 = 0;
const WHITE: u8 = 15;
/// Pixels to a screen byte: two for each of its seven dots.
const CELL_WIDTH: usize = 14;
const CELL_HEIGHT: usize = 8;

/// One frame, as indices into [`PALETTE`]. A pixel is half a hi-res dot wide, so it is twice as tall as it is wide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    lines: Vec<[u8; Self::WIDTH]>,
}

impl Picture {
    /// Pixels in a line.
    pub const WIDTH: usize = text::COLUMNS * CELL_WIDTH;
    /// Lines in a frame.
    pub const HEIGHT: usize = text::ROWS * CELL_HEIGHT;

    /// What `memory` shows in this video mode. Flashing text is inverse if `flash` is set, and otherwise normal.
    pub fn new(memory: &[u8; 0x10000], mode: VideoSwitches, flash: bool) -> Self {
        let draw = |y: usize| {
            let (row, scan) = (y / CELL_HEIGHT, y % CELL_HEIGHT);
            let bytes = text::row(memory, row, mode.page2);
            if is_text_row(mode, row) {
                std::array::from_fn(|x| {
                    let dots = characters::dots(bytes[x / CELL_WIDTH], scan, flash);
                    if dots >> (x % CELL_WIDTH / 2) & 1 != 0 {
                        WHITE
                    } else {
                        BLACK
                    }
                })
            } else if mode.hires {
                hires::line(memory, y, mode.page2)
            } else {
                // The low nibble is the upper block.
                std::array::from_fn(|x| bytes[x / CELL_WIDTH] >> (scan & 4) & 0x0F)
            }
        };
        Self {
            lines: (0..Self::HEIGHT).map(draw).collect(),
        }
    }

    /// The lines, from the top.
    pub fn lines(&self) -> &[[u8; Self::WIDTH]] {
        &self.lines
    }

    /// A PNG file of 560 by 384 square pixels.
    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, Self::WIDTH as u32, 2 * Self::HEIGHT as u32);
        encoder.set_color(png::ColorType::Rgb);
        let doubled = self.lines.iter().flat_map(|line| [line, line]).flatten();
        let pixels: Vec<u8> = doubled
            .flat_map(|&colour| PALETTE[usize::from(colour)])
            .collect();
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        writer.finish()?;
        Ok(file)
    }
}

/// Whether this one of the 24 rows shows text in this video mode.
pub fn is_text_row(mode: VideoSwitches, row: usize) -> bool {
    mode.text || mode.mixed && row >= FIRST_MIXED_ROW
}
