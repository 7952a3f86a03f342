//! The character generator.

use std::sync::LazyLock;

use super::CELL_HEIGHT;

const GLYPH_COUNT: usize = 64;
const GLYPHS_ACROSS: usize = 8;
const DOTS: u8 = 0x7F;

/// Each glyph's scan lines, with the leftmost dot in bit 0.
static GLYPHS: LazyLock<[[u8; CELL_HEIGHT]; GLYPH_COUNT]> = LazyLock::new(|| {
    let mut glyphs = [[0; CELL_HEIGHT]; GLYPH_COUNT];
    let drawings = include_str!("../../../roms/characters.txt")
        .lines()
        .filter(|line| line.starts_with(['.', '#']));
    for (index, line) in drawings.enumerate() {
        for (across, drawing) in line.split_whitespace().enumerate() {
            let dots = drawing
                .bytes()
                .rev()
                .fold(0, |dots, dot| dots << 1 | u8::from(dot == b'#'));
            glyphs[index / CELL_HEIGHT * GLYPHS_ACROSS + across][index % CELL_HEIGHT] = dots;
        }
    }
    glyphs
});

/// The lit dots on one scan line of a screen byte.
pub(super) fn dots(byte: u8, scan: usize, flash: bool) -> u8 {
    let dots = GLYPHS[usize::from(byte) % GLYPH_COUNT][scan];
    let inverse = byte < 0x40 || byte < 0x80 && flash;
    if inverse { dots ^ DOTS } else { dots }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_glyph_is_distinct_and_only_the_space_is_blank() {
        assert_eq!(GLYPHS.iter().collect::<HashSet<_>>().len(), GLYPH_COUNT);
        assert_eq!(GLYPHS[usize::from(b' ')], [0; CELL_HEIGHT]);
    }
}
