//! Pictures in true pixels, by the kitty protocol or as sixels.

use std::io::{self, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::read::ZlibEncoder;
use itertools::Itertools;

use super::screen::Image;
use crate::machine::video::{PALETTE, Picture};

/// Removes our image from a kitty terminal.
pub(super) const KITTY_DELETE: &str = "\x1B_Ga=d,d=I,i=1986,q=2\x1B\\";
/// The most base64 characters in one of kitty's commands.
const KITTY_CHUNK: usize = 4096;
/// The most pixels in a sixel picture, where the terminal doesn't tell. It is xterm's limit, past which it cuts them off.
pub(super) const USUAL_SIXEL_LIMIT: (u16, u16) = (1000, 1000);
/// The size of a character, where the terminal doesn't tell it.
pub(super) const USUAL_CELL: (u16, u16) = (10, 20);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Graphics {
    /// True pixels if the terminal has them
    #[default]
    Auto,
    /// Block characters
    Blocks,
    /// True pixels, by the kitty protocol
    Kitty,
    /// True pixels, as sixels
    Sixel,
}

/// Writes `image` at the cursor, for the terminal to scale.
pub(super) fn kitty(out: &mut impl Write, image: &Image) -> io::Result<()> {
    let pixels: Vec<u8> = image
        .picture
        .lines()
        .iter()
        .flatten()
        .flat_map(|&colour| PALETTE[usize::from(colour)])
        .collect();
    let mut packed = Vec::new();
    ZlibEncoder::new(&pixels[..], Compression::fast()).read_to_end(&mut packed)?;
    let text = STANDARD.encode(packed);
    let (columns, rows) = (image.area.width, image.area.height);
    let mut keys = format!(
        "a=T,i=1986,p=1,C=1,f=24,o=z,s={},v={},c={columns},r={rows},",
        Picture::WIDTH,
        Picture::HEIGHT
    );
    let mut chunks = text.as_bytes().chunks(KITTY_CHUNK).peekable();
    while let Some(chunk) = chunks.next() {
        write!(
            out,
            "\x1B_G{}q=2,m={};",
            std::mem::take(&mut keys),
            u8::from(chunks.peek().is_some())
        )?;
        out.write_all(chunk)?;
        out.write_all(b"\x1B\\")?;
    }
    Ok(())
}

/// Writes `image` at the cursor, scaled for characters of `cell` pixels.
pub(super) fn sixel(out: &mut impl Write, image: &Image, cell: (u16, u16)) -> io::Result<()> {
    let width = usize::from(image.area.width) * usize::from(cell.0);
    let height = usize::from(image.area.height) * usize::from(cell.1) / 6 * 6;
    write!(out, "\x1BPq\"1;1;{width};{height}")?;
    for (index, levels) in PALETTE.iter().enumerate() {
        write!(
            out,
            "#{index};2;{}",
            levels
                .map(|level| (u32::from(level) * 100 + 127) / 255)
                .iter()
                .format(";")
        )?;
    }
    for top in (0..height).step_by(6) {
        // For each colour and column, which of the band's six pixels have it.
        let mut band = [[0_u8; Picture::WIDTH]; PALETTE.len()];
        for bit in 0..6 {
            let line = &image.picture.lines()[(top + bit) * Picture::HEIGHT / height];
            line.iter()
                .enumerate()
                .for_each(|(x, &colour)| band[usize::from(colour)][x] |= 1 << bit);
        }
        for (colour, columns) in band
            .iter()
            .enumerate()
            .filter(|(_, columns)| columns.iter().any(|&bits| bits != 0))
        {
            write!(out, "#{colour}")?;
            for (run, bits) in (0..width)
                .map(|x| columns[x * Picture::WIDTH / width])
                .dedup_with_count()
            {
                let character = char::from(b'?' + bits);
                if run > 1 {
                    write!(out, "!{run}{character}")?
                } else {
                    write!(out, "{character}")?
                }
            }
            out.write_all(b"$")?;
        }
        if top + 6 < height {
            out.write_all(b"-")?;
        }
    }
    out.write_all(b"\x1B\\")
}
