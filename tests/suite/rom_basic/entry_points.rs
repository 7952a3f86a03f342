//! The interpreter's fixed addresses, called as machine code calls them.

use xval::applesoft::address::{self, TEXT_POINTER};
use xval::cpu::flag;

use super::Console;

const TEXT: u16 = 0x0300;
const NOTHING: [u8; 3] = [0; 3];
const PRINT_FAC: u16 = 0xED2E;
const PLUS: u8 = 0xC8;

impl Console {
    fn point_at(&mut self, text: &[u8]) -> &mut Self {
        self.machine.poke(TEXT, &[text, &[0]].concat());
        self.machine.poke(TEXT_POINTER, &TEXT.to_le_bytes());
        self
    }

    fn text_used(&self) -> u16 {
        self.machine.peek_word(TEXT_POINTER) - TEXT
    }

    fn has(&self, flag: u8) -> bool {
        self.machine.registers().p & flag != 0
    }

    /// What a subroutine prints.
    fn output_of(&mut self, address: u16, registers: [u8; 3]) -> String {
        self.call(address, registers);
        std::mem::take(&mut self.printed)
    }

    /// What is printed from a jump until the next prompt.
    fn outcome_of(&mut self, address: u16, registers: [u8; 3]) -> String {
        self.jump(address, registers);
        self.finish()
    }
}

#[test]
fn chrget_skips_spaces_and_classifies_every_byte() {
    let mut console = Console::new();
    for byte in (0..=255).filter(|&byte| byte != b' ') {
        console.point_at(&[b'A', b' ', byte]);
        for entry in [0xB1, 0xB7] {
            assert_eq!(console.call(entry, [0, 5, 6]), [byte, 5, 6]);
            assert_eq!(console.text_used(), 2);
            assert_eq!(console.has(flag::ZERO), matches!(byte, 0 | b':'));
            assert_eq!(console.has(flag::CARRY), !byte.is_ascii_digit());
        }
    }
}

#[test]
fn warm_starts_keep_the_program_and_a_cold_start_drops_it() {
    let mut console = Console::with("10 REM\nA=5:POKE 30000,77");
    for entry in [0xE003, 0xD43C, 0xD43F, 0x0000] {
        assert_eq!(console.outcome_of(entry, NOTHING), "");
        assert_eq!(console.enter("PRINT A:LIST"), "5\n\n10  REM ");
    }
    console.outcome_of(0xE000, NOTHING);
    assert_eq!(console.enter("LIST:PRINT A;PEEK(30000)"), "077");
}

#[test]
fn basic_needs_no_zeroed_ram_and_leaves_the_users_cells_alone() {
    let users = [
        0x06..=0x09,
        0x19..=0x19,
        0x1E..=0x1E,
        0xCE..=0xCF,
        0xD7..=0xD7,
    ];
    let users = users
        .into_iter()
        .chain([0xE3..=0xE3, 0xEB..=0xEF, 0xFA..=0xFF]);
    for litter in [0xFF, 0x81, 0x55] {
        let mut console = Console::new();
        console.machine.poke(0, &[litter; 0xC000]);
        console.machine.reset();
        console.finish();
        console.enter("10 DEF FN A(X)=SIN(X)^2:READ A$(1):DATA 12:GR:PLOT 1,1:HGR:TEXT");
        console.enter("20 HCOLOR=3:HPLOT 1,1 TO 9,9:X=FN A(1):B$=A$(1)+STR$(3):X=FRE(0)");
        console.enter("30 FOR I=1 TO 2:GOSUB 40:NEXT:PRINT N%:END");
        console.enter("40 N%=N%+VAL(B$):RETURN");
        assert_eq!(console.enter("RUN"), "246");
        assert_eq!(console.enter("RETURN"), "?RETURN WITHOUT GOSUB ERROR");
        assert_eq!(console.enter("LIST 40"), "40 N% = N% +  VAL (B$): RETURN ");
        for cell in users.clone().flatten() {
            assert_eq!(console.machine.peek(cell), litter, "{cell:02X}");
        }
    }
}

#[test]
fn the_prompt_recovers_from_any_stack_pointer() {
    for s in [0x00, 0x01, 0x20, 0xFC, 0xFF] {
        let mut console = Console::new();
        let mut registers = console.machine.registers();
        registers.s = s;
        console.machine.set_registers(registers);
        console.outcome_of(0xD43C, NOTHING);
        console.enter("10 PRINT (1+2)*3");
        assert_eq!(console.enter("GOTO 10"), "9");
    }
}

#[test]
fn error_entries_report_and_prompt() {
    for (entry, message) in [
        (0xD412, "DIVISION BY ZERO"),
        (0xD410, "OUT OF MEMORY"),
        (0xDD76, "TYPE MISMATCH"),
        (0xDEC9, "SYNTAX"),
        (0xE199, "ILLEGAL QUANTITY"),
    ] {
        let outcome = Console::with("REM").outcome_of(entry, [0, 133, 0]);
        assert_eq!(outcome, format!("?{message} ERROR"));
    }
}

#[test]
fn find_line_gives_the_first_line_not_below() {
    let mut console = Console::with("10 END\n256 END");
    for (number, line, exact) in [
        (0, 0x801, false),
        (10, 0x801, true),
        (255, 0x807, false),
        (256, 0x807, true),
        (266, 0x80D, false),
    ] {
        console.machine.poke(0x50, &u16::to_le_bytes(number));
        console.call(0xD61A, NOTHING);
        let found = (console.machine.peek_word(0x9B), console.has(flag::CARRY));
        assert_eq!(found, (line, exact), "{number}");
    }
}

#[test]
fn run_new_clear_and_restore_act_as_the_statements() {
    let mut console = Console::with("10 READ A:PRINT A;B:DATA 4\nB=1");
    assert_eq!(console.enter("CALL 54630"), "40");
    assert_eq!(console.enter("CALL 55369:READ C:PRINT C"), "4");
    assert_eq!(console.enter("CALL 54892:PRINT A"), "0");
    let outcome = console.enter("FOR I=1 TO 2:CALL 54915:NEXT");
    assert_eq!(outcome, "?NEXT WITHOUT FOR ERROR");
    console.enter("CALL 54859");
    assert_eq!(console.enter("LIST"), "");
}

#[test]
fn the_main_loop_can_be_joined_before_or_at_a_statement() {
    let mut console = Console::with("10 PRINT \"TEN\"\nREM");
    let statements = b":\xBA1:\xBA2\0\0";
    for entry in [0xD7D2, 0xD823] {
        let outcome = console.point_at(statements).outcome_of(entry, NOTHING);
        assert_eq!(outcome, "1\n2");
    }
    console.point_at(statements).call(0xB1, NOTHING);
    assert_eq!(console.outcome_of(0xD820, [0xBA, 0, 0]), "1\n2");
    console.point_at(b"10").call(0xD93E, NOTHING);
    assert_eq!(console.outcome_of(0xD7D2, NOTHING), "TEN");
}

#[test]
fn parsers_use_just_their_own_text() {
    let mut console = Console::new();
    for (entry, text, used) in [
        (0xD995, &b"A\":\"B:C"[..], 5),
        (0xDEB8, b") X", 2),
        (0xDEBB, b"(X", 1),
        (0xDEBE, b",X", 1),
        (0xDEC0, b"#X", 1),
        (0xDEB2, b"(1)2", 3),
    ] {
        console.point_at(text).call(entry, [b'#', 0, 0]);
        assert_eq!(console.text_used(), used, "{entry:04X}");
    }
    console.point_at(b"63999X").call(0xDA0C, NOTHING);
    assert_eq!(console.machine.peek_word(0x50), 63999);
    let outcome = console.point_at(b";").outcome_of(0xDEBE, NOTHING);
    assert!(outcome.starts_with("?SYNTAX ERROR"));
}

#[test]
fn evaluators_leave_their_results_in_the_documented_places() {
    let mut console = Console::with("N=300:S$=\"TEXT\"");
    for entry in [0xDD67, 0xDD7B] {
        console.point_at(&[b'N', PLUS, b'5']).call(entry, NOTHING);
        console.call(0xDD6A, NOTHING);
        assert_eq!(console.output_of(PRINT_FAC, NOTHING), "305");
    }
    for (entry, text) in [(0xE6F8, &b"77:"[..]), (0xE6F5, b"#77:"), (0xE74C, b",77:")] {
        assert_eq!(console.point_at(text).call(entry, NOTHING)[..2], [b':', 77]);
    }
    assert_eq!(console.point_at(b"N,9").call(0xE746, NOTHING)[1], 9);
    assert_eq!(console.machine.peek_word(0x50), 300);
    assert_eq!(console.point_at(b"270,9").call(0xF6B9, NOTHING), [9, 14, 1]);

    console.point_at(b"S$").call(0xDD7B, NOTHING);
    assert_eq!(console.machine.peek(0x11), 0xFF);
    console.call(0xDD6C, NOTHING);
    assert_eq!(console.output_of(0xDB3D, NOTHING), "TEXT");
    for entry in [0xE5FD, 0xE600] {
        let [length, low, high] = console.call(entry, NOTHING);
        let text = console.bytes(u16::from_le_bytes([low, high]), length.into());
        assert_eq!(text, b"TEXT");
    }
    assert_eq!(console.outcome_of(0xDD6A, NOTHING), "?TYPE MISMATCH ERROR");
}

#[test]
fn variables_are_found_made_and_assigned() {
    let mut console = Console::with("A%(3)=258");
    let [low, _, high] = console.point_at(b"A%(3)").call(0xDFE3, NOTHING);
    let value = u16::from_le_bytes([low, high]);
    assert_eq!(console.machine.peek_word(0x83), value);
    assert_eq!(console.bytes(value, 2), [1, 2]);

    let [low, _, high] = console.point_at(b"QZ").call(0xDFE3, NOTHING);
    let entry = u16::from_le_bytes([low, high]) - 2;
    assert_eq!(console.bytes(entry, 7), b"QZ\0\0\0\0\0");
    console.point_at(b"QZ\xD01").call(0xDA46, NOTHING);
    assert_eq!(console.bytes(entry, 7), b"QZ\x81\0\0\0\0");

    console.point_at(b"A%").call(0xF7D9, NOTHING);
    assert_eq!(console.machine.peek_word(0x9B), entry + 7);
}

#[test]
fn string_space_is_allocated_and_collected() {
    let mut console = Console::new();
    assert_eq!(console.call(0xE452, [16, 0, 0]), [16, 0xF0, 0xBF]);
    assert_eq!(console.machine.peek_word(address::STRINGS_START), 0xBFF0);
    console.call(0xE484, NOTHING);
    assert_eq!(console.machine.peek_word(address::STRINGS_START), 0xC000);
}

#[test]
fn printers_print() {
    let mut console = Console::new();
    console.point_at(b"HELLO");
    for (entry, registers, text) in [
        (0xDAFB, NOTHING, "\n"),
        (0xDB3A, [0x00, 0, 0x03], "HELLO"),
        (0xDB57, NOTHING, " "),
        (0xDB5A, NOTHING, "?"),
        (0xDB5C, [b'*', 0, 0], "*"),
    ] {
        assert_eq!(console.output_of(entry, registers), text);
    }
}

#[test]
fn normal_ends_flash() {
    let mut console = Console::with("FLASH:CALL 62067");
    assert_eq!(console.enter("PRINT PEEK(50);\" \";PEEK(243)"), "255 0");
}

#[test]
fn line_readers_take_commas_and_colons() {
    let mut console = Console::new();
    console.machine.type_keys("A,B:C\n");
    assert_eq!(console.call(0xD52C, NOTHING)[1..], [0xFF, 0x01]);
    assert_eq!(console.bytes(address::INPUT_BUFFER, 6), b"A,B:C\0");
    console.machine.poke(address::INPUT_BUFFER, b"\xC8\xC9\x8D");
    console.call(0xD539, [0, 2, 0]);
    assert_eq!(console.bytes(address::INPUT_BUFFER, 3), b"HI\0");
}

#[test]
fn ptrget_flags_integers_whatever_their_subscripts_are() {
    let mut console = Console::new();
    for (name, flag) in [
        ("A%", 0x80),
        ("A", 0),
        ("B%(A)", 0x80),
        ("B(A%)", 0),
        ("C%(1,2)", 0x80),
        ("A$", 0),
        ("B$(A%)", 0),
    ] {
        console.point_at(name.as_bytes()).call(0xDFE3, NOTHING);
        assert_eq!(console.machine.peek(0x12), flag, "{name}");
    }
}

#[test]
fn a_byte_is_taken_from_fac() {
    let mut console = Console::new();
    console.point_at(b"255.9").call(0xDD67, NOTHING);
    assert_eq!(console.call(0xE6FB, NOTHING)[1], 255);
    console.point_at(b"256").call(0xDD67, NOTHING);
    assert_eq!(
        console.outcome_of(0xE6FB, NOTHING),
        "?ILLEGAL QUANTITY ERROR"
    );
}

#[test]
fn outdo_returns_the_character_at_any_speed() {
    for speed in [255, 200] {
        let mut console = Console::with(&format!("SPEED={speed}"));
        for character in [b'A', 0xB7, 0x8D, b' '] {
            assert_eq!(
                console.call(0xDB5C, [character, 5, 6]),
                [character & 0x7F, 5, 6]
            );
        }
    }
}

#[test]
fn calls_do_what_their_statements_do() {
    let state = |commands: &str| {
        let machine = Console::with(commands).machine;
        (
            [0x22, 0x25, 0x32, 0xF3].map(|cell| machine.peek(cell)),
            machine.video_switches(),
        )
    };
    for (before, statement, address) in [
        ("FLASH", "INVERSE", 0xF277),
        ("INVERSE", "FLASH", 0xF280),
        ("HGR2", "GR", 0xF390),
        ("GR:HGR2", "TEXT", 0xF399),
        ("GR:HGR2", "TEXT", 0xFB36),
    ] {
        let expected = state(&format!("{before}:{statement}"));
        assert_eq!(
            state(&format!("{before}:CALL {address}")),
            expected,
            "{statement}"
        );
        assert_ne!(state(before), expected);
    }
}

#[test]
fn call_hands_over_its_address() {
    let mut console = Console::new();
    console
        .machine
        .poke(0x1234, &[0x85, 0x06, 0x84, 0x07, 0x60]);
    console.enter("CALL 4660-65536");
    assert_eq!(console.bytes(6, 2), [0x12, 0x34]);
}

#[test]
fn waiting_for_return_spares_the_direct_command() {
    let typed = "A REPLY THAT IS LONGER THAN THE COMMAND";
    let answer = Console::new().enter(&format!("CALL -678:PRINT 6*7\n{typed}"));
    assert_eq!(answer, format!("{typed}\n42"));
}
