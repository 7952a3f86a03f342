//! The follower, and that every command says the same of the same program.

use std::io;

use xval::applesoft::{Program, address};
use xval::cpu::Registers;
use xval::harness::{
    self, Cause, End, Event, Follower, Host, Input, Reaction, Request, Statements, Watch,
};
use xval::machine::{Config, Machine, Rom};

use crate::debugger::other_rom;
use crate::support::{Folder, assert_has};

fn started_on(rom: &Rom, listing: &str) -> Machine {
    let mut machine = harness::boot(rom, Config::default()).unwrap();
    harness::load(&mut machine, &Program::read(listing.as_bytes()).unwrap()).unwrap();
    harness::start(&mut machine).unwrap();
    machine
}

fn started(listing: &str) -> Machine {
    started_on(&Rom::built_in(), listing)
}

/// Every event but the ticks, with a slice of `cycles`.
fn events(machine: &mut Machine, watch: Watch, cycles: u64) -> Vec<String> {
    let mut follower = Follower::running(machine);
    follower.watch(machine, watch);
    let mut seen = Vec::new();
    loop {
        match follower.advance(machine, machine.cycles() + cycles) {
            Event::Tick => {}
            Event::Statement(statement) => seen.push(format!("line {}", statement.line)),
            Event::Prompt(end) => break seen.push(end.to_string()),
            Event::Wants(request) => {
                seen.push(format!("{request:?}"));
                machine.type_keys("\n");
            }
            Event::Reported(_) | Event::Echoed(_) => {}
            event => seen.push(format!("{event:X?}")),
        }
    }
    follower.detach(machine);
    seen
}

#[test]
fn events_are_the_same_on_any_rom_and_in_slices_of_any_size() {
    let listing = "10 X = RND(1): INPUT \"\";A$\n20 PRINT CHR$(4);: ONERR GOTO 40\n30 NEXT\n40 POKE 216,0: RETURN";
    let watch = Watch {
        statements: Statements::Lines(vec![10, 40]),
        addresses: vec![address::RND],
    };
    let expected = "Cleared, line 10, Address(EFAE), Line, Replied, Printed(8D), Printed(84), \
        Raised { code: 0, trapped: true }, line 40, Raised { code: 16, trapped: false }, \
        ?RETURN WITHOUT GOSUB ERROR IN 40";
    for (rom, cycles) in [
        (Rom::built_in(), 1),
        (Rom::built_in(), 97),
        (other_rom(), 1 << 40),
    ] {
        let seen = events(&mut started_on(&rom, listing), watch.clone(), cycles);
        assert_eq!(seen.join(", "), expected);
    }
}

#[test]
fn a_run_leaves_only_the_callers_stops() {
    let mut machine = started("10 PRINT 1");
    machine.stop_at(address::COUT1);
    harness::run(&mut machine, &mut harness::Batch::new(""), u64::MAX).unwrap();
    let stops: Vec<_> = (0..=u16::MAX).filter(|&at| machine.has_stop(at)).collect();
    assert_eq!(stops, [address::COUT1]);
}

/// Raises END OF DATA at a Ctrl-D, and cancels a run that waits.
struct Meddler;

impl Host for Meddler {
    fn write(&mut self, _text: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn read(&mut self, _request: Request) -> io::Result<Input> {
        Ok(Input::Pending)
    }

    fn notice(&mut self, event: &Event, machine: &mut Machine) -> io::Result<Reaction> {
        Ok(match event {
            Event::Printed(0x84) => {
                let (pc, a, x) = (address::DISK_ERROR, 3, 5);
                machine.set_registers(Registers {
                    pc,
                    a,
                    x,
                    ..machine.registers()
                });
                Reaction::Handled
            }
            Event::Tick => Reaction::End(Cause::Cancelled),
            _ => Reaction::Proceed,
        })
    }
}

#[test]
fn a_host_can_raise_an_error_or_stop_a_run_even_as_it_waits() {
    for (listing, message) in [
        ("30 PRINT CHR$(4)", "END OF DATA in line 30"),
        (
            "10 GOTO 10",
            "the program was stopped from outside in line 10",
        ),
        (
            "20 GET A$",
            "the program was stopped from outside in line 20",
        ),
    ] {
        let end = harness::run(&mut started(listing), &mut Meddler, u64::MAX).unwrap();
        assert_eq!(end.to_string(), message);
    }
}

#[test]
fn a_bad_reply_to_get_is_charged_to_its_own_line() {
    let mut machine = started("10 INPUT B\n20 GET A");
    let end = harness::run(&mut machine, &mut harness::Batch::new("1\nX"), u64::MAX).unwrap();
    assert!(matches!(end, End::Early { line: Some(20), .. }), "{end:?}");
}

#[test]
fn run_replay_and_debug_say_the_same() {
    for (statement, words) in [
        (
            "PR# 3: PRINT",
            "he program uses the card in slot 3 in line 10, and there is none",
        ),
        (
            "LOAD",
            "he program waits for a cassette in line 10, and there is none",
        ),
        (
            "SAVE",
            "he program saves to a cassette in line 10, and there is none",
        ),
        ("POKE 770,2: CALL 770", "jammed the processor in line 10"),
        ("PRINT 1 / 0", "?DIVISION BY ZERO ERROR IN 10"),
    ] {
        let folder = Folder::with("xval-linear-source.bas", format!("10 {statement}"));
        assert_has(&folder.xval("run xval-linear-source.bas", "", 1), words);
        assert_has(
            &folder.xval("debug xval-linear-source.bas", "run\n", 0),
            words,
        );
        let replay = "replay --basic . --source linear --noise 425 --blocks 1 --subjects 2";
        assert_has(&folder.xval(replay, "", 1), words);
    }
}

#[test]
fn a_wait_for_a_key_takes_the_debuggers_next_line() {
    let folder = Folder::with("p.bas", "10 WAIT -16384,128: GET A$: PRINT A$;A$");
    assert_has(
        &folder.xval("debug p.bas", "run\n", 0),
        "waiting for input in line 10",
    );
    assert_has(
        &folder.xval("debug p.bas", "run\nZ\n", 0),
        "ZZ\nThe program has finished.",
    );
}

#[test]
fn a_job_that_polls_finishes_and_a_program_that_only_waits_ends() {
    const ESCAPE: &str = "IF PEEK(-16384) = 155 THEN END";
    let outcome = |listing: &str| {
        let mut host = harness::Batch::new("");
        let end = harness::run(&mut started(listing), &mut host, 40_000_000_000).unwrap();
        format!("{}{end}", host.output())
    };
    for job in [
        format!("10 FOR I=1 TO 1500000: S=S+I: {ESCAPE}\n20 NEXT: PRINT I"),
        format!("10 I=I+1: D = I > 1500000: {ESCAPE}\n20 IF NOT D THEN 10\n30 PRINT I"),
        format!(
            "10 FOR A=1 TO 15000: FOR B=1 TO 10: FOR C=1 TO 10: {ESCAPE}\n20 NEXT C,B,A: PRINT A*100-99"
        ),
    ] {
        assert_eq!(outcome(&job), "1500001\nthe program finished", "{job}");
    }
    for waiter in [
        "10 N = N + 1: IF PEEK(-16384) < 128 THEN 10",
        "10 X = RND(1): N = N + 1: K = PEEK(-16384): IF N > 99 THEN N = 0\n20 IF K < 128 THEN 10",
        "10 FOR W = 0 TO 1: N = N + 1: W = PEEK(-16384) > 127: NEXT",
    ] {
        assert_has(&outcome(waiter), "ran out of input");
    }
}

#[test]
fn machine_code_that_counts_down_as_it_polls_finishes() {
    // Looks at the keyboard, runs X down, and counts $06, $07 and $08 down to zero.
    let code =
        b"\xAD\x00\xC0\x30\x0F\xCA\xD0\xFD\xC6\x06\xD0\xF4\xC6\x07\xD0\xF0\xC6\x08\xD0\xEC\x60";
    let mut machine = started("10 POKE 8,20: CALL 768");
    machine.poke(768, code);
    let end = harness::run(&mut machine, &mut harness::Batch::new(""), u64::MAX).unwrap();
    assert!(
        end == End::Finished && machine.cycles() > 1_600_000_000,
        "{end}"
    );
}

fn with_dos() -> Option<Folder> {
    let folder = Folder::with_a2kit()?;
    folder.dos_disk("a.do", "do");
    Some(folder)
}

#[test]
fn a_disk_error_is_in_dos_s_words_and_fails_a_pipe() {
    let Some(folder) = with_dos() else { return };
    let listing =
        "10 D$ = CHR$(4): PRINT \"GO\"\n20 PRINT D$\"OPEN T\": PRINT D$\"READ T\"\n30 INPUT A$";
    folder.write("p.bas", listing);
    let (status, output, errors) = folder.outcome("run --disk a.do p.bas", "");
    assert_eq!((status, &*output), (1, "GO\n"));
    assert_has(&errors, "END OF DATA in line 30");
    assert_has(
        &folder.xval("debug --disk a.do p.bas", "run\n", 1),
        "END OF DATA in line 30",
    );

    let typed = folder.xval(
        "run --disk a.do --read-only",
        "10 REM\nSAVE A\nPRINT 6*7\n",
        1,
    );
    assert_has(&typed, "WRITE PROTECTED\n42\n");
    folder.xval(
        "debug --disk a.do --read-only",
        "type 10 REM\ntype SAVE A\n",
        1,
    );
    let fill: String = (0..5).map(|n| format!("BSAVE B{n},A0,L32000\n")).collect();
    assert_has(&folder.xval("run --disk a.do", &fill, 1), "DISK FULL");
    folder.xval("run --disk a.do", "PRINT \"DISK FULL\"\nCATALOG\n", 0);
}

#[test]
fn a_program_that_dos_chains_to_is_followed() {
    let Some(folder) = with_dos() else { return };
    folder.xval("run --disk a.do", "10 PRINT \"SECOND\"\nSAVE TWO\n", 0);
    folder.write("one.bas", "10 PRINT \"FIRST\": PRINT CHR$(4)\"RUN TWO\"");
    assert_eq!(folder.run("run --disk a.do one.bas"), "FIRST\nSECOND\n");
}

#[test]
fn the_debugger_runs_a_disk_s_greeting_and_typed_lines_at_once() {
    let Some(folder) = with_dos() else { return };
    folder.xval("run --disk a.do", "10 PRINT \"GREETINGS\"\nSAVE HELLO\n", 0);
    let debug = |commands| folder.xval("debug --disk a.do", commands, 0);
    assert_has(&debug("continue\n"), "GREETINGS\nThe program has finished.");
    assert_has(&debug("type PRINT 6*7\n"), "42\n");
    assert_has(&debug("continue\ntype CATALOG\n"), "A 002 HELLO");
}

#[test]
fn no_line_is_named_while_basic_is_not_running() {
    let Some(folder) = with_dos() else { return };
    let booting = folder.xval("run --disk a.do --max-cycles 500000", "", 1);
    let typed = folder.xval("run --disk a.do", "10 STOP\nRUN\nPR#3\n", 1);
    assert_has(&booting, "reached the cycle limit\n");
    assert_has(&typed, "slot 3, and there is none");
}

/// An address in the built-in ROM that is no entry point.
pub fn unoffered() -> u16 {
    (0xE200..)
        .find(|&address| !xval::rom::is_entry_point(address))
        .unwrap()
}

#[test]
fn a_stray_jump_is_named_and_no_other_is() {
    let address = unoffered();
    let [low, high] = address.to_le_bytes();
    let code = |opcode| format!("POKE 768,{opcode}: POKE 769,{low}: POKE 770,{high}");
    let end = |rom: &Rom, statements: &str| {
        let mut machine = started_on(rom, &format!("10 {statements}"));
        harness::run(&mut machine, &mut harness::Batch::new(""), 20_000_000).unwrap()
    };
    for statements in [
        format!("CALL {address}"),
        format!(
            "FOR I = 1 TO 2000: CALL -168: NEXT: CALL {}",
            address.cast_signed()
        ),
        format!("{}: CALL 768", code(0x20)),
        format!("{}: CALL 768", code(0x4C)),
        format!("POKE 6,{low}: POKE 7,{high}: POKE 768,108: POKE 769,6: CALL 768"),
        format!("POKE 11,{low}: POKE 12,{high}: X = USR(1)"),
    ] {
        let (cause, line) = (Cause::Strayed(address), Some(10));
        assert_eq!(
            end(&Rom::built_in(), &statements),
            End::Early { cause, line },
            "{statements}"
        );
        assert!(!matches!(
            end(&other_rom(), &statements).cause(),
            Some(Cause::Strayed(_))
        ));
    }
    // The jumps that the ROM itself puts in RAM, its vectors, and a return into it.
    for statements in [
        "X = USR(1)",
        "CALL 0",
        "CALL PEEK(1010) + 256 * PEEK(1011)",
        "CALL PEEK(1008) + 256 * PEEK(1009)",
        "CALL PEEK(65532) + 256 * PEEK(65533)",
        "POKE 768,96: CALL 768",
    ] {
        let end = end(&Rom::built_in(), statements);
        assert!(
            !matches!(end.cause(), Some(Cause::Strayed(_))),
            "{statements}: {end}"
        );
    }

    let folder = Folder::with("p.bas", format!("10 CALL {address}"));
    for said in [
        folder.xval("run p.bas", "", 1),
        folder.xval("debug p.bas", "run\n", 0),
    ] {
        assert_has(
            &said,
            &format!(
                "calls ${address:04X} ({}) in line 10",
                address.cast_signed()
            ),
        );
        assert_has(&said, "--rom");
    }
    // Puts an RTS there in the language card, and calls it with the card switched in.
    let routine = [
        0xAD, 0x83, 0xC0, 0xAD, 0x83, 0xC0, 0xA9, 0x60, 0x8D, low, high, 0x20, low, high, 0xAD,
        0x82, 0xC0, 0x60,
    ];
    let data = routine.map(|byte| byte.to_string()).join(",");
    folder.write(
        "card.bas",
        format!(
            "10 FOR I = 0 TO 17: READ B: POKE 768 + I,B: NEXT: CALL 768: PRINT 42: DATA {data}"
        ),
    );
    assert_eq!(folder.run("run card.bas --language-card"), "42\n");
}
