//! The Apple's screen as shapes, which stay sharp at any size.

use itertools::Itertools;

use super::drawing::{Drawing, Shape, Step, through};
use super::{Dash, Ink};
use crate::machine::video::Picture;

/// A monitor shows black around the picture.
const BORDER: f32 = 16.0;
/// A pixel is twice as tall as it is wide.
const LINE_HEIGHT: f32 = 2.0;
const BLACK: u8 = 0;

pub(super) fn draw(picture: &Picture) -> Drawing {
    let size @ [width, height] = [Picture::WIDTH as f32, LINE_HEIGHT * Picture::HEIGHT as f32]
        .map(|length| length + 2.0 * BORDER);
    let outline =
        through([[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]]).chain([Step::Close]);
    let tube = Shape::Path {
        steps: outline.collect(),
        fill: Some(Ink::Screen(BLACK)),
        stroke: None,
    };

    let runs = picture.lines().iter().enumerate().flat_map(|(row, line)| {
        let y = BORDER + LINE_HEIGHT * (row as f32 + 0.5);
        line.chunk_by(u8::eq).scan(BORDER, move |x, run| {
            let start = std::mem::replace(x, *x + run.len() as f32);
            Some((run[0], [[start, y], [*x, y]]))
        })
    });
    let lit = runs.filter(|&(colour, _)| colour != BLACK).into_group_map();
    let strokes = lit
        .into_iter()
        .sorted_by_key(|&(colour, _)| colour)
        .map(|(colour, runs)| {
            Shape::lines(
                runs.into_iter().flat_map(through),
                Ink::Screen(colour),
                LINE_HEIGHT,
                Dash::Solid,
            )
        });
    Drawing::of(size, [tube].into_iter().chain(strokes).collect())
}
