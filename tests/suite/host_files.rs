//! `--files` and `--scratch`: DOS 3.3's commands on a folder.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use xval::applesoft::Program;
use xval::disk::{Image, Kind, Volume};
use xval::harness::{self, Batch, End, Equipment};
use xval::machine::{Config, Machine, Rom};

use crate::support::{Folder, assert_has};

/// Statements as a listing, a line for each `|`, with `@COMMAND@` short for printing a command.
fn listing(statements: &str) -> String {
    let is_command = [false, true].into_iter().cycle();
    let spell = |(text, is_command)| match is_command {
        true => format!("PRINT CHR$(4)\"{text}\""),
        false => String::from(text),
    };
    let statements = String::from_iter(statements.split('@').zip(is_command).map(spell));
    let lines = (1..).zip(statements.split('|'));
    lines
        .map(|(number, line)| format!("{number}0 {line}"))
        .join("\n")
}

/// A machine at the prompt under real DOS, and one with the file card. Both have the files T and BI.
struct Twins([Machine; 2]);

impl Twins {
    fn new() -> Option<Self> {
        let folder = Folder::with_a2kit()?;
        folder.dos_disk("dos.do", "do");
        let disk = Image::read(&folder.read("dos.do"), "do")
            .unwrap()
            .disk()
            .clone();
        let real = Equipment {
            disks: vec![disk],
            ..Equipment::default()
        };
        let card = Equipment {
            files: Some(Arc::new(BTreeMap::new())),
            ..Equipment::default()
        };
        let typed = listing(
            r#"@OPEN T@: @WRITE T@: ? "ONE": ? "TWO": ? "THREE": @CLOSE@: @BSAVE BI,A$D000,L5@"#,
        );
        Some(Self([real, card].map(|equipment| {
            let mut machine = equipment.machine(&Rom::built_in(), Config::default());
            let mut host = Batch::new(format!("{typed}\nRUN\nNEW\n"));
            let end = harness::session(&mut machine, &mut host, 100_000_000).unwrap();
            assert_eq!(end, End::Finished, "{}", host.output());
            machine
        })))
    }

    /// Runs both from the same start, and compares their output, their end and their text files.
    #[track_caller]
    fn agree(&self, what: &str, run: impl Fn(&mut Machine) -> (String, End)) -> String {
        let [mut real, mut card] = self.0.clone();
        let outcome = run(&mut real);
        assert_eq!(run(&mut card), outcome, "{what}");
        let volume = Volume::read(real.disk(0).unwrap()).unwrap();
        let files = card.changed_files();
        assert_eq!(files.len(), volume.entries.len(), "{what}");
        for entry in volume
            .entries
            .iter()
            .filter(|entry| entry.kind == Kind::Text)
        {
            let file = files[&entry.name].as_ref().unwrap();
            let stored = volume.contents(entry).unwrap().into_iter();
            let as_host = stored.map(|code| if code == 0x8D { b'\n' } else { code & 0x7F });
            assert!(
                file.is_open || as_host.eq(file.contents().iter().map(|byte| byte & 0x7F)),
                "{what}"
            );
            assert_eq!(file.locked, entry.locked, "{what}");
        }
        outcome.0
    }

    #[track_caller]
    fn agree_on_program(&self, statements: &str) -> String {
        let program = Program::read(listing(statements).as_bytes()).unwrap();
        self.agree(statements, |machine| {
            harness::load(machine, &program).unwrap();
            harness::start(machine).unwrap();
            let mut host = Batch::new("KL\nM\n");
            let end = harness::run(machine, &mut host, 200_000_000).unwrap();
            (host.output().to_owned(), end)
        })
    }
}

#[test]
fn commands_fail_with_the_codes_of_real_dos() {
    let Some(twins) = Twins::new() else { return };
    let commands = "OPEN ../X|OPEN 1A|OPEN|OPEN T,L0|OPEN T,L32768|OPEN T,A1|OPEN T,|OPEN T,L|OPEN T,L5X|\
        OPEN T,D3|OPEN T,S8|OPEN T,V255|O PEN T , L 1 0|READ NONE|WRITE NONE|APPEND NONE|POSITION NONE,R1|\
        POSITION T|POSITION T,R9|CLOSE NONE|CLOSE,D1|DELETE NONE|RENAME T|RENAME NONE,B|LOCK NONE|VERIFY T|\
        VERIFY NONE|BLOAD T|BLOAD T,A768|OPEN BI|APPEND BI|READ BI|LOAD T|LOAD BI|RUN T|SAVE T|BSAVE T,A1,L1|\
        BSAVE X,A1|BSAVE X,L1|BSAVE X,A1,L0|BSAVE X,A1,L32768|BSAVE X,A65536,L1|BSAVE X,A$300,L$1G|\
        BSAVE X,A-1,L1|BLOAD BI,L1|EXEC NONE|EXEC BI|MON|MON C,I,O|NOMON CIO|MON X|MAXFILES 0|MAXFILES 17|\
        PR#17|INT|HELLO| |SAVE|RUN|CATALOG X|CHAIN NONE|BRUN T|LOCK T~OPEN T|LOCK T~DELETE T|\
        LOCK T~RENAME T,U|LOCK T~UNLOCK T~RENAME T,U|LOCK BI~BSAVE BI,A1,L1|OPEN A~OPEN B~OPEN C~OPEN D|\
        OPEN A~OPEN B~OPEN C~DELETE T|OPEN A~OPEN B~OPEN C~OPEN A|MAXFILES 4~OPEN A~OPEN B~OPEN C~OPEN D|\
        OPEN T~READ T,R32768|OPEN T~READ T,L1|OPEN A B~CLOSE~VERIFY AB|\
        OPEN AAAAAAAAAABBBBBBBBBBCCCCCCCCCCD~CLOSE~VERIFY AAAAAAAAAABBBBBBBBBBCCCCCCCCCC";
    let code = |commands: &str| {
        let commands = commands.replace('~', "@: @");
        twins.agree_on_program(&format!("ONERR GOTO 30|@{commands}@: ? 0: END|? PEEK(222)"))
    };
    let codes = commands
        .split('|')
        .map(|commands| code(commands).trim().parse::<u8>().unwrap());
    assert_eq!(
        Vec::from_iter(codes.sorted().dedup()),
        [0, 1, 2, 5, 6, 10, 11, 12, 13]
    );
}

#[test]
fn programs_do_as_they_do_under_real_dos() {
    let Some(twins) = Twins::new() else { return };
    for (statements, sign) in [
        (
            "@OPEN U@: @READ U,R1@: @OPEN T,L4@: @READ T,B1@: INPUT A$: ? A$",
            "WO",
        ),
        (
            r#"@OPEN T@: @READ T@: GET A$: ? "XY": GET B$: @CLOSE@: ? A$B$"#,
            "Y\nCLOSE\nON",
        ),
        (
            r#"@READ T@: ? "?A?": INPUT "P";A$: ? "?";A$: ? "Q";: INPUT A$: ? A$"#,
            "Q?TWO",
        ),
        (
            r#"@MON C,I,O@: @READ T@: INPUT A$: @WRITE T@: ? "W": @CLOSE@"#,
            "WRITE T\nW",
        ),
        (
            r#"GET A$: @VERIFY T@: GET A$: ? "X";: @VERIFY T@: ? "Y";: @VERIFY T@"#,
            "YVERIFY",
        ),
        (
            "@POSITION T,R1@: @READ T@: INPUT A$: @READ T,B1@: INPUT B$: ? A$B$",
            "TWONE",
        ),
        (
            "@OPEN T,L4@: @READ T,R1@: INPUT A$: @READ T,B1@: INPUT B$: @READ T@: INPUT C$: ? A$B$C$",
            "TWOWOTHREE",
        ),
        (
            r#"@APPEND T@: ? "SHOWN": @WRITE T@: ? 1,2;TAB(9)3: ? "A";: @CLOSE@: @@: ? "B": @CLOSE@"#,
            "SHOWN",
        ),
        (
            r#"@OPEN T@: @WRITE T@: ? "1": INPUT "Q";A$: ? A$: @CLOSE@"#,
            "KL",
        ),
        (
            r#"@OPEN R,L20@: FOR I = 9 TO 1 STEP -2: ? CHR$(4)"WRITE R,R"I: ? I: ? "N,"I * I: NEXT|
            @READ R,R7@: INPUT A,B$,C: @CLOSE@: ? A;B$;C: @OPEN R,L20@: @READ R,R2@: INPUT A"#,
            "7N49",
        ),
        (
            r#"@READ T@: ONERR GOTO 30|INPUT A$: N = N + 1: GOTO 20|? N;PEEK(222): INPUT A$: ? A$"#,
            "35",
        ),
        (r#"@LOCK T@: @OPEN T@: @WRITE T@: ? "X""#, ""),
        (
            r#"@OPEN A@: @OPEN T@: FOR I = 1 TO 3: @READ T@: INPUT A$: @WRITE A@: ? I;A$: NEXT: @CLOSE@: ? A$"#,
            "THREE",
        ),
        (
            r#"@OPEN T@: @DELETE T@: @OPEN T@: @WRITE T@: ? "NEW": @CLOSE T@: @LOCK T@: @SAVE U@: @DELETE BI@: @RENAME U,W@: @DELETE W@: @CATALOG@"#,
            "*T 002 T",
        ),
        (
            "? PEEK(116): @BLOAD BI,A768@: ? PEEK(43616),PEEK(43635),PEEK(770): @MAXFILES 1@: ? FRE(0)",
            "150\n5",
        ),
        (
            "POKE 768,230: POKE 769,6: POKE 770,96: @BSAVE M,A768,L3@: POKE 768,0: POKE 6,4: @BRUN M@: ? PEEK(6)",
            "5",
        ),
        (
            r#"IF PEEK(768) = 0 THEN POKE 768,1: X = 5: @SAVE ME@: ONERR GOTO 90|IF X THEN @RUN ME@|? "X"X;PEEK(216) > 127"#,
            "X0",
        ),
        (
            r#"IF PEEK(104) = 8 THEN @SAVE ME@: POKE 104,64: POKE 16384,0: @RUN ME@|GOTO 30|? PEEK(104)"#,
            "64",
        ),
        (
            r#"@SAVE ME@: ? "SAVED": @LOAD ME@: ? "NOT REACHED""#,
            "SAVED",
        ),
        (
            r#"@OPEN E@: @WRITE E@: ? "DATUM": ? "? 6*7": ? "DELETE T": @CLOSE@: @EXEC E@: INPUT A$: ? A$"#,
            "42",
        ),
        (
            r#"PR#1: ? "PAPER": PR#0: CALL 1002: ? : @VERIFY NONE@"#,
            "PAPER\n",
        ),
    ] {
        assert_has(&twins.agree_on_program(&statements.replace('\n', "")), sign);
    }
}

#[test]
fn typed_commands_do_as_they_do_under_real_dos() {
    let Some(twins) = Twins::new() else { return };
    for (typed, sign) in [
        (
            "10 PRINT 6*7\nSAVE A\nNEW\nLOAD A\nLIST\nRUN\nNEW\nRUN A\n",
            "42\n42",
        ),
        ("OPEN T\nPRINT 1\n", "NOT DIRECT COMMAND"),
        ("LOAD NONE\nDELETE T\nVERIFY T\n", "FILE NOT FOUND"),
        ("10 INPUT A$: PRINT A$\nRUN\nDELETE T\n", "DELETE T"),
        ("10 PRINT 1\nFP\nLIST\nPRINT PEEK(116)\n", "150"),
        ("CALL -151\n3D0G\nDELETE T\nPRINT 6*7\n", "42"),
    ] {
        let output = twins.agree(typed, |machine| {
            let mut host = Batch::new(typed);
            machine.reset();
            let end = harness::session(machine, &mut host, 200_000_000).unwrap();
            (host.output().trim_start().to_owned(), end)
        });
        assert_has(&output, sign);
    }
}

fn with_program(statements: &str) -> Folder {
    Folder::with("p.bas", listing(statements))
}

const RUN: &str = "run p.bas --files d";
const WRITE_RESULT: &str = "@OPEN RESULT@: @DELETE RESULT@: @OPEN RESULT@: @WRITE RESULT@: ? 42";

#[test]
fn a_file_command_with_no_dos_stops_the_run() {
    let folder = with_program(&format!("? 1|{WRITE_RESULT}"));
    let (status, output, errors) = folder.outcome("run p.bas", "");
    assert_eq!((status, &*output), (1, "1\n"));
    for wanted in ["OPEN RESULT in line 20", "--files", "--disk"] {
        assert_has(&errors, wanted);
    }
    folder.write("p.bas", listing("? CHR$(4): @HELLO@"));
    assert_eq!(folder.run("run p.bas"), "\nHELLO\n");
}

#[test]
fn basics_own_pr_does_not_cut_the_files_off() {
    let folder = with_program(&format!(
        "PR#1: ? 1: @PR#0@: ? 2;: PR#0: ? : {WRITE_RESULT}: @CLOSE@"
    ));
    assert_eq!(folder.run(&format!("{RUN} --printer paper")), "2\n");
    assert_eq!(
        [folder.text("paper"), folder.text("d/RESULT")],
        ["1\n", "42\n"]
    );
}

#[test]
fn what_is_written_is_kept_however_the_program_ends() {
    for (ending, status, message) in [
        ("@CLOSE@", 0, ""),
        ("END", 0, ""),
        ("STOP", 0, "BREAK IN 20"),
        ("? 1/0", 1, "?DIVISION BY ZERO ERROR IN 20"),
        ("@BLOAD NONE@", 1, "FILE NOT FOUND in line 20"),
    ] {
        let folder = with_program(&format!("{WRITE_RESULT}|{ending}"));
        folder.write("d/result", "A LONGER OLD RESULT\n");
        let (actual, output, errors) = folder.outcome(RUN, "");
        assert_eq!((actual, &*output), (status, ""), "{ending}");
        assert_has(&errors, message);
        assert_eq!(folder.files("d"), ["result"]);
        assert_eq!(folder.text("d/result"), "42\n", "{ending}");
    }
}

#[test]
fn text_is_read_as_people_save_it() {
    let folder = with_program(
        "@OPEN DATA@: @READ DATA@: ONERR GOTO 30|INPUT A$,B: ? A$B: GOTO 20|? PEEK(222)",
    );
    let utf_16 = "\u{FEFF}A,1\r\nB,2\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    for contents in [
        b"A,1\nB,2\n".to_vec(),
        b"a,1\r\nb,2".to_vec(),
        b"A,1\rB,2\r\x1A".to_vec(),
        "\u{FEFF}A,1\nB,2\n".into(),
        b"A,1\rB,2\r".map(|byte| byte | 0x80).into(),
        utf_16.collect(),
    ] {
        folder.write("d/Data", &contents);
        assert_eq!(folder.run(RUN), "A1\nB2\n5\n", "{contents:?}");
        assert_eq!(folder.read("d/Data"), contents);
    }
    let appending = with_program("@APPEND DATA@: @WRITE DATA@: ? 2: @CLOSE@");
    appending.write("d/Data", "0\r\n1");
    appending.run(RUN);
    assert_eq!(appending.text("d/Data"), "0\n1\n2\n");
    folder.write("d/Data", "A,1\nÉ,2\n");
    assert_has(
        &folder.xval(RUN, "", 1),
        "line 2 of Data has a character outside ASCII",
    );
    folder.write("d/data", "");
    if folder.files("d").len() == 2 {
        assert_has(&folder.xval(RUN, "", 1), "could mean Data or data");
    }
}

#[test]
fn programs_and_binary_files_last_from_run_to_run() {
    let folder =
        with_program("POKE 770,7: @BSAVE B,A800,L1@: @BSAVE B,A768,L3@: @LOCK B@: @RUN PART 2@");
    folder.write(
        "d/part 2.bas",
        listing("@BLOAD RAW,A800@: ? PEEK(801): @SAVE COPY@"),
    );
    folder.write("d/raw.bin", [1, 200]);
    assert_eq!(folder.run(RUN), "200\n");
    assert_eq!(
        folder.files("d"),
        ["B#060300", "COPY#FC0801", "part 2.bas", "raw.bin"]
    );
    assert_has(&folder.run("list d/COPY#FC0801"), "BLOAD RAW");
    let typed = "BLOAD B\n? PEEK(770)\nDELETE B\nUNLOCK B\nRENAME B,C\nRUN COPY\n";
    let said = folder.xval("run --files d", typed, 1);
    assert_has(&said, "7\nFILE LOCKED\n200\n");
    assert_eq!(folder.read("d/C#060300"), [0, 0, 7]);
    assert!(!folder.path("d/B#060300").exists());
}

#[cfg(unix)]
#[test]
fn no_name_reaches_outside_the_folder_or_an_input() {
    let folder = Folder::with("d/X/keep", "");
    folder.write("SECRET", "1\n");
    std::os::unix::fs::symlink("../SECRET", folder.path("d/LINK")).unwrap();
    std::os::unix::fs::symlink("../NEW", folder.path("d/DANGLING")).unwrap();
    for (name, status, message) in [
        ("../SECRET", 1, "SYNTAX ERROR"),
        ("/TMP/SECRET", 1, "SYNTAX ERROR"),
        ("X/../../SECRET", 0, ""),
        ("LINK", 1, "no file within the folder"),
        ("DANGLING", 1, "no file within the folder"),
        ("X", 1, "not an ordinary file"),
    ] {
        folder.write(
            "p.bas",
            listing(&format!("@OPEN {name}@: @WRITE {name}@: ? 2: @CLOSE@")),
        );
        assert_has(&folder.xval(RUN, "", status), message);
    }
    assert_eq!(folder.text("d/X%2F..%2F..%2FSECRET"), "2\n");
    assert_eq!(folder.files("."), ["SECRET", "d", "p.bas"]);

    folder.write("p.bas", listing("@DELETE P.BAS@"));
    assert_has(&folder.xval("run p.bas --files .", "", 1), "already uses");
    folder.write("p.bas", listing("@READ SECRET@: INPUT A"));
    assert_has(
        &folder.xval("run p.bas --files . --screenshot SECRET", "", 2),
        "already uses",
    );
    assert_eq!(folder.text("SECRET"), "1\n");
}

#[test]
fn scratch_and_read_only_leave_the_host_alone() {
    let folder = with_program(&format!(
        "{WRITE_RESULT}: @OPEN RESULT@: @READ RESULT@: INPUT A: ? A"
    ));
    folder.write("d/RESULT", "1\n");
    assert_eq!(folder.run(&format!("{RUN} --scratch")), "42\n");
    assert_has(
        &folder.xval(&format!("{RUN} --read-only"), "", 1),
        "WRITE PROTECTED",
    );
    assert_eq!(folder.text("d/RESULT"), "1\n");
    assert_has(
        &folder.refusal("run p.bas --files none --scratch"),
        "can't read the folder",
    );
    assert_eq!(folder.files("."), ["d", "p.bas"]);

    let Some(disks) = Folder::with_a2kit() else {
        return;
    };
    disks.dos_disk("dos.do", "do");
    disks.write("p.bas", folder.read("p.bas"));
    let before = disks.read("dos.do");
    assert_eq!(disks.run("run p.bas --disk dos.do --scratch"), "42\n");
    assert!(disks.read("dos.do") == before);
}

#[test]
fn the_debugger_steps_back_over_a_write_and_saves_an_open_file() {
    let folder = with_program(&format!("{WRITE_RESULT}|? 43: @CLOSE@|END"));
    folder.write("d/RESULT", "1\n");
    folder.xval("debug p.bas --files d", "break 30\nrun\nback 7\n", 0);
    assert_eq!(folder.text("d/RESULT"), "1\n");
    folder.xval("debug p.bas --files d", "break 20\nrun\nsave m.xval\n", 0);
    assert_eq!(folder.text("d/RESULT"), "42\n");
    assert_has(&folder.refusal("debug m.xval"), "saved with --files");
    folder.xval("debug m.xval --files d", "continue\n", 0);
    assert_eq!(folder.text("d/RESULT"), "42\n43\n");
}
