//! The ROM's hi-res routines, called as machine code, against a plain model of the screen.

use std::f64::consts::PI;

use proptest::prelude::*;
use xval::applesoft::ArithmeticError;
use xval::machine::Machine;

use crate::rom_calls::{call, label, ready};
use crate::support::seeded;

const PATTERNS: [u8; 8] = [0, 42, 85, 127, 128, 170, 213, 255];
const PAGE_SIZE: usize = 0x2000;
const SHAPE: u16 = 0x60F8;

type Dot = (i32, i32);

/// One page, as the model expects it, beside the machine that draws on it.
struct Canvas {
    machine: Machine,
    address: usize,
    expected: Vec<u8>,
    colour: u8,
}

impl Canvas {
    /// A page filled with a busy background.
    fn new(second_page: bool, colour: u8) -> Self {
        let mut machine = ready();
        let address = if second_page { 0x4000 } else { 0x2000 };
        let expected: Vec<_> = (0..PAGE_SIZE).map(|i| ((i * i) % 251) as u8).collect();
        machine.poke(address, &expected);
        machine.poke(0xE6, &[(address >> 8) as u8]);
        call(&mut machine, 0xF6F0, [0, colour, 0]).unwrap();
        Self {
            machine,
            address: address.into(),
            expected,
            colour,
        }
    }

    /// Calls HPOSN or HPLOT.
    fn call_at(&mut self, address: u16, (x, y): Dot) {
        call(
            &mut self.machine,
            address,
            [y as u8, x as u8, (x >> 8) as u8],
        )
        .unwrap();
    }

    fn pattern(&self, odd_byte: bool) -> u8 {
        let flips = odd_byte && matches!(self.colour, 1 | 2 | 5 | 6);
        PATTERNS[usize::from(self.colour)] ^ if flips { 0x7F } else { 0 }
    }

    fn byte_and_bit(&mut self, (x, y): Dot) -> (&mut u8, u8) {
        let offset = 0x400 * (y % 8) + 0x80 * (y / 8 % 8) + 40 * (y / 64) + x / 7;
        (&mut self.expected[offset as usize], 1 << (x % 7))
    }

    /// Whether the plot left the byte unchanged.
    fn plot(&mut self, dot: Dot) -> bool {
        let pattern = self.pattern(dot.0 / 7 % 2 == 1);
        let (byte, bit) = self.byte_and_bit(dot);
        let (before, mask) = (*byte, bit | 0x80);
        *byte = before & !mask | pattern & mask;
        *byte == before
    }

    /// Whether the dot is now lit.
    fn flip(&mut self, dot: Dot) -> bool {
        let (byte, bit) = self.byte_and_bit(dot);
        *byte ^= bit;
        *byte & bit != 0
    }

    fn line(&mut self, from: Dot, to: Dot) {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let (mut i, mut j) = (0, 0);
        for _ in 0..=dx.abs() + dy.abs() {
            self.plot((from.0 + i * dx.signum(), from.1 + j * dy.signum()));
            if (i + 1) * dy.abs() <= (j + 1) * dx.abs() {
                i += 1;
            } else {
                j += 1;
            }
        }
    }

    /// Draws a shape, moving `pen`, and gives the collision count.
    fn shape(&mut self, pen: &mut Dot, shape: &[u8], rotation: u8, scale: u8, flips: bool) -> u8 {
        let (sine, cosine) = (f64::from(rotation % 16) * PI / 32.0).sin_cos();
        let strides = [cosine, sine].map(|part| (256.0 * part).round() as u32);
        let vectors = shape
            .iter()
            .flat_map(|byte| [0, 3, 6].map(|shift| byte >> shift))
            .enumerate()
            .filter(|&(place, rest)| rest != 0 || place == 0);
        let mut collisions = 0u8;
        for (_, vector) in vectors {
            for n in 1..=u32::from(scale.wrapping_sub(1)) + 1 {
                for (turn, stride) in (0..).zip(strides) {
                    if (128 + n * stride) / 256 == (128 + (n - 1) * stride) / 256 {
                        continue;
                    }
                    if vector & 4 != 0 {
                        let collided = if flips {
                            self.flip(*pen)
                        } else {
                            self.plot(*pen)
                        };
                        collisions = collisions.wrapping_add(collided.into());
                    }
                    let direction = (vector % 4 + rotation / 16 + turn) % 4;
                    let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][usize::from(direction)];
                    *pen = ((pen.0 + dx).rem_euclid(280), (pen.1 + dy).rem_euclid(192));
                }
            }
        }
        collisions
    }

    fn first_wrong_byte(&self) -> Option<usize> {
        let page = &self.machine.memory()[self.address..][..PAGE_SIZE];
        page.iter()
            .zip(&self.expected)
            .position(|(got, expected)| got != expected)
    }

    fn last_coordinates(&self) -> Dot {
        (
            self.machine.peek_word(0xE0).into(),
            self.machine.peek(0xE2).into(),
        )
    }
}

fn dot() -> impl Strategy<Value = Dot> {
    let edgy = |end: i32| prop_oneof![3 => 0..end, 1 => Just(0), 1 => Just(end - 1), 1 => end - 26..end - 22];
    (edgy(280), edgy(192))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn lines_follow_the_stepping_rule(page: bool, colour in 0u8..8, dots in prop::collection::vec(dot(), 2..5)) {
        let mut canvas = Canvas::new(page, colour);
        canvas.call_at(0xF457, dots[0]);
        canvas.plot(dots[0]);
        prop_assert_eq!(canvas.first_wrong_byte(), None);
        // A line keeps the colour last plotted.
        call(&mut canvas.machine, 0xF6F0, [0, 7 - colour, 0]).unwrap();
        for &[from, (x, y)] in dots.array_windows() {
            call(&mut canvas.machine, 0xF53A, [x as u8, (x >> 8) as u8, y as u8]).unwrap();
            canvas.line(from, (x, y));
            prop_assert_eq!(canvas.first_wrong_byte(), None);
            prop_assert_eq!(canvas.last_coordinates(), (x, y));
        }
    }

    #[test]
    fn shapes_turn_scale_wrap_and_collide(
        page: bool,
        colour in 0u8..8,
        mut pen in dot(),
        first in prop_oneof![Just(0), any::<u8>()],
        rest in prop::collection::vec(1u8.., 0..12),
        at_pointer: bool,
        drawings in prop::array::uniform2((any::<u8>(), prop_oneof![4 => 0u8..9, 1 => any::<u8>()], any::<bool>())),
    ) {
        let mut canvas = Canvas::new(page, colour);
        let shape = [&[first], &rest[..]].concat();
        canvas.machine.poke(SHAPE, &shape);
        canvas.call_at(0xF411, pen);
        for (rotation, scale, flips) in drawings {
            canvas.machine.poke(0xE7, &[scale]);
            let [low, high] = SHAPE.to_le_bytes();
            let entry = if flips { 0xF65D } else { 0xF601 };
            if at_pointer {
                canvas.machine.poke(0x1A, &[low, high]);
                call(&mut canvas.machine, entry + 4, [rotation, 0, 0]).unwrap();
            } else {
                call(&mut canvas.machine, entry, [rotation, low, high]).unwrap();
            }
            let collisions = canvas.shape(&mut pen, &shape, rotation, scale, flips);
            prop_assert_eq!(canvas.first_wrong_byte(), None);
            prop_assert_eq!(canvas.machine.peek(0xEA), collisions);
        }
        call(&mut canvas.machine, 0xF5CB, [0; 3]).unwrap();
        prop_assert_eq!(canvas.last_coordinates(), pen);
    }

    #[test]
    fn the_pen_moves_right_and_down_from_where_it_was_saved(
        page: bool,
        colour in 0u8..8,
        mut pen in dot(),
        downwards in prop::collection::vec(any::<bool>(), 0..40),
        elsewhere in prop::option::of(dot()),
    ) {
        let mut canvas = Canvas::new(page, colour);
        canvas.call_at(0xF411, pen);
        let mut y = canvas.machine.registers().y;
        if let Some(elsewhere) = elsewhere {
            let saved = [0x1C, 0x26, 0x27, 0x30].map(|cell| (cell, canvas.machine.peek(cell)));
            canvas.call_at(0xF411, elsewhere);
            for (cell, byte) in saved {
                canvas.machine.poke(cell, &[byte]);
            }
        }
        for is_down in downwards {
            for entry in [if is_down { 0xF504 } else { 0xF48A }, 0xF45A] {
                let registers = call(&mut canvas.machine, entry, [0, 77, y]).unwrap();
                prop_assert_eq!(registers.x, 77);
                y = registers.y;
            }
            pen = ((pen.0 + i32::from(!is_down)) % 280, (pen.1 + i32::from(is_down)) % 192);
            canvas.plot(pen);
        }
        prop_assert_eq!(canvas.first_wrong_byte(), None);
        if elsewhere.is_none() {
            call(&mut canvas.machine, 0xF5CB, [0; 3]).unwrap();
            prop_assert_eq!(canvas.last_coordinates(), pen);
        }
    }

    #[test]
    fn a_relative_line_starts_at_the_pen(colour in 0u8..8, a in dot(), b in dot()) {
        let (from, to) = ((a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1)));
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        let mut canvas = Canvas::new(false, colour);
        canvas.call_at(0xF411, from);
        call(&mut canvas.machine, 0xF530, [across as u8, (across >> 8) as u8, down as u8]).unwrap();
        canvas.line(from, to);
        prop_assert_eq!(canvas.first_wrong_byte(), None);
    }

    #[test]
    fn a_table_gives_each_of_its_shapes(table in 0x6000u16..0x6100, count: u8, number in 1u8.., offset in 0u16..0x4000) {
        let mut machine = ready();
        machine.poke(0xE8, &table.to_le_bytes());
        machine.poke(table, &[count]);
        machine.poke(table + 2 * u16::from(number), &offset.to_le_bytes());
        let found = call(&mut machine, label("hires_select_shape"), [0, number, 0]).map(|_| machine.peek_word(0x1A));
        let expected = if number <= count { Ok(table + offset) } else { Err(ArithmeticError::IllegalQuantity) };
        prop_assert_eq!(found, expected);
    }
}

#[test]
fn a_page_fills_with_the_colour_last_plotted_or_with_black() {
    for colour in 0..8 {
        let mut canvas = Canvas::new(colour >= 4, colour);
        canvas.call_at(0xF457, (0, 0));
        call(&mut canvas.machine, 0xF3F6, [0; 3]).unwrap();
        canvas.expected = (0..PAGE_SIZE).map(|i| canvas.pattern(i % 2 == 1)).collect();
        assert_eq!(canvas.first_wrong_byte(), None, "colour {colour}");
        let filled = std::mem::replace(&mut canvas.expected, vec![0; PAGE_SIZE]);
        let registers = call(&mut canvas.machine, 0xF3F2, [9; 3]).unwrap();
        assert_eq!(
            (registers.a, registers.x, canvas.first_wrong_byte()),
            (0, 9, None)
        );
        call(
            &mut canvas.machine,
            0xF3F4,
            [PATTERNS[usize::from(colour)], 0, 0],
        )
        .unwrap();
        canvas.expected = filled;
        assert_eq!(canvas.first_wrong_byte(), None, "colour {colour}");
    }
}

#[test]
fn each_page_is_shown_and_cleared() {
    for (second_page, address) in [(false, 0xF3E2), (true, 0xF3D8)] {
        let mut canvas = Canvas::new(second_page, 3);
        canvas.machine.poke(0xE6, &[0x60]);
        let registers = call(&mut canvas.machine, address, [9; 3]).unwrap();
        assert_eq!((registers.a, registers.x), (0, 9));
        canvas.expected.fill(0);
        assert_eq!(canvas.first_wrong_byte(), None);
        let video = canvas.machine.video_switches();
        let switches = [video.text, video.hires, video.page2, video.mixed];
        assert_eq!(switches, [false, true, second_page, !second_page]);
    }
}

#[test]
fn a_page_can_be_cleared_unseen_or_shown_uncleared() {
    for (entry, a, cleared, mixed) in [
        (0xF3DE, 0, 0x4000..0x6000, false),
        (0xF3E4, 0x60, 0x6000..0x8000, true),
        (0xF3E4, 0xF3, 0..0, true),
    ] {
        let mut machine = ready();
        machine.poke(0x800, &[1; 0xB800]);
        call(&mut machine, entry, [a, 0, 0]).unwrap();
        let is_right = |address| (machine.peek(address) == 0) == cleared.contains(&address);
        assert!((0x800..0xC000).all(is_right), "{entry:X}");
        let video = machine.video_switches();
        assert_eq!(
            [video.text, video.hires, video.page2, video.mixed],
            [false, true, false, mixed]
        );
    }
}

#[test]
fn a_colour_from_8_up_is_refused() {
    let mut machine = ready();
    for colour in 0..=255 {
        let set = call(&mut machine, 0xF6EC, [0, colour, 0]).map(|_| machine.peek(0xE4));
        let pattern = PATTERNS.get(usize::from(colour)).copied();
        assert_eq!(set, pattern.ok_or(ArithmeticError::IllegalQuantity));
    }
}
