//! The entry points that write on the text and lo-res screen.

use xval::machine::Machine;

use super::{call, monitor};

fn row_address(row: u8) -> u16 {
    0x400 + 0x80 * u16::from(row % 8) + 40 * u16::from(row / 8)
}

/// The page, and the cursor's column and row.
fn screen(machine: &Machine) -> (Vec<u8>, [u8; 2]) {
    (
        machine.memory()[0x400..0x800].to_vec(),
        [0x24, 0x25].map(|cell| machine.peek(cell)),
    )
}

#[test]
fn row_addresses_come_back_in_their_cells_and_in_a() {
    let mut machine = monitor();
    for row in 0..32 {
        for (name, cell) in [("GBASCALC", 0x26), ("BASCALC", 0x28)] {
            let [low, ..] = call(&mut machine, name, [row, 0, 0]);
            assert_eq!(
                (machine.peek_word(cell), low),
                (row_address(row), row_address(row) as u8)
            );
        }
    }
}

#[test]
fn every_code_is_stored_obeyed_or_ignored_after_the_mask() {
    let mut start = monitor();
    call(&mut start, "TABV", [9, 0, 0]);
    start.poke(0x24, &[5]);
    let outcome = |name, code, mask| {
        let mut machine = start.clone();
        machine.poke(0x32, &[mask]);
        call(&mut machine, name, [code, 0, 0]);
        screen(&machine)
    };
    let stored = |code| {
        let mut page = screen(&start).0;
        page[usize::from(row_address(9)) - 0x400 + 5] = code;
        (page, [6, 9])
    };
    let shown = |code| match code {
        0x88 => (screen(&start).0, [4, 9]),
        0x8A => (screen(&start).0, [5, 10]),
        0x8D => (screen(&start).0, [0, 10]),
        0x80..0xA0 => screen(&start),
        _ => stored(code),
    };
    for code in 0..=255 {
        assert_eq!(outcome("$FBF0", code, 0x3F), stored(code), "{code:X}");
        assert_eq!(outcome("$FBFD", code, 0x3F), shown(code), "{code:X}");
        for mask in [0xFF, 0x3F, 0x80, 0x9F, 0xBF] {
            let masked = if code >= 0xA0 { code & mask } else { code };
            assert_eq!(
                outcome("COUT1", code, mask),
                shown(masked),
                "{code:X} under {mask:X}"
            );
        }
    }
}

/// A screen of X, with a window of columns 5 to 24 and rows 3 to 11, and the cursor within that.
fn windowed() -> Machine {
    let mut machine = monitor();
    machine.poke(0x400, &[0xD8; 0x400]);
    machine.poke(0x20, &[5, 20, 3, 12, 7]);
    call(&mut machine, "TABV", [6, 0, 0]);
    machine
}

#[test]
fn rows_are_cleared_within_the_window() {
    for (name, first) in [("$FC95", 5), ("$FC9E", 8), ("CLREOL", 12)] {
        let mut machine = windowed();
        let mut expected = screen(&machine);
        expected.0[usize::from(row_address(6)) - 0x400..][first..25].fill(0xA0);
        call(&mut machine, name, [0, 0, 3]);
        assert_eq!(screen(&machine), expected, "{name}");
    }
}

#[test]
fn a_scroll_leaves_the_width_and_the_last_row() {
    let mut machine = windowed();
    assert_eq!(call(&mut machine, "SCROLL", [0; 3])[2], 20);
    let rows = [0x2A, 0x28].map(|cell| machine.peek_word(cell));
    assert_eq!(rows, [11, 6].map(|row| row_address(row) + 5));
    assert_eq!(
        machine.screen_text()[11],
        format!("XXXXX{:20}{}", "", "X".repeat(15))
    );
}

#[test]
fn a_plot_can_be_repeated_along_its_row_between_other_calls() {
    for row in [20, 21] {
        let mut machine = monitor();
        call(&mut machine, "CLRSCR", [0; 3]);
        call(&mut machine, "PLOT", [row, 0, 0]);
        for column in 1..16 {
            for name in ["SETCOL", "WAIT", "VTAB", "BELL2"] {
                call(&mut machine, name, [column, 0, 1]);
            }
            call(&mut machine, "$F80E", [0, 0, column]);
        }
        for column in 0..16 {
            let colours = [row, row ^ 1].map(|row| call(&mut machine, "SCRN", [row, 0, column])[0]);
            assert_eq!(colours, [column, 0]);
        }
    }
}

#[test]
fn hooks_can_keep_y_where_cout1_does() {
    let mut machine = monitor();
    call(&mut machine, "TABV", [23, 0, 0]);
    machine.poke(0x35, &[77]);
    for code in [0xC1, 0x87, 0x8D, 0x88] {
        call(&mut machine, "$FBFD", [code, 0, 0]);
    }
    assert_eq!(machine.peek(0x35), 77);
}
