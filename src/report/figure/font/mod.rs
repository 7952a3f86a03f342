//! The typeface of every figure: the Latin, Greek and Cyrillic of Arimo (see `OFL.txt`).
//!
//! Arimo has Arial's widths, so a layout holds in an editor that substitutes that for it.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use ttf_parser::Face;

const FILE: &[u8] = include_bytes!("arimo.ttf");
/// In ems, for a character that a browser takes from another font: enough for CJK and emoji.
const FOREIGN_WIDTH: f32 = 1.25;

pub(super) const FAMILY: &str = "Arimo,Arial,Helvetica,sans-serif";

pub(super) static FACE: LazyLock<Face> =
    LazyLock::new(|| Face::parse(FILE, 0).expect("the built-in font is valid"));

/// The CSS rule that carries the font inside a page or an SVG file.
pub(crate) fn css() -> String {
    let data = BASE64_STANDARD.encode(FILE);
    format!("@font-face{{font-family:Arimo;src:url(data:font/ttf;base64,{data})}}")
}

pub(super) fn can_draw(text: &str) -> bool {
    text.chars().all(|c| FACE.glyph_index(c).is_some())
}

/// A character's width in ems.
pub(super) fn advance(character: char) -> f32 {
    FACE.glyph_index(character)
        .and_then(|glyph| FACE.glyph_hor_advance(glyph))
        .map_or(FOREIGN_WIDTH, |units| {
            f32::from(units) / f32::from(FACE.units_per_em())
        })
}

pub(super) fn width(text: &str, size: f32) -> f32 {
    text.chars().map(advance).sum::<f32>() * size
}

/// The text, with its middle cut out if it is wider than `room`: names often differ only at one end.
pub(super) fn shortened(text: &str, size: f32, room: f32) -> String {
    if width(text, size) <= room {
        return text.to_owned();
    }
    let half = |characters: &mut dyn Iterator<Item = char>| {
        let mut left = (room / size - advance('…')) / 2.0;
        let fits = |&c: &char| {
            left -= advance(c);
            left >= 0.0
        };
        characters.take_while(fits).collect::<Vec<_>>()
    };
    let (start, end) = (half(&mut text.chars()), half(&mut text.chars().rev()));
    start
        .into_iter()
        .chain(['…'])
        .chain(end.into_iter().rev())
        .collect()
}
