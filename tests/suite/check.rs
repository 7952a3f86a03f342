//! The traps that `xval check` finds, and the sound programs that it lets be.

use xval::applesoft::{Source, Trap, check};

use crate::support::{Folder, assert_has};

/// Each finding's kind and underlined text.
fn findings(listing: &str) -> Vec<(Trap, String)> {
    let findings = check(&Source::read(listing.as_bytes()).unwrap());
    let underlined = |mark: &xval::applesoft::Mark| mark.text[mark.columns.clone()].to_owned();
    findings
        .iter()
        .map(|finding| (finding.trap, underlined(&finding.diagnostic.marks[0])))
        .collect()
}

fn assert_finds(listing: &str, trap: Trap, underlined: &[&str]) {
    let expected: Vec<_> = underlined
        .iter()
        .map(|text| (trap, text.to_string()))
        .collect();
    assert_eq!(findings(listing), expected, "{listing}");
}

#[test]
fn keywords_hidden_in_names_or_across_spaces() {
    for (line, keywords) in [
        ("IF 1<LE THEN END", &["LE T"][..]),
        ("IF A THEN END", &["A T"]),
        ("FOR I = S TO P: NEXT", &["S TO P"]),
        ("IF T AND X THEN END", &["T AN"]),
        ("X = F OR Y", &["F OR"]),
        ("score = total + 1", &["or", "to"]),
        ("PRINT SCORE", &["OR"]),
        ("LETTER = 3", &["LET"]),
        ("REMAINDER = 3", &["REM"]),
        ("PREMIUM = 3", &["REM"]),
        ("X = NOTE", &["NOT"]),
        ("INPUT BRAND$", &["AND"]),
        ("FORI=1TO9:RATE=I:NEXTI", &["AT"]),
        ("SPEED = 5: PRINT SPEED", &["SPEED"]),
    ] {
        assert_finds(&format!("10 {line}"), Trap::HiddenKeyword, keywords);
    }
}

#[test]
fn names_alike_in_two_characters() {
    assert_finds(
        "10 RT1 = 1: RT2 = 2\n20 PRINT RT2;RT",
        Trap::AlikeNames,
        &["RT2", "RT"],
    );
    assert_finds("10 DIM AB1$(2),AB2$(2)", Trap::AlikeNames, &["AB2$"]);
}

#[test]
fn jumps_to_missing_lines() {
    let listing = "10 ONERR GOTO 1\n20 ON X GOSUB 10,2,20: IF X THEN 3\n30 IF X GOTO 4\n40 RUN 5: GOSUB 999999: GOTO X";
    assert_finds(
        listing,
        Trap::MissingLine,
        &["1", "2", "3", "4", "5", "999999", "GOTO"],
    );
}

#[test]
fn a_program_in_a_hi_res_page() {
    let padded = |first: &str, lines: usize| {
        (1..=lines).fold(format!("0 {first}\n"), |text, number| {
            text + &format!("{number} REM{}\n", "X".repeat(94))
        })
    };
    assert_finds(&padded("HGR: HGR2", 61), Trap::Overwritten, &[]);
    assert_finds(&padded("HGR: HGR2", 62), Trap::Overwritten, &["HGR"]);
    assert_finds(&padded("HGR2", 150), Trap::Overwritten, &["HGR2"]);
    assert_finds(&padded("POKE 104,64: HGR", 62), Trap::Overwritten, &[]);
}

#[test]
fn other_slips() {
    assert_finds(
        "10 PRINT (1 + 2:\n20 LEN = 3\n30 HPLOT 1 TO 2",
        Trap::Syntax,
        &[":", "LEN", "TO"],
    );
    assert_finds("10 END\n10 STOP", Trap::RepeatedLine, &["10 STOP"]);
    assert_finds(
        "10 DATA RED,BLUE  \n20 DATA 1,2 ",
        Trap::TrailingSpace,
        &["  "],
    );
}

#[test]
fn what_the_rom_refuses_in_a_relation_or_a_loop() {
    assert_finds(
        "10 X = 1<<2\n20 X = 1.2.3\n30 FOR I% = 1 TO 2",
        Trap::Syntax,
        &["<", ".", "I"],
    );
}

#[test]
fn statements_of_other_basics_are_named() {
    let listing = "10 LPRINT X\n20 IF X THEN LOCATE 1,2\n30 PRINT USING \"##\";X\n\
        40 IF X THEN Y = 1 ELSE Y = 2\n50 X = 1: CLS\n60 LINE = 3";
    assert_finds(
        listing,
        Trap::OtherBasic,
        &["LPRINT", "LOCATE", "USING", "ELSE", "CLS"],
    );
}

#[test]
fn what_depends_on_the_rom() {
    assert_finds(
        "10 IF A$ + B$ THEN END\n20 IF A$ > B$ THEN END",
        Trap::StringCondition,
        &["A$ + B$"],
    );
    assert_finds(
        "10 CALL -936: CALL 768: CALL -935: CALL 64601",
        Trap::UnknownCall,
        &["-935", "64601"],
    );
}

#[test]
fn every_repeated_line_is_counted() {
    let folder = Folder::with("p.bas", "10 END\n".repeat(151));
    let output = folder.xval("check p.bas", "", 1);
    assert_has(&output, "Not listed: 50 more repeated lines.");
    assert_has(&output, "150 traps found");
}

#[test]
fn a_run_explains_its_syntax_error() {
    for (listing, explanation) in [
        ("10 TOTAL = 1", "the name TOTAL hides the keyword TO"),
        ("10 LPRINT 1", "LPRINT belongs to another BASIC"),
        (
            "10 DEF FN A(X) = X +\n20 PRINT FN A(1)",
            "a line that calls FN A will stop",
        ),
    ] {
        assert_has(
            &Folder::with("p.bas", listing).xval("run p.bas", "", 1),
            explanation,
        );
    }
}

#[test]
fn so_does_the_debugger() {
    let output = Folder::with("p.bas", "10 X = 1 +").xval("debug p.bas", "run\n", 0);
    assert_has(
        &output,
        "Note: line 10 will stop with ?SYNTAX ERROR (expected a value).",
    );
}

#[test]
fn sound_programs_pass() {
    for listing in [
        "10FORI=ATOBSTEP2:IFA=BORC=DTHENPRINTI;:GOSUB10\n20NEXTI:ONIGOTO10,20",
        "10 DEF FNA(X) = X * 2: PRINT FNA(1E-3) TAB(3)\"SCORE\": GO TO 10: REM TOTAL = 1",
        "10 AB = 1: AB$ = \"\": AB% = 1: AB(1) = 1: DEF FN AB(X) = 1: DATA RT1,RT2,\"GOTO 5:\"",
        "10 HCOLOR = 3: HIMEM: 8192: HPLOT TO 1,2 TO 3,4: DRAW 1 AT X,Y: & ANYTHING: CALL 768,A$: IF X THEN GOTO10",
    ] {
        assert_eq!(findings(listing), [], "{listing}");
    }
}

#[test]
fn our_own_listings_pass() {
    for folder in ["basic", "benches/programs"] {
        for entry in
            std::fs::read_dir(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
                .unwrap()
        {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "bas") {
                assert_eq!(
                    findings(&std::fs::read_to_string(&path).unwrap()),
                    [],
                    "{}",
                    path.display()
                );
            }
        }
    }
}
