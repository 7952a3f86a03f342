//! The twin agrees with the machine wherever it can follow, and says so where it can't.

use std::fs;

use xval::Cancel;
use xval::applesoft::{Program, Rnd};
use xval::audit::{Audit, Options, Standing, run_twin};
use xval::cpu::Core;
use xval::harness::{self, Batch};
use xval::machine::{Config, Machine, Rom};

use crate::grammar::Grammar;
use crate::support::{assert_has, shared};

/// At the prompt. Short runs are over before translation would pay.
fn booted(rom: &Rom) -> Machine {
    harness::boot(
        rom,
        Config {
            core: Core::Reference,
            ..Config::default()
        },
    )
    .unwrap()
}

fn audit_on(machine: &Machine, listing: &str, replies: &str, max_cycles: u64) -> Audit {
    let (mut machine, program) = (machine.clone(), Program::read(listing.as_bytes()).unwrap());
    harness::load(&mut machine, &program).unwrap();
    harness::start(&mut machine).unwrap();
    let options = Options {
        max_cycles,
        reruns: Some(2),
        ..Options::default()
    };
    let audit = options.run_on(
        &mut machine,
        &program,
        &mut Batch::new(replies),
        &Cancel::default(),
    );
    audit.unwrap()
}

fn audit(listing: &str, replies: &str) -> Audit {
    audit_on(&booted(&Rom::built_in()), listing, replies, 30_000_000)
}

#[test]
fn it_agrees_on_every_recorded_case_that_is_a_program() {
    let Some(folder) = shared("applesoft/cases") else {
        return;
    };
    let machine = booted(&Rom::built_in());
    let (mut agreeing, mut others) = (0, Vec::new());
    let entries = |folder| {
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let files = entries(folder).flat_map(entries);
    for case in files.filter(|file| {
        file.extension()
            .is_some_and(|extension| extension == "keys")
    }) {
        let keys = String::from_utf8_lossy(&fs::read(&case).unwrap()).into_owned();
        let Some((typed, replies)) = keys.split_once("\nRUN\n") else {
            continue;
        };
        let lines = typed
            .lines()
            .filter(|row| row.starts_with(|c: char| c.is_ascii_digit()));
        let listing = lines.collect::<Vec<_>>().join("\n");
        if Program::read(listing.as_bytes()).is_err() {
            continue;
        }
        let audit = audit_on(&machine, &listing, replies, 5_000_000);
        match audit.twin {
            Standing::Agrees => agreeing += 1,
            _ => others.push(audit.parting.unwrap().reason),
        }
    }
    assert_eq!(others, ["machine code changes N%"]);
    assert!(agreeing > 140, "{agreeing}");
}

#[test]
fn it_agrees_on_random_programs() {
    let machine = booted(&Rom::built_in());
    let (mut grammar, mut compared, mut outside) = (Grammar::new(1986), 0, 0);
    let mut disagreements = Vec::new();
    // Set XVAL_PROGRAMS for a longer search.
    let count = std::env::var("XVAL_PROGRAMS").map_or(400, |count| count.parse().unwrap());
    for _ in 0..count {
        let (listing, replies) = grammar.program();
        let audit = audit_on(&machine, &listing, &replies, 600_000);
        if audit.twin == Standing::Disagrees {
            disagreements.push(format!("{listing}{replies}{:?}", audit.parting));
        }
        outside += u64::from(audit.twin == Standing::Outside);
        compared += audit.compared;
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n\n"));
    assert!(
        compared > 20 * count && outside < count / 20,
        "{compared} compared, {outside} outside"
    );
}

#[test]
fn it_follows_what_old_programs_do() {
    let repair =
        "1 FOR I = 768 TO 777: READ B: POKE I,B: NEXT: DATA 104,168,104,166,223,154,72,152,72,96";
    for (listing, replies, last_printed) in [
        (
            "10 ONERR GOTO 50\n20 FOR I = 1 TO 3: X = 1 / (I - 2)\n30 NEXT: PRINT X: END\n50 CALL 768: GOTO 30",
            "",
            "1",
        ),
        (
            "10 ONERR GOTO 50\n20 X = SQR(-1)\n50 N = N + 1: IF N < 300 THEN 20\n60 PRINT PEEK(222)",
            "",
            "53",
        ),
        (
            "10 CALL -936: POKE 34,2: K = PEEK(-16384): IF K < 128 THEN 10\n20 POKE -16368,0: PRINT K",
            "A",
            "193",
        ),
        (
            "10 POKE 202,PEEK(78): POKE 203,9: PRINT INT(RND(1))",
            "",
            "0",
        ),
        (
            "10 POKE 10,76: POKE 11,175: POKE 12,235: PRINT USR(-3) + 1",
            "",
            "4",
        ),
        (
            "10 GR: COLOR= 9: PLOT 1,2: HGR: HPLOT 0,0 TO 9,9: PRINT SCRN(1,2) + PDL(0) * 0",
            "",
            "9",
        ),
        (
            "10 POKE 232,0: POKE 233,3: HGR: ONERR GOTO 30\n20 DRAW 105 AT 1,1\n30 PRINT PEEK(222)",
            "",
            "53",
        ),
        (
            "10 DATA 5,6\n20 A = PEEK(125): B = PEEK(126): READ X: POKE 125,A: POKE 126,B: READ X: PRINT X",
            "",
            "5",
        ),
        (
            "10 ONERR GOTO 30\n20 N = N + 1: GOSUB 20\n30 CALL 54915: PRINT PEEK(222)",
            "",
            "77",
        ),
        (
            "10 HIMEM: 2800: DIM A$(99): ONERR GOTO 30\n20 A$(J) = A$(J) + \"UVWXYZ\": GOTO 40\n30 PRINT PEEK(222): END\n40 J = J + 1: GOTO 20",
            "",
            "77",
        ),
        (
            "10 ONERR GOTO 30\n20 INPUT A$: END\n30 PRINT PEEK(222)",
            "\u{3}\n",
            "255",
        ),
        (
            "10 INPUT A,B$: GET C: PRINT A + LEN(B$) + C",
            "X\n1\n\" ,\",9\n4",
            "7",
        ),
    ] {
        let audit = audit(&format!("{repair}\n{listing}"), replies);
        assert_eq!(
            (audit.twin, audit.parting),
            (Standing::Agrees, None),
            "{listing}"
        );
        assert_eq!(
            audit.printed.last().unwrap().text,
            last_printed,
            "{listing}"
        );
    }
}

#[test]
fn what_it_cannot_follow_is_outside_it_and_no_disagreement() {
    let first_value = "PEEK(105) + 256 * PEEK(106) + 2";
    for (listing, line, reason) in [
        (format!("10 X = 1\n20 POKE {first_value},130\n30 X = 5"), 20, "changes X"),
        // LDY #7, LDA #$90, STA ($6B),Y and RTS write to the first element of the first array.
        ("10 DIM A(1): FOR I = 768 TO 774: READ B: POKE I,B: NEXT: DATA 160,7,169,144,145,107,96\n20 CALL 768".into(), 20, "machine code changes A(0)"),
        ("10 POKE 2053,178\n20 PRINT 1".into(), 10, "changes the program's text"),
        ("10 LOMEM: 8192: X = 1\n20 HGR: PRINT X".into(), 20, "hi-res page changes X"),
        ("10 X = 1\n20 CALL 768".into(), 20, "does not come back"),
        ("10 POKE 768,76: POKE 769,102: POKE 770,213: IF PEEK(6) THEN END\n20 POKE 6,1: CALL 768".into(), 20, "machine code"),
        ("10 A$ = \"A\" + \"B\"\n20 HIMEM: -16384: B$ = \"C\" + \"D\"\n30 C$ = A$".into(), 20, "forgets strings"),
    ] {
        let audit = audit(&listing, "");
        let parting = audit.parting.expect(&listing);
        assert_eq!((audit.twin, parting.line, audit.sound), (Standing::Outside, Some(line), false), "{listing}");
        assert_has(&parting.reason, reason);
    }
}

#[test]
fn a_fault_planted_in_the_rom_is_named_by_line_and_variable() {
    // One bit of a coefficient of the sine series.
    let mut bytes = Rom::built_in().bytes().to_vec();
    let at = bytes
        .windows(5)
        .position(|five| five == [0x86, 0xA5, 0x5D, 0xE7, 0x28])
        .unwrap();
    bytes[at + 2] ^= 1;
    let machine = booted(&Rom::from_dump(&bytes).unwrap());
    let audit = audit_on(
        &machine,
        "10 POKE 768,96: CALL 768: X = 2\n20 Y = SIN(1.5)",
        "",
        9_000_000,
    );
    let parting = audit.parting.unwrap();
    assert_eq!((audit.twin, audit.differing), (Standing::Disagrees, 1));
    assert_eq!(
        (parting.line, parting.variable),
        (Some(20), Some("Y".into()))
    );
    // The same fault in a number that is only printed.
    let audit = audit_on(&machine, "10 PRINT 1000 + SIN(1.5)", "", 9_000_000);
    assert_has(&audit.parting.unwrap().reason, "a printed number");
}

#[test]
fn it_runs_alone() {
    let program =
        Program::read(b"10 INPUT N: FOR I = 1 TO N: PRINT I ^ 2: NEXT: PRINT PEEK(0)").unwrap();
    let mut printed = Vec::new();
    run_twin(&program, &["7"], Rnd::power_on(0), 100, |number| {
        printed.push(number.to_string())
    });
    assert_eq!((printed.len(), &*printed[6]), (7, "49.0000001"));
}
