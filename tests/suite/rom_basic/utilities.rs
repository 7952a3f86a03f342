//! Small versions of the utilities that reach into BASIC: chaining, renumbering and `&` packages.

use proptest::prelude::*;
use xval::applesoft::{Program, address};
use xval::machine::Stop;

use super::{Console, PATIENCE};
use crate::support::seeded;

const ROUTINE: u16 = 0x0300;
const NOTHING: [u8; 3] = [0; 3];

impl Console {
    fn set_words(&mut self, cells: &[(u16, u16)]) {
        for &(cell, word) in cells {
            self.machine.poke(cell, &word.to_le_bytes());
        }
    }

    /// Calls the block move, and gives the block's new start as that reports it.
    fn move_up(&mut self, start: u16, end: u16, new_end: u16) -> u16 {
        self.set_words(&[(0x9B, start), (0x96, end), (0x94, new_end)]);
        self.call(0xD39A, [1, 2, 3]);
        self.machine.peek_word(0x94) + 256
    }

    fn with_ampersand(lines: &str, code: &[u8]) -> Self {
        let mut console = Self::with(lines);
        console.machine.poke(ROUTINE, code);
        console.machine.poke(0x3F5, &[0x4C, 0x00, 0x03]);
        console
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_block_moves_up_and_nothing_else_changes(
        start in 0x1000u16..0x1200,
        length in prop_oneof![Just(0), Just(256), 0u16..800],
        distance in prop_oneof![0u16..4, 0u16..1000],
    ) {
        let mut console = Console::new();
        let litter: Vec<_> = (0..0x1000).map(|n| (n % 251) as u8).collect();
        console.machine.poke(0x1000, &litter);
        let mut expected = console.machine.memory().to_vec();
        let new_start = console.move_up(start, start + length, start + length + distance);
        prop_assert_eq!(new_start, start + distance);
        expected.copy_within(usize::from(start)..usize::from(start + length), new_start.into());
        for part in [0..0x94, 0x98..0x9B, 0x9D..0x100, 0x400..0xC000] {
            prop_assert!(console.machine.memory()[part.clone()] == expected[part]);
        }
    }
}

#[test]
fn a_chained_program_keeps_the_variables() {
    let mut console = Console::with(
        "10 DIM A(99),S$(3):FOR I=0 TO 99:A(I)=I*I:NEXT:N%=7:T$=\"WA\"+\"STE\"
         20 T$=\"TW\"+\"O\":S$(2)=T$+\"FOLD\":CALL 768",
    );
    console.machine.stop_at(ROUTINE);
    console.machine.type_keys("RUN\n");
    assert_eq!(console.run_for(PATIENCE), Stop::Address(ROUTINE));

    // The variables wait beneath the strings while a longer program comes in.
    console.call(0xE484, NOTHING);
    let [start, arrays, end, strings] =
        [0x69, 0x6B, 0x6D, 0x6F].map(|cell| console.machine.peek_word(cell));
    let parked = console.move_up(start, end, strings);
    let listing = format!(
        "5 REM {}\n10 B=1:PRINT A(99);T$;N%;S$(2);I",
        "X".repeat(200)
    );
    let image = Program::read(listing.as_bytes()).unwrap().image();
    console.machine.poke(address::PROGRAM, &image);
    let new = address::PROGRAM + image.len() as u16;
    console.set_words(&[(0x3C, parked), (0x3E, strings - 1), (0x42, new)]);
    console.call(0xFE2C, NOTHING);
    console.set_words(&[
        (0xAF, new),
        (0x69, new),
        (0x6B, new + arrays - start),
        (0x6D, new + end - start),
        (0xB8, 0x800),
    ]);
    console.printed.clear();
    console.jump(0xD7D2, NOTHING);
    assert_eq!(console.finish(), "9801TWO7TWOFOLD100");
}

#[test]
fn chrget_can_be_made_to_give_spaces_and_be_put_back() {
    let mut console = Console::with("10 PRINT 6 * 7");
    assert_eq!(console.machine.peek(0xC1), 0xEF);
    console.machine.poke(ROUTINE, b"A 12 3");
    console.set_words(&[(address::TEXT_POINTER, ROUTINE)]);
    console.machine.poke(0xC1, &[0]);
    assert_eq!([(); 2].map(|()| console.call(0xB1, NOTHING)[0]), *b" 1");
    assert_eq!(console.call(0xDA0C, NOTHING)[0], b' ');
    assert_eq!(console.machine.peek_word(0x50), 12);
    console.machine.poke(0xC1, &[0xEF]);
    console.jump(0xD43C, NOTHING);
    console.finish();
    assert_eq!(console.enter("  RUN"), "42");
}

#[test]
fn a_wedge_in_chrget_can_change_the_language() {
    let mut console = Console::with("10 FOR I=1 TO 3:READ A:PRINT A*1!;:NEXT:DATA 1 2, 3,4!");
    #[rustfmt::skip]
    console.machine.poke(ROUTINE, &[
        0xC9, b'!', 0xD0, 0x02, 0xA9, b'0', // read "!" as "0"
        0xC9, b':', 0x90, 0x01, 0x60,       // return for a colon or above
        0x4C, 0xBE, 0x00,
    ]);
    console.machine.poke(0xBA, &[0x4C, 0x00, 0x03]);
    assert_eq!(console.enter("RUN"), "12030400");
}

#[test]
fn ampersand_lists_a_range() {
    let mut console = Console::with_ampersand("10 A\n20 B\n30 C", &[0x4C, 0xA5, 0xD6]);
    for range in ["", "20", "-20", "15,"] {
        let listed = console.enter(&format!("LIST {range}:PRINT 1"));
        assert_eq!(console.enter(&format!("&{range}:PRINT 1")), listed);
    }
}

#[test]
fn a_statement_run_as_a_subroutine_comes_back() {
    // JSR $D828, then print a star.
    let code = [0x20, 0x28, 0xD8, 0xA9, b'*', 0x4C, 0x5C, 0xDB];
    let mut console = Console::with_ampersand(
        "10 FOR I=1 TO 2:&A=I*4:&PRINT A;:&:&GOSUB 30:NEXT:&GOTO 40
         30 PRINT \"S\";:RETURN
         40 PRINT \"END\"",
        &code,
    );
    assert_eq!(console.enter("RUN"), "*4**S**8**S**END");
}

#[test]
fn running_on_unchecked_notes_no_stack_and_takes_no_control_c() {
    let mut console = Console::with("10 STOP:PRINT PEEK(248)\nRUN");
    console.set_words(&[(address::TEXT_POINTER, 0x806), (address::CURRENT_LINE, 10)]);
    console.machine.poke(0xF8, &[0xF0]);
    console.machine.press_key(3);
    console.jump(0xD7D8, NOTHING);
    assert_eq!(console.finish(), "240\n\nBREAK IN 10");
}

#[test]
fn a_disk_system_can_drive_the_statements_itself() {
    // The hook takes over at each "#": LDX $F8, TXS, JSR CHRGET, JSR $D828, TSX, STX $F8, JMP $D7D8.
    #[rustfmt::skip]
    let hook = [
        0xC9, 0xA3, 0xF0, 0x03, 0x4C, 0xF0, 0xFD,
        0xA6, 0xF8, 0x9A, 0x20, 0xB1, 0x00, 0x20, 0x28, 0xD8, 0xBA, 0x86, 0xF8, 0x4C, 0xD8, 0xD7,
    ];
    let mut console = Console::with(
        "10 ONERR GOTO 50
         20 FOR I=0 TO 2:GOSUB 40:NEXT:IF I=3 THEN ON 1 GOSUB 40
         30 END
         40 PRINT 6/I;:RETURN
         50 I=1:RESUME",
    );
    console.machine.poke(ROUTINE, &hook);
    console.enter("TRACE");
    console.set_words(&[(address::OUTPUT_HOOK, ROUTINE)]);
    assert_eq!(console.enter("RUN"), "632");
}

#[test]
fn the_data_pointer_takes_the_borrow() {
    let mut console = Console::new();
    for (set_or_clear_carry, pointer) in [(0x38, 0x12FF), (0x18, 0x11FF)] {
        console
            .machine
            .poke(ROUTINE, &[set_or_clear_carry, 0x4C, 0x50, 0xD8]);
        console.call(ROUTINE, [0xFF, 0, 0x12]);
        assert_eq!(console.machine.peek_word(0x7D), pointer);
    }
    for (start, pointer) in [(0x4000, 0x3FFF), (0x4001, 0x4000)] {
        console.set_words(&[(address::PROGRAM_START, start)]);
        console.call(0xD849, NOTHING);
        assert_eq!(console.machine.peek_word(0x7D), pointer);
    }
}

#[test]
fn monitor_lines_can_be_run_from_a_loop() {
    let mut console = Console::with(
        "10 FOR I=1 TO 9:A$=\"30\"+STR$(I)+\":\"+STR$(I)+\" N D9C6G\":GOSUB 30:NEXT:PRINT I:END
         30 FOR J=1 TO LEN(A$):POKE 511+J,ASC(MID$(A$,J))+128:NEXT:POKE 72,0:CALL -144:RETURN",
    );
    assert_eq!(console.enter("RUN"), "10");
    assert_eq!(console.bytes(0x301, 9), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
}
