//! Hi-res dots, and the colours that a television makes of them.
//!
//! A colour cycle lasts four pixels, and a colour's number is the pattern of lit pixels within it.

use super::{BLACK, CELL_WIDTH, Picture, WHITE};
use crate::machine::text::COLUMNS;

const COLOUR_CYCLE: usize = 4;

pub(super) fn line(memory: &[u8; 0x10000], y: usize, page2: bool) -> [u8; Picture::WIDTH] {
    let page = if page2 { 0x4000 } else { 0x2000 };
    let start = page + 0x400 * (y % 8) + 0x80 * (y / 8 % 8) + COLUMNS * (y / 64);
    colours(&signal(&memory[start..][..COLUMNS]))
}

/// Which pixels are lit. Bit 7 delays a byte by one, and the pixel before stretches into the gap.
fn signal(bytes: &[u8]) -> [bool; Picture::WIDTH] {
    let mut lit = [false; Picture::WIDTH];
    for x in 0..Picture::WIDTH {
        let byte = bytes[x / CELL_WIDTH];
        lit[x] = match (x % CELL_WIDTH).checked_sub(usize::from(byte >> 7)) {
            Some(pixel) => byte >> (pixel / 2) & 1 != 0,
            None => x > 0 && lit[x - 1],
        };
    }
    lit
}

/// A run of lit pixels takes the colour of the phases that it covers, so two dots together are white.
/// A gap of one dot beside a coloured run is filled, so alternating dots are solid.
fn colours(lit: &[bool; Picture::WIDTH]) -> [u8; Picture::WIDTH] {
    let mut pixels = [BLACK; Picture::WIDTH];
    let mut previous = None;
    let mut end = 0;
    for run in lit.chunk_by(|a, b| a == b) {
        let start = end;
        end += run.len();
        if !run[0] {
            continue;
        }
        let colour = (start..end).fold(BLACK, |colour, x| colour | 1 << (x % COLOUR_CYCLE));
        pixels[start..end].fill(colour);
        if let Some((gap, before)) = previous.replace((end, colour))
            && start - gap <= COLOUR_CYCLE / 2
            && let Some(tint) = [before, colour].into_iter().find(|&side| side != WHITE)
        {
            pixels[gap..start].fill(tint);
        }
    }
    pixels
}
