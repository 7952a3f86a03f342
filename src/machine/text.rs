//! The text page as characters.

/// Characters in a row.
pub const COLUMNS: usize = 40;
/// Rows on the screen.
pub const ROWS: usize = 24;

/// The screen bytes of one row of the text and lo-res page.
pub fn row(memory: &[u8; 0x10000], row: usize, page2: bool) -> &[u8] {
    let page = if page2 { 0x800 } else { 0x400 };
    &memory[page + 0x80 * (row % 8) + COLUMNS * (row / 8)..][..COLUMNS]
}

/// The character that a screen byte shows, whether normal, inverse or flashing.
pub fn character(byte: u8) -> char {
    let glyph = byte & 0x3F;
    char::from(if glyph < 0x20 { glyph + 0x40 } else { glyph })
}

/// The page's rows, without trailing spaces.
pub fn lines(memory: &[u8; 0x10000], page2: bool) -> Vec<String> {
    let line = |index| {
        row(memory, index, page2)
            .iter()
            .copied()
            .map(character)
            .collect::<String>()
    };
    (0..ROWS)
        .map(|index| line(index).trim_end().to_owned())
        .collect()
}
