//! The few shapes that a laid-out figure is made of. Units are hundredths of an inch, with y downwards.

use super::Dash;
use crate::machine::video::PALETTE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ink {
    Text,
    Muted,
    Faint,
    Grid,
    Paper,
    Blue,
    Orange,
    Green,
    Purple,
    /// One of the Apple's sixteen colours.
    Screen(u8),
}

#[derive(Default)]
pub(super) struct Drawing {
    pub size: [f32; 2],
    /// Each with the offset of its origin.
    pub groups: Vec<([f32; 2], Vec<Shape>)>,
}

pub(super) enum Shape {
    Path {
        steps: Vec<Step>,
        fill: Option<Ink>,
        stroke: Option<Stroke>,
    },
    Text(Text),
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Move([f32; 2]),
    Line([f32; 2]),
    Close,
    Circle { centre: [f32; 2], radius: f32 },
}

#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub ink: Ink,
    pub width: f32,
    pub dash: Dash,
}

pub(super) struct Text {
    pub text: String,
    /// A point on the baseline.
    pub at: [f32; 2],
    pub size: f32,
    pub anchor: Anchor,
    /// It reads from the bottom up.
    pub is_turned: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

impl Ink {
    /// Those that change on a dark page.
    pub const THEMED: [Ink; 9] = [
        Ink::Text,
        Ink::Muted,
        Ink::Faint,
        Ink::Grid,
        Ink::Paper,
        Ink::Blue,
        Ink::Orange,
        Ink::Green,
        Ink::Purple,
    ];

    /// As 0xRRGGBB, on white paper and on a dark page.
    pub fn shades(self) -> [u32; 2] {
        match self {
            Ink::Text => [0x1b1b1b, 0xe4e4e2],
            Ink::Muted => [0x6b6b6b, 0xa0a0a0],
            Ink::Faint => [0xbdbdbd, 0x585c63],
            Ink::Grid => [0xe6e6e6, 0x303338],
            Ink::Paper => [0xffffff, 0x16181b],
            Ink::Blue => [0x14539a, 0x7db7f5],
            Ink::Orange => [0xd55e00, 0xf5a05a],
            Ink::Green => [0x00805e, 0x4fcfa4],
            Ink::Purple => [0x9c4a8b, 0xe09bd2],
            Ink::Screen(colour) => {
                let [red, green, blue] = PALETTE[usize::from(colour)];
                [u32::from_be_bytes([0, red, green, blue]); 2]
            }
        }
    }
}

impl Dash {
    /// The lengths of a dash and a gap.
    pub(super) fn pattern(self) -> Option<[f32; 2]> {
        match self {
            Dash::Solid => None,
            Dash::Dashed => Some([6.0, 3.0]),
            Dash::Dotted => Some([1.5, 3.0]),
        }
    }
}

impl Drawing {
    pub fn of(size: [f32; 2], shapes: Vec<Shape>) -> Self {
        Drawing {
            size,
            groups: vec![([0.0, 0.0], shapes)],
        }
    }

    /// Puts another drawing's top left corner at this place, and grows to hold it.
    pub fn place(&mut self, [x, y]: [f32; 2], other: Drawing) {
        self.size = [
            self.size[0].max(x + other.size[0]),
            self.size[1].max(y + other.size[1]),
        ];
        self.groups.extend(
            other
                .groups
                .into_iter()
                .map(|([dx, dy], shapes)| ([x + dx, y + dy], shapes)),
        );
    }
}

impl Shape {
    pub fn lines(steps: impl IntoIterator<Item = Step>, ink: Ink, width: f32, dash: Dash) -> Self {
        Shape::Path {
            steps: steps.into_iter().collect(),
            fill: None,
            stroke: Some(Stroke { ink, width, dash }),
        }
    }

    pub fn text(text: &str, at: [f32; 2], size: f32, anchor: Anchor) -> Self {
        Shape::Text(Text {
            text: text.into(),
            at,
            size,
            anchor,
            is_turned: false,
        })
    }
}

/// The steps through some points.
pub(super) fn through(points: impl IntoIterator<Item = [f32; 2]>) -> impl Iterator<Item = Step> {
    points.into_iter().enumerate().map(|(index, at)| {
        if index == 0 {
            Step::Move(at)
        } else {
            Step::Line(at)
        }
    })
}
