//! Drawings as PNG files.

use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, StrokeDash, Transform};
use ttf_parser::OutlineBuilder;

use super::drawing::{Anchor, Drawing, Ink, Shape, Step, Text};
use super::font::{self, FACE};

/// Pixels to a unit, which makes 300 to the inch.
const SCALE: f32 = 3.0;
const PIXELS_PER_METRE: u32 = 11_811;

pub(super) fn encode(drawing: &Drawing) -> Result<Vec<u8>, png::EncodingError> {
    let [width, height] = drawing.size.map(|length| (length * SCALE).ceil() as u32);
    let mut pixmap = Pixmap::new(width, height).expect("a sheet has a size");
    pixmap.fill(colour(Ink::Paper));
    for ([x, y], shapes) in &drawing.groups {
        let transform = Transform::from_scale(SCALE, SCALE).pre_translate(*x, *y);
        for shape in shapes {
            match shape {
                Shape::Text(text) => draw_text(&mut pixmap, text, transform),
                Shape::Path {
                    steps,
                    fill,
                    stroke,
                } => {
                    let Some(path) = path(steps) else { continue };
                    if let Some(ink) = fill {
                        pixmap.fill_path(&path, &paint(*ink), FillRule::Winding, transform, None);
                    }
                    if let Some(stroke) = stroke {
                        let dash = stroke
                            .dash
                            .pattern()
                            .and_then(|pattern| StrokeDash::new(pattern.into(), 0.0));
                        let pen = tiny_skia::Stroke {
                            width: stroke.width,
                            dash,
                            ..Default::default()
                        };
                        pixmap.stroke_path(&path, &paint(stroke.ink), &pen, transform, None);
                    }
                }
            }
        }
    }

    // Journals ask for pictures without an alpha channel.
    let mut pixels = vec![[0; 3]; pixmap.pixels().len()];
    for (pixel, [red, green, blue, _]) in pixels.iter_mut().zip(pixmap.data().as_chunks().0) {
        *pixel = [*red, *green, *blue];
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: PIXELS_PER_METRE,
        yppu: PIXELS_PER_METRE,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(file)
}

fn colour(ink: Ink) -> Color {
    let [_, red, green, blue] = ink.shades()[0].to_be_bytes();
    Color::from_rgba8(red, green, blue, u8::MAX)
}

fn paint(ink: Ink) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour(ink));
    paint
}

fn path(steps: &[Step]) -> Option<tiny_skia::Path> {
    let mut path = PathBuilder::new();
    for step in steps {
        match *step {
            Step::Move([x, y]) => path.move_to(x, y),
            Step::Line([x, y]) => path.line_to(x, y),
            Step::Close => path.close(),
            Step::Circle {
                centre: [x, y],
                radius,
            } => path.push_circle(x, y, radius),
        }
    }
    path.finish()
}

fn draw_text(pixmap: &mut Pixmap, text: &Text, transform: Transform) {
    let em = f32::from(FACE.units_per_em());
    let before = match text.anchor {
        Anchor::Start => 0.0,
        Anchor::Middle => 0.5,
        Anchor::End => 1.0,
    };
    let mut pen = Pen {
        path: PathBuilder::new(),
        x: -before * font::width(&text.text, em),
    };
    for character in text.text.chars() {
        FACE.outline_glyph(FACE.glyph_index(character).unwrap_or_default(), &mut pen);
        pen.x += em * font::advance(character);
    }
    let transform = transform
        .pre_translate(text.at[0], text.at[1])
        .pre_rotate(if text.is_turned { -90.0 } else { 0.0 })
        .pre_scale(text.size / em, -text.size / em);
    if let Some(path) = pen.path.finish() {
        pixmap.fill_path(&path, &paint(Ink::Text), FillRule::Winding, transform, None);
    }
}

/// Gathers a line of glyphs into one path, in the font's units.
struct Pen {
    path: PathBuilder,
    x: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, y1, self.x + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path
            .cubic_to(self.x + x1, y1, self.x + x2, y2, self.x + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
