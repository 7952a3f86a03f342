//! The picture in each video mode.

use xval::machine::VideoSwitches;
use xval::machine::video::Picture;

const LORES: VideoSwitches = VideoSwitches {
    text: false,
    mixed: false,
    page2: false,
    hires: false,
};
const HIRES: VideoSwitches = VideoSwitches {
    hires: true,
    ..LORES
};
const TEXT: VideoSwitches = VideoSwitches {
    text: true,
    ..LORES
};

/// The first pixels of a line, as hexadecimal digits.
fn pixels(address: usize, bytes: &[u8], mode: VideoSwitches, flash: bool, y: usize) -> String {
    let mut memory = [0; 0x10000];
    memory[address..][..bytes.len()].copy_from_slice(bytes);
    Picture::new(&memory, mode, flash).lines()[y][..14 * bytes.len()]
        .iter()
        .map(|pixel| format!("{pixel:x}"))
        .collect()
}

#[test]
fn hi_res_dots_take_their_colour_from_their_place_and_neighbours() {
    let line = |bytes: &[u8]| pixels(0x2000, bytes, HIRES, false, 0);
    assert_eq!(line(&[0x21]), "3300000000cc00");
    assert_eq!(line(&[0xA1]), "06600000000990");
    assert_eq!(line(&[0x06]), "00ffff00000000");
    assert_eq!(line(&[0x2A, 0x55]), format!("00{}", "c".repeat(26)));
    // An undelayed byte cuts off a delayed dot, and a delayed byte stretches the dot before it.
    assert_eq!(line(&[0xC0, 0x00]), "0000000000000200000000000000");
    assert_eq!(line(&[0x40, 0x80]), "0000000000007770000000000000");
}

#[test]
fn pages_and_rows_are_found_in_memory() {
    assert_eq!(
        pixels(
            0x5FD0,
            &[0x7F],
            VideoSwitches {
                page2: true,
                ..HIRES
            },
            false,
            191
        ),
        "f".repeat(14)
    );
    assert_eq!(pixels(0x428, &[0xD1], LORES, false, 67), "1".repeat(14));
    assert_eq!(pixels(0x428, &[0xD1], LORES, false, 68), "d".repeat(14));
}

#[test]
fn text_is_normal_inverse_or_flashing() {
    let (dark, lit) = ("0".repeat(14), "f".repeat(14));
    let spaces = [0xA0, 0x20, 0x60];
    assert_eq!(
        pixels(0x400, &spaces, TEXT, false, 0),
        format!("{dark}{lit}{dark}")
    );
    assert_eq!(
        pixels(0x400, &spaces, TEXT, true, 0),
        format!("{dark}{lit}{lit}")
    );
    assert_eq!(pixels(0x400, b"\xCC", TEXT, false, 0), "00ffff00000000");
}

#[test]
fn mixed_modes_end_in_four_rows_of_text() {
    let mixed = VideoSwitches {
        mixed: true,
        ..HIRES
    };
    assert_eq!(pixels(0x5D0, &[0x20], mixed, false, 159), "0".repeat(14));
    assert_eq!(pixels(0x650, &[0x20], mixed, false, 160), "f".repeat(14));
}
