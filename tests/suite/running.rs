//! Programs run through the library, as filters from input to output.

use proptest::prelude::*;
use xval::applesoft::{Program, Value, Variables};
use xval::harness::{self, Batch, Cause, End};
use xval::machine::{Config, Machine, Rom};

use crate::program_files::awkward_line;
use crate::support::seeded;

fn at_prompt() -> Machine {
    harness::boot(&Rom::built_in(), Config::default()).unwrap()
}

fn run_on(machine: &mut Machine, listing: &str, input: &str) -> (String, End) {
    harness::load(machine, &Program::read(listing.as_bytes()).unwrap()).unwrap();
    harness::start(machine).unwrap();
    let mut host = Batch::new(input);
    let end = harness::run(machine, &mut host, 200_000_000).unwrap();
    (host.output().to_owned(), end)
}

fn run(listing: &str, input: &str) -> (String, End) {
    run_on(&mut at_prompt(), listing, input)
}

#[track_caller]
fn assert_prints(statements: &str, input: &str, expected: &str) {
    assert_eq!(
        run(&format!("10 {statements}"), input),
        (expected.to_owned(), End::Finished)
    );
}

#[track_caller]
fn assert_ends(listing: &str, input: &str, output: &str, cause: Cause, line: u16) {
    assert_eq!(
        run(listing, input),
        (
            output.to_owned(),
            End::Early {
                cause,
                line: Some(line)
            }
        )
    );
}

#[test]
fn cursor_moves_become_spaces_and_lines() {
    assert_prints("PRINT 1,2,3,4", "", &format!("{:16}{:16}3\n4\n", "1", "2"));
    assert_prints(
        "HTAB 4: PRINT \"A\" TAB(7) \"B\" SPC(2) \"C\",",
        "",
        "   A  B  C",
    );
    assert_prints("HTAB 6: PRINT \"R\";: HTAB 1: PRINT \"L\"", "", "L    R\n");
    assert_prints(
        "PRINT \"A\";: VTAB 9: PRINT \"B\";: HOME: PRINT \"C\";: HOME: PRINT \"D\"",
        "",
        "A\n B\nC\nD\n",
    );
}

#[test]
fn long_lines_do_not_wrap_even_as_the_screen_scrolls() {
    let line = "0123456789".repeat(8);
    assert_prints(
        &format!("FOR I = 1 TO 20: PRINT \"{line}\": NEXT"),
        "",
        &format!("{line}\n").repeat(20),
    );
    assert_prints(
        &format!("POKE 33,7: PRINT \"{line}\""),
        "",
        &format!("{line}\n"),
    );
    assert_prints(
        &format!("PRINT \"{line}A\",1"),
        "",
        &format!("{line}{:16}1\n", "A"),
    );
}

#[test]
fn output_is_plain_text() {
    assert_prints(
        "FLASH: PRINT \"A1 ?\": INVERSE: PRINT \"B2\": NORMAL: PRINT CHR$(99)",
        "",
        "A1 ?\nB2\nc\n",
    );
    assert_prints(
        "PRINT CHR$(7) CHR$(0) CHR$(27) \"[2J\" CHR$(4)",
        "",
        "[2J\n",
    );
    assert_prints(
        "PRINT \"]\": PRINT \"?SYNTAX ERROR\": PRINT \"BREAK IN 10\"",
        "",
        "]\n?SYNTAX ERROR\nBREAK IN 10\n",
    );
}

#[test]
fn input_is_typed_without_echo() {
    let statements = "INPUT \"NAME? \";N$: INPUT A,B: PRINT N$;A + B";
    for input in ["ann\n1,2\n", "ANN\r\n1,2\r\n", "\u{FEFF}ANN\r1,2"] {
        assert_prints(statements, input, "NAME? \n?\nANN3\n");
    }
    assert_prints("INPUT A: PRINT A", "X\n5\n", "?\n?REENTER\n?\n5\n");
    assert_prints("INPUT A$: PRINT LEN(A$)", &"X".repeat(239), "?\n239\n");
}

#[test]
fn no_key_is_lost() {
    assert_prints(
        "GET A$: INPUT \"\";B$: GET C$: PRINT A$;B$;C$",
        "abc\nd",
        "\nABCD\n",
    );
    assert_prints(
        "FOR I = 1 TO 3: POKE -16368,0: WAIT -16384,128: GET K$: PRINT K$;: NEXT",
        "XYZ",
        "XYZ",
    );
    let polling =
        "K = PEEK(-16384): POKE -16368,0: ON K < 128 GOTO 10: PRINT CHR$(K);: IF K <> 174 GOTO 10";
    assert_prints(polling, "ONE\nTWO.", "ONE\nTWO.");
}

#[test]
fn running_out_of_input_ends_only_a_program_that_waits() {
    assert_ends(
        "10 INPUT A\n20 INPUT B",
        "1\n",
        "?\n?",
        Cause::OutOfInput,
        20,
    );
    assert_ends("10 GET A$", "", "", Cause::OutOfInput, 10);
    assert_ends(
        "10 IF PEEK(-16384) < 128 THEN 10",
        "",
        "",
        Cause::OutOfInput,
        10,
    );
    assert_ends("10 WAIT -16384,128", "", "", Cause::OutOfInput, 10);
    assert_prints(
        "FOR I = 1 TO 2000: IF PEEK(-16384) < 128 THEN NEXT: PRINT I",
        "",
        "2001\n",
    );
}

#[test]
fn a_program_that_counts_while_it_polls_runs_out_of_input_at_last() {
    // Counts in $06-$08, runs X down, looks at the keyboard, and repeats.
    let code = b"\xE6\x06\xD0\x06\xE6\x07\xD0\x02\xE6\x08\xCA\xD0\xFD\xAD\x00\xC0\x10\xEE";
    let mut machine = at_prompt();
    machine.poke(768, code);
    harness::load(&mut machine, &Program::read(b"10 CALL 768").unwrap()).unwrap();
    harness::start(&mut machine).unwrap();
    let end = harness::run(&mut machine, &mut Batch::new(""), 3_000_000_000).unwrap();
    assert_eq!(
        end,
        End::Early {
            cause: Cause::OutOfInput,
            line: Some(10)
        }
    );
}

#[test]
fn input_that_cannot_be_typed_is_refused() {
    assert_ends(
        "10 INPUT A$: PRINT A$",
        &"X".repeat(240),
        "?",
        Cause::ReplyTooLong,
        10,
    );
    assert_ends(
        "10 INPUT A$: PRINT A$: GOTO 10",
        "OK\nJOSÉ\n",
        "?\nOK\n?",
        Cause::Untypable('É'),
        10,
    );
}

#[test]
fn errors_are_reported_apart_from_the_output() {
    let error = |message: &str| Cause::Error(message.to_owned());
    assert_ends(
        "10 PRINT 1\n20 FLASH: PRINT 1 / 0",
        "",
        "1\n",
        error("?DIVISION BY ZERO ERROR IN 20"),
        20,
    );
    assert_ends(
        "10 READ A\n20 DATA X",
        "",
        "",
        error("?SYNTAX ERROR IN 20"),
        20,
    );
    assert_ends("10 GET A", "X", "", error("?SYNTAX ERROR"), 10);
    assert_eq!(
        run("10 ONERR GOTO 30\n20 NEXT\n30 PRINT PEEK(218)", ""),
        ("20\n".to_owned(), End::Finished)
    );
}

#[test]
fn other_endings() {
    assert_ends("10 PRINT 1: SPEED= 0\n20 STOP", "", "1\n", Cause::Stop, 20);
    assert_ends("10 INPUT A$", "\x03\n", "?\n", Cause::Interrupt, 10);
    assert_ends("10 PR# 3: PRINT 1", "", "", Cause::EmptySlot(3), 10);
    assert_ends("10 LOAD", "", "", Cause::NoTape, 10);
    assert_ends("10 GOTO 10", "", "", Cause::CycleLimit, 10);
    assert_ends("10 POKE 768,2: CALL 768", "", "", Cause::Jammed(768), 10);
    assert_eq!(
        run("10 CALL 768", "").1,
        End::Early {
            cause: Cause::InMonitor,
            line: Some(10)
        }
    );
    assert_prints("PRINT 1: NEW", "", "1\n");
}

#[test]
fn the_longest_line_runs_whole() {
    let listing = format!(
        "10 GOTO 30\n20 REM{}\n30 PRINT \"{}\"\n40 PRINT 1",
        "R".repeat(249),
        "X".repeat(247)
    );
    assert_eq!(
        run(&listing, ""),
        (format!("{}\n1\n", "X".repeat(247)), End::Finished)
    );
}

#[test]
fn variables_and_the_program_are_read_from_memory() {
    let listing = "10 DEF FN F(X) = X: HEIGHT = 1.5: N% = -2: A$ = \"HI\": DIM B%(2,3),C$(1): B%(2,1) = 7: C$(1) = A$ + \"!\"";
    let mut machine = at_prompt();
    run_on(&mut machine, listing, "");
    assert_eq!(
        Program::in_memory(machine.memory()),
        Program::read(listing.as_bytes()).unwrap()
    );

    let variables = Variables::new(machine.memory());
    let names: Vec<_> = variables.simple().map(|variable| variable.name).collect();
    assert_eq!(names, ["FN F", "X", "HE", "N%", "A$"]);
    let value = |name| variables.get(name).unwrap().value;
    assert_eq!(value("height"), Value::Real([0x81, 0x40, 0, 0, 0]));
    assert_eq!(
        (value("N%"), value("A$")),
        (Value::Integer(-2), Value::String(b"HI"))
    );
    let table = variables.array("B%").unwrap();
    assert_eq!(
        (
            &table.dimensions[..],
            table.get(&[2, 1]),
            table.get(&[3, 0])
        ),
        (&[3, 4][..], Some(Value::Integer(7)), None)
    );
    assert_eq!(
        variables.array("C$").unwrap().values().collect::<Vec<_>>(),
        [Value::String(b""), Value::String(b"HI!")]
    );
}

#[test]
fn the_host_tokenises_as_the_rom_does() {
    let booted = at_prompt();
    proptest!(seeded(1000), |(line in awkward_line())| {
        let Ok(expected) = Program::read(line.as_bytes()) else { return Ok(()) };
        let mut machine = booted.clone();
        machine.type_keys(format!("{line}\n"));
        harness::await_prompt(&mut machine, 10_000_000).unwrap();
        prop_assert_eq!(Program::in_memory(machine.memory()), expected);
    });
}
