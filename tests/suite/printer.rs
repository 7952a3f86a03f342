//! The printer in slot 1.

use crate::support::{Folder, assert_has};

/// What a listing prints, which is the same on both cores.
#[track_caller]
fn printed(listing: &str) -> String {
    let folder = Folder::with("p.bas", listing);
    let [fast, reference] =
        ["fast", "reference"].map(|core| folder.run(&format!("run p.bas --core {core}")));
    assert_eq!(fast, reference);
    fast
}

#[test]
fn tabs_and_commas_reach_across_the_page() {
    let zones = |items: &[&str]| {
        items
            .iter()
            .map(|item| format!("{item:16}"))
            .collect::<String>()
    };
    for (statement, expected) in [
        ("PRINT 1,2,3,4,5,6", zones(&["1", "2", "3", "4"]) + "5\n6"),
        ("PRINT 1,,,,5", zones(&["1", "", "", ""]) + "5"),
        (
            "PRINT 1,2,: PRINT 3,: PRINT 4",
            zones(&["1", "2", "3"]) + "4",
        ),
        ("PRINT TAB(30)1,2", format!("{:>30}  2", 1)),
        (
            "PRINT 1;TAB(45)2;TAB(70)3;POS(0)",
            format!("1{:>44}{:>25}70", 2, 3),
        ),
        (
            "PRINT SPC(50)1,2;TAB(132)3",
            format!("{:>51}{:>14}{:>67}", 1, 2, 3),
        ),
        ("POKE 36,60: PRINT 1", format!("{:>61}", 1)),
        ("PRINT TAB(30)1;CHR$(13),2", format!("{:>30}\n{:>17}", 1, 2)),
        ("FOR I = 1 TO 300: PRINT 7;: NEXT: PRINT", "7".repeat(300)),
        ("PRINT CHR$(9)\"132N\";1,,,,,,,8", format!("1{:>112}", 8)),
        ("PRINT CHR$(27)\"E\"CHR$(15)1;CHR$(12)2", "1\n2".into()),
    ] {
        let listing = format!("10 PR#1\n20 GOSUB 40\n30 END\n40 {statement}\n50 RETURN");
        assert_eq!(printed(&listing), expected + "\n", "{statement}");
    }
}

const REPORT: &str = r#"10 D$ = CHR$(4): PRINT D$"NOMON C,I,O": PRINT "BEFORE"
    20 PRINT D$;"PR#1": PRINT "A","B","C","D": PRINT D$"PR#0"
    30 PRINT "AFTER""#;
const PAPER: &str = "A               B               C               D\n";

#[test]
fn the_paper_goes_to_standard_output_or_to_its_file_with_any_dos_or_none() {
    let folder = Folder::with_a2kit().inspect(|folder| folder.dos_disk("dos.do", "do"));
    let options = ["", "--files .", "--disk dos.do"];
    let options = &options[..2 + usize::from(folder.is_some())];
    let folder = folder.unwrap_or_else(Folder::new);
    folder.write("p.bas", REPORT);
    for options in options {
        let together = folder.run(&format!("run p.bas {options}"));
        assert_eq!(
            together.trim_start(),
            format!("BEFORE\n{PAPER}AFTER\n"),
            "{options}"
        );
        let screen = folder.run(&format!("run p.bas {options} --printer out.txt"));
        assert_eq!(screen.trim_start(), "BEFORE\nAFTER\n");
        assert_eq!(folder.text("out.txt"), PAPER);
    }
    assert_has(&folder.xval("debug p.bas", "run\n", 0), PAPER);
    assert!(
        !folder
            .xval("debug p.bas --printer debug.txt", "run\n", 0)
            .contains(PAPER)
    );
    assert_eq!(folder.text("debug.txt"), PAPER);
    assert_has(&folder.refusal("run p.bas --printer p.bas"), "already uses");
}

#[test]
fn a_run_ends_as_it_would_on_the_screen() {
    let folder = Folder::new();
    for (statement, status, message) in [
        ("PRINT 1/0,2", 1, "?DIVISION BY ZERO ERROR IN 20"),
        ("STOP", 0, "BREAK IN 20"),
        (
            "IN#1: INPUT A",
            1,
            "asks the printer in slot 1 for input in line 20",
        ),
        ("PR#2: PRINT", 1, "slot 2"),
    ] {
        folder.write("p.bas", format!("10 PR#1: PRINT \"KEPT\"\n20 {statement}"));
        let (actual, _, errors) = folder.outcome("run p.bas --printer out.txt", "");
        assert_eq!(actual, status, "{statement}");
        assert_has(&errors, message);
        assert!(folder.text("out.txt").starts_with("KEPT\n"));
    }
}
