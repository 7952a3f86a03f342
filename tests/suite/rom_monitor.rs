//! The Monitor's entry points, called as programs call them, and what no recorded case can show.

mod card;
mod screen;

use xval::cpu::Registers;
use xval::machine::{Config, Machine, Rom, Stop, text};
use xval::rom;

const CALLER: u16 = 0x0300;
const COUT1: u16 = 0xFDF0;

/// The address of an entry point, given as a name or as `$FC95`.
fn entry(name: &str) -> u16 {
    match name.strip_prefix('$') {
        Some(digits) => u16::from_str_radix(digits, 16).unwrap(),
        None => rom::address_of(name).unwrap(),
    }
}

fn jump(machine: &mut Machine, pc: u16) {
    machine.set_registers(Registers {
        pc,
        ..machine.registers()
    });
}

/// A machine waiting in the Monitor, on a clear screen.
fn monitor() -> Machine {
    let mut machine = Machine::new(&Rom::built_in(), Config::default());
    machine.stop_at(0xE000);
    assert_eq!(machine.run_for(1_000_000), Stop::Address(0xE000));
    machine.stop_at(CALLER + 3);
    jump(&mut machine, entry("MONZ"));
    assert_eq!(machine.run_for(100_000), Stop::WaitingForKey);
    call(&mut machine, "HOME", [0; 3]);
    machine
}

fn begin_call(machine: &mut Machine, name: &str, [a, x, y]: [u8; 3]) {
    let [low, high] = entry(name).to_le_bytes();
    machine.poke(CALLER, &[0x20, low, high]);
    machine.set_registers(Registers {
        pc: CALLER,
        a,
        x,
        y,
        ..machine.registers()
    });
}

/// Calls a routine with A, X and Y, and returns them.
fn call(machine: &mut Machine, name: &str, registers: [u8; 3]) -> [u8; 3] {
    begin_call(machine, name, registers);
    assert_eq!(
        machine.run_for(2_000_000),
        Stop::Address(CALLER + 3),
        "{name}"
    );
    let Registers { a, x, y, .. } = machine.registers();
    [a, x, y]
}

/// What is printed until the machine stops for another reason.
fn output(machine: &mut Machine) -> String {
    machine.stop_at(COUT1);
    let mut output = String::new();
    while machine.run_for(2_000_000) == Stop::Address(COUT1) {
        output.push(char::from(machine.registers().a & 0x7F));
    }
    machine.clear_stop(COUT1);
    output.replace('\r', "\n")
}

fn command(machine: &mut Machine, keys: &str) -> String {
    jump(machine, entry("MONZ"));
    machine.type_keys(keys);
    output(machine)
}

#[test]
fn routines_keep_the_registers_that_callers_rely_on() {
    let keep_x_and_y = "PLOT VLINE NXTCOL SETCOL SCRN PRNTYX PRNTAX PRNTX TABV SETPWRC VTAB VTABZ WAIT PRBYTE PRHEX COUT1 PRERR BELL INIT SETTXT $FB36 $F80E GBASCALC BASCALC";
    let keep_x = "HLINE CLRSCR CLRTOP PREAD SETGR BELL1 BELL2 ADVANCE UP CLREOP CLREOL HOME SCROLL CROUT1 CROUT SETINV SETNORM MOVE VERIFY $FBF0 $FBFD $FC95 $FC9E";
    let mut machine = monitor();
    for (names, kept) in [
        (keep_x_and_y, 1..3),
        (keep_x, 1..2),
        ("PRBLNK PRBL2", 2..3),
        ("COUT1 SETINV SETNORM", 0..1),
    ] {
        for name in names.split(' ') {
            machine.poke(0x2C, &[30, 30]);
            machine.poke(0x3C, &[0, 0x10, 9, 0x10, 0, 0, 0, 0xD0]);
            let before = [5, 3, 7];
            assert_eq!(
                call(&mut machine, name, before)[kept.clone()],
                before[kept.clone()],
                "{name}"
            );
        }
    }
}

#[test]
fn boot_code_can_set_up_the_screen_without_losing_its_slot() {
    let mut machine = monitor();
    machine.poke(0x26, &[1, 2]);
    machine.poke(0x2B, &[0x60]);
    for name in ["SETKBD", "SETVID", "SETNORM", "INIT", "HOME"] {
        call(&mut machine, name, [0; 3]);
        assert_eq!(
            [0x26, 0x27, 0x2B].map(|cell| machine.peek(cell)),
            [1, 2, 0x60],
            "{name}"
        );
    }
}

#[test]
fn every_block_can_be_plotted_and_read_back() {
    let mut machine = monitor();
    let colour = |column: u8, row: u8| (column + 3 * row) % 16;
    let blocks = || (0..48).flat_map(|row| (0..40).map(move |column| (column, row)));
    for (column, row) in blocks() {
        call(&mut machine, "SETCOL", [colour(column, row) + 16, 0, 0]);
        call(&mut machine, "PLOT", [row, 0, column]);
    }
    for (column, row) in blocks() {
        let byte = text::row(machine.memory(), usize::from(row / 2), false)[usize::from(column)];
        assert_eq!(byte >> (4 * (row % 2)) & 15, colour(column, row));
        assert_eq!(
            call(&mut machine, "SCRN", [row, 0, column])[0],
            colour(column, row)
        );
    }
}

#[test]
fn wait_takes_its_documented_time() {
    let mut machine = monitor();
    for a in 1..=255 {
        let (start, n) = (machine.cycles(), u64::from(a));
        assert_eq!(call(&mut machine, "WAIT", [a, 0, 0])[0], 0);
        assert_eq!(machine.cycles() - start, (26 + 27 * n + 5 * n * n) / 2);
    }
}

#[test]
fn paddles_read_their_positions() {
    let mut machine = monitor();
    for position in 0..=255 {
        machine.set_paddle(2, Some(position));
        assert_eq!(call(&mut machine, "PREAD", [0, 2, 0])[2], position);
    }
    assert_eq!(call(&mut machine, "PREAD", [0, 0, 0])[2], 255, "no paddle");
}

#[test]
fn the_bell_is_a_kilohertz_for_a_tenth_of_a_second() {
    let mut machine = monitor();
    machine.take_speaker_toggles();
    call(&mut machine, "BELL", [0; 3]);
    let toggles = machine.take_speaker_toggles();
    assert!((470..=560).contains(&(toggles[1] - toggles[0])));
    assert!((95_000..=110_000).contains(&(toggles[toggles.len() - 1] - toggles[0])));
}

#[test]
fn control_s_pauses_at_return_and_only_control_c_stays_in_the_latch() {
    for (key, left) in [(b' ', 0), (3, 1)] {
        let mut machine = monitor();
        machine.press_key(0x13);
        begin_call(&mut machine, "CROUT", [0; 3]);
        assert_eq!(
            (machine.run_for(100_000), machine.peek(0x25)),
            (Stop::CycleLimit, 0)
        );
        machine.press_key(key);
        assert_eq!(machine.run_for(100_000), Stop::Address(CALLER + 3));
        assert_eq!((machine.peek(0x25), machine.keys_pending()), (1, left));
    }
}

#[test]
fn reset_follows_only_a_valid_vector() {
    let mut machine = monitor();
    assert_eq!(
        machine.memory()[0x3F0..0x3F5],
        [0x59, 0xFA, 0x03, 0xE0, 0x45]
    );
    machine.poke(0x3F2, &(CALLER + 3).to_le_bytes());
    let mut invalid = machine.clone();
    invalid.reset();
    assert_eq!(invalid.run_for(1_000_000), Stop::Address(0xE000));
    assert_eq!(invalid.screen_text()[0].trim(), "XVAL");

    for name in ["SETPWRC", "SETGR", "SETINV", "OUTPORT", "INPORT"] {
        call(&mut machine, name, [2, 0, 0]);
    }
    assert_eq!(
        [0x36, 0x38].map(|hook| machine.peek_word(hook)),
        [0xC200; 2]
    );
    machine.press_key(b'A');
    machine.reset();
    assert_eq!(machine.run_for(1_000_000), Stop::Address(CALLER + 3));
    assert_eq!(
        [0x36, 0x38].map(|hook| machine.peek_word(hook)),
        [0xFDF0, 0xFD1B]
    );
    assert_eq!(
        (
            machine.peek(0x32),
            machine.peek(0x22),
            machine.keys_pending()
        ),
        (0xFF, 0, 0)
    );
    assert!(machine.video_switches().text);
}

#[test]
fn brk_shows_the_registers() {
    let shown = command(&mut monitor(), "310:A9 7 A2 8 A0 9 38 0\n310G\n");
    assert!(
        shown.contains("\n0319-    A=07 X=08 Y=09 P=31 S="),
        "{shown}"
    );
}

#[test]
fn commands_work_in_lower_case_and_across_pages() {
    let shown = command(
        &mut monitor(),
        "10fe:1 2 3 4\n20ff<10fe.1101m\n2100:9\n20ff<10fe.1101v 20ff.2102\n7-9\nq\n",
    );
    assert!(
        shown.contains("\n10FF-02 (09)\n20FF- 01\n2100- 09 03 04\n"),
        "{shown}"
    );
    assert!(shown.ends_with("=FE\n*Q\n\x07\n*"), "{shown}");
}

#[test]
fn branch_targets_are_listed_at_every_distance() {
    let mut machine = monitor();
    for distance in i8::MIN..=i8::MAX {
        for address in [0x1000_u16, 0x107E, 0x10FF] {
            machine.poke(address, &[0xD0, distance as u8]);
            machine.poke(0x3A, &address.to_le_bytes());
            begin_call(&mut machine, "INSTDSP", [0; 3]);
            let target = (address + 2).wrapping_add_signed(distance.into());
            assert_eq!(
                output(&mut machine),
                format!("\n{address:04X}-   D0 {distance:02X}       BNE   ${target:04X}")
            );
        }
    }
}

#[test]
fn the_machine_is_known_for_a_ii_plus() {
    let machine = monitor();
    assert_eq!(
        [0xFB1E, 0xFBB3, 0xFBC0, 0xFE1F, 0xFF58].map(|address| machine.peek(address)),
        [0xAD, 0xEA, 0xEA, 0x60, 0x60]
    );
}

#[test]
fn registers_are_shown_whatever_y_holds() {
    let mut machine = monitor();
    machine.poke(0x45, &[0x12, 0x34, 0x56, 0x78, 0x9A]);
    for name in ["$FAD7", "$FEBF"] {
        begin_call(&mut machine, name, [1, 2, 200]);
        assert_eq!(output(&mut machine), "\n A=12 X=34 Y=56 P=78 S=9A");
    }
}

#[test]
fn a_listing_starts_at_the_typed_address_only_if_x_says_so() {
    let mut machine = monitor();
    machine.poke(0x1000, &[0xEA; 0x2000]);
    for (name, x, start) in [
        ("$FE5E", 0, 0x10F8),
        ("$FE5E", 1, 0x2345),
        ("$FE5E", 200, 0x2345),
        ("$FE61", 1, 0x10F8),
    ] {
        machine.poke(0x3A, &[0xF8, 0x10, 0x45, 0x23]);
        begin_call(&mut machine, name, [0, x, 9]);
        let listing = output(&mut machine);
        assert!(listing.starts_with(&format!("\n{start:04X}-")), "{listing}");
        assert_eq!(listing.matches("NOP").count(), 20);
        assert_eq!(machine.peek_word(0x3A), start + 20);
    }
}

#[test]
fn a_line_can_be_read_on_from_any_index() {
    let mut machine = monitor();
    machine.poke(0x200, b"\xB1\xB0\xA0");
    machine.type_keys("\x08\x085 rem\n");
    assert_eq!(call(&mut machine, "$FD75", [0, 3, 0])[1], 6);
    assert_eq!(
        machine.memory()[0x200..0x207],
        b"15 REM\r".map(|key| key | 0x80)
    );
}
