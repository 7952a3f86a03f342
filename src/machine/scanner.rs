//! The address that the video circuit fetches in each cycle, which is what an undriven bus reads.

use super::clock::{CYCLES_PER_FRAME, CYCLES_PER_LINE};
use super::switches::VideoSwitches;

const BLANKING_CYCLES: u16 = 25;
/// In a place, bits for the beam being in horizontal blanking, and in the four rows of mixed text.
const BLANKING: u16 = 0x2000;
const TEXT_ROWS: u16 = 0x8000;

/// For each cycle of a frame, the offset in a hi-res page. Its low ten bits are that in a text page.
static PLACES: [u16; CYCLES_PER_FRAME as usize] = {
    let mut places = [0; CYCLES_PER_FRAME as usize];
    let mut cycle = 0;
    while cycle < CYCLES_PER_FRAME {
        places[cycle as usize] = place(
            (cycle / CYCLES_PER_LINE) as u16,
            (cycle % CYCLES_PER_LINE) as u16,
        );
        cycle += 1;
    }
    places
};

const fn place(line: u16, position: u16) -> u16 {
    let horizontal = position.saturating_sub(1);
    let vertical = if line < 256 { line } else { line - 6 };
    horizontal % 8
        + 8 * ((13 + horizontal / 8 + 5 * (vertical / 64)) % 16)
        + 128 * (vertical / 8 % 8)
        + 0x400 * (vertical % 8)
        + if position < BLANKING_CYCLES {
            BLANKING
        } else {
            0
        }
        + if vertical & 0xA0 == 0xA0 {
            TEXT_ROWS
        } else {
            0
        }
}

/// The switches are borrowed, since copying all four just after a store to one stalls the host.
#[inline]
pub(super) fn fetched_address(cycle: u64, switches: &VideoSwitches) -> u16 {
    let place = PLACES[(cycle % CYCLES_PER_FRAME) as usize];
    let page = 1 + u16::from(switches.page2);
    if switches.hires && !switches.text && !(switches.mixed && place & TEXT_ROWS != 0) {
        0x2000 * page + place % 0x2000
    } else {
        0x400 * page + place % 0x400 + 0x1000 * u16::from(place & BLANKING != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_beam_through_a_frame() {
        let text = VideoSwitches {
            text: true,
            ..VideoSwitches::default()
        };
        let hires = VideoSwitches {
            hires: true,
            ..VideoSwitches::default()
        };
        let mixed_page2 = VideoSwitches {
            mixed: true,
            page2: true,
            ..hires
        };
        for (cycle, expected) in [
            (1, [0x1468, 0x2068, 0x4068]),
            (24, [0x147F, 0x207F, 0x407F]),
            (90, [0x0400, 0x2400, 0x4400]),
            (4185, [0x0428, 0x2028, 0x4028]),
            (10425, [0x0650, 0x2250, 0x0A50]),
            (12505, [0x0478, 0x2078, 0x4078]),
            (16640, [0x17E0, 0x2BE0, 0x1BE0]),
            (17029 + CYCLES_PER_FRAME, [0x079F, 0x3F9F, 0x0B9F]),
        ] {
            assert_eq!(
                [text, hires, mixed_page2].map(|mode| fetched_address(cycle, &mode)),
                expected
            );
        }
    }
}
