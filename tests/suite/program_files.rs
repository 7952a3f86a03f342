//! Reading programs from every form of file, and listing them.

use proptest::prelude::*;
use xval::applesoft::{Case, Program, Severity, Source, Variables, check, token};
use xval::machine::{Config, Machine, Rom};

use crate::support::{assert_has, seeded};

const CLEAN: &str = "10 REM DEMO\n20 PRINT \"HELLO, WORLD\"; - 1E-3\n300 IF A >= -1 THEN 10\n";

fn program(file: impl AsRef<[u8]>) -> Program {
    Program::read(file.as_ref()).unwrap()
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    Program::read(file.as_ref()).unwrap_err().to_string()
}

fn apple_single(data: &[u8], prodos_type: u8) -> Vec<u8> {
    let numbers = [11, 50, 8, 1, 58, data.len() as u32]
        .map(u32::to_be_bytes)
        .concat();
    [
        &[0, 5, 0x16, 0, 0, 2, 0, 0][..],
        &[0; 16],
        &[0, 2],
        &numbers,
        &[0, 0xC3, 0, prodos_type, 0, 0, 8, 1],
        data,
    ]
    .concat()
}

fn with_length(image: &[u8]) -> Vec<u8> {
    [&(image.len() as u16).to_le_bytes(), image].concat()
}

#[test]
fn a_program_is_laid_out_as_applesoft_stores_it() {
    assert_eq!(
        program("10 ?1\n300 END").image(),
        b"\x08\x08\x0A\0\xBA1\0\x0E\x08\x2C\x01\x80\0\0\0"
    );
}

#[test]
fn every_form_of_file_gives_the_same_program() {
    let clean = program(CLEAN);
    let image = clean.image();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{CLEAN}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let apple_text: Vec<u8> = CLEAN
        .replace('\n', "\r")
        .bytes()
        .map(|code| code | 0x80)
        .collect();
    let relinked = |high: u8| {
        let mut image = image.clone();
        let mut at = 0;
        for line in clean.lines() {
            image[at + 1] = high;
            at += line.size();
        }
        image
    };
    let forms: [(&str, Vec<u8>); 18] = [
        ("CRLF", CLEAN.replace('\n', "\r\n").into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("no last newline", CLEAN.trim_end().into()),
        ("byte-order mark", format!("\u{FEFF}{CLEAN}").into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        (
            "Apple text in a sector",
            [&apple_text[..], b"\0\0left over"].concat(),
        ),
        ("Apple text", apple_text),
        ("lower case", CLEAN.to_lowercase().into()),
        ("blanks", CLEAN.replace('\n', "\n \n\t\u{A0} ").into()),
        (
            "out of order",
            CLEAN.lines().rev().collect::<Vec<_>>().join("\n").into(),
        ),
        (
            "script",
            format!("#!/usr/bin/env -S xval run\n{CLEAN}\x1A").into(),
        ),
        ("bare", image.clone()),
        ("saved from $4001", relinked(0x40)),
        ("DOS", with_length(&image)),
        (
            "DOS in a sector",
            [&with_length(&image)[..], &[0xA5; 100]].concat(),
        ),
        ("DOS, saved from $6001", with_length(&relinked(0x60))),
        ("AppleSingle", apple_single(&image, 0xFC)),
    ];
    for (form, file) in forms {
        assert_eq!(Program::read(&file).as_ref(), Ok(&clean), "{form}");
    }
}

#[test]
fn machine_code_after_a_tokenised_program_is_kept() {
    let file = [&program(CLEAN).image()[..], b"\xA9\x00\x60"].concat();
    assert_eq!(program(&file).image(), file);
    assert_eq!(program(with_length(&file)).image(), file);
}

#[test]
fn a_repeated_number_replaces_its_line_with_a_warning() {
    let source = Source::read(b"10 END\n20 STOP\n10 GR\n20\n").unwrap();
    assert_eq!(source.program().to_string(), "10 GR\n");
    assert_eq!(source.warnings().len(), 2);
}

#[test]
fn refusals_point_at_the_place() {
    let too_big: String = (1..=300)
        .map(|number| format!("{number} REM{}\n", "X".repeat(194)))
        .collect();
    let image = program(CLEAN).image();
    assert_eq!(
        refusal("10 END\n\n  PRINT"),
        "row 3, column 3: this line has no line number"
    );
    assert_eq!(
        refusal("10 PRINT “HI”"),
        "row 1, column 10: “ is a typographic quote"
    );
    assert_eq!(
        refusal(b"10 PRINT \x93HI\x94"),
        "row 1, column 10: this character is neither ASCII nor UTF-8"
    );
    assert_eq!(
        refusal("64000 END"),
        "row 1, column 1: line numbers stop at 63999"
    );
    assert_eq!(
        refusal(format!("5 ?\"{}\"", "A".repeat(248))),
        "row 1, column 253: line 5 is too long"
    );
    assert_eq!(
        refusal(too_big),
        "row 236, column 1: the program is too big for 48K of memory"
    );
    assert_eq!(
        refusal(&image[..image.len() - 5]),
        "the tokenised program is cut short after line 20"
    );
    assert_eq!(
        refusal(apple_single(&image, 6)),
        "the AppleSingle file has ProDOS type $06, and Applesoft's is $FC"
    );
    assert_eq!(
        refusal(b"\x7FELF\x02\x01\x01\0\0\0\0\x03"),
        "this is neither a tokenised Applesoft program nor a listing (row 1 has a zero byte)"
    );
    assert_eq!(refusal("\n"), "the file holds no program lines");
}

#[test]
fn a_remark_may_hold_any_character() {
    assert_eq!(program("10 REM José’s").to_string(), "10 REM JOS??S\n");
}

#[test]
fn listings_are_tidy_and_harmless() {
    let listing = program(
        "10fori=-1to2e-3step-.5:ifa<>-b*(-c)thenprinttab(3)left$(a$,1);\"\x04\x1B[2J\":data a ,b:rem  x",
    );
    assert_eq!(
        listing.to_string(),
        "10 FOR I = -1 TO 2E-3 STEP -.5: IF A <> -B * (-C) THEN PRINT TAB(3) LEFT$(A$,1);\"␄␛[2J\": DATA A ,B: REM  X\n"
    );
    assert_eq!(program(listing.to_string()), listing);
}

/// Lines made of keywords, parts of keywords and the characters that steer the tokeniser.
pub fn awkward_line() -> impl Strategy<Value = String> {
    let keyword =
        proptest::sample::select(token::all().map(|(_, keyword)| keyword).collect::<Vec<_>>());
    let split = (keyword.clone(), 0..7usize).prop_map(|(keyword, at)| {
        let (head, tail) = keyword.split_at(at.min(keyword.len()));
        format!("{head} {tail}")
    });
    let part = prop_oneof![
        keyword.prop_map(String::from),
        split,
        "[ATNO ]{1,4}",
        "[ -^]{1,3}",
        "[\":?, ]|DATA|\x04"
    ];
    proptest::collection::vec(part, 1..25).prop_map(|parts| format!("10 {}", parts.concat()))
}

/// Everything that is done with a file's contents.
fn exercise(file: &[u8]) {
    let diagnostics = match Source::read(file) {
        Ok(source) => {
            assert!(source.program().image().len() <= Program::MAX_SIZE);
            check(&source)
                .into_iter()
                .map(|finding| finding.diagnostic)
                .collect()
        }
        Err(error) => vec![error],
    };
    for diagnostic in diagnostics {
        let shown = diagnostic.render("file", Severity::Error, false);
        assert!(
            !shown.contains(|c: char| c.is_control() && c != '\n'),
            "{shown:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_listing_and_an_image_read_back_as_the_same_program(line in awkward_line()) {
        // `EX?` is the one way to store letters that would join the keyword after them.
        let Ok(program) = Program::read(line.replace('?', ";?").as_bytes()) else { return Ok(()) };
        prop_assert_eq!(Program::read(program.to_string().as_bytes()), Ok(program.clone()));
        prop_assert_eq!(Program::read(&program.image()), Ok(program.clone()));
        prop_assert_eq!(Program::read(&with_length(&program.image())), Ok(program));
    }

    #[test]
    fn any_text_is_read_or_refused(line in awkward_line(), noise in ".{0,20}") {
        exercise(line.as_bytes());
        exercise(format!("{line}{noise}").as_bytes());
    }

    #[test]
    fn a_damaged_file_is_read_or_refused(form in 0..3usize, damage: Vec<(usize, u8)>, length in 0..150usize) {
        let image = program(CLEAN).image();
        let mut file = [with_length(&image), apple_single(&image, 0xFC), image][form].clone();
        for (at, byte) in damage.into_iter().take(3) {
            let at = at % file.len();
            file[at] = byte;
        }
        exercise(&file);
        exercise(&file[..length.min(file.len())]);
    }

    #[test]
    fn any_memory_can_be_inspected(mut memory in proptest::collection::vec(prop_oneof![0..4u8, 65..67u8, any::<u8>()], 0..900)) {
        memory.iter_mut().skip(0x68).step_by(2).take(4).for_each(|page| *page %= 4);
        let variables = Variables::new(&memory);
        prop_assert!(variables.simple().count() * 7 <= memory.len());
        for array in variables.arrays() {
            prop_assert!(array.values().count() * 2 <= memory.len());
            array.get(&vec![0; array.dimensions.len()]);
        }
        prop_assert!(Program::in_memory(&memory).image().len() <= memory.len() + 2);
    }
}

#[test]
fn comments_commands_and_continuations_leave_the_same_program() {
    for published in [
        "' A demo\n# by us\nrem of 1980\nNEW\n10 REM DEMO\n' 15 END\n20 PRINT \"HELLO, WORLD\"; - 1E-3\n300 IF A >= -1 THEN 10\nsave demo\nrun\n",
        "10 REM DEMO\n      20 PRINT \"HELLO, WORLD\"; - 1E-3\n      300 IF A >= -1 THEN 10\n",
    ] {
        assert_eq!(program(published), program(CLEAN), "{published}");
    }
    assert_eq!(
        program("10 A=1 \n  : DATA X\n\n:B=2"),
        program("10 A=1: DATA X:B=2")
    );
    for kind in [0, 4] {
        assert_eq!(
            program(apple_single(CLEAN.as_bytes(), kind)),
            program(CLEAN)
        );
    }
    assert_has(&refusal("10 REM A\n: B=2"), "part of the remark");
    assert_has(&refusal("10 ?\"A\n: B=2"), "unclosed quotation");
    assert_has(&refusal("10 END\nNEW\n10 GR"), "NEW would erase");
    assert_has(&refusal("10 END\nRUN 10"), "no line number");
}

#[test]
fn case_is_kept_on_request_in_text_alone() {
    let kept = Source::read_with(b"10 print a$\"aB\": data c,\"d\": rem e", Case::Kept).unwrap();
    assert_eq!(
        kept.program().to_string(),
        "10 PRINT A$\"aB\": DATA c,\"d\": REM e\n"
    );
}

#[test]
fn what_list_wraps_is_joined_again_with_a_note() {
    for padding in 0..30 {
        let typed = format!(
            "10 PRINT \"{} AB\";1234567: IF A THEN GOSUB 20000: PRINT \"CD EF\"\n20 X = 1\n",
            "X".repeat(padding)
        );
        let mut machine = Machine::new(&Rom::built_in(), Config::default());
        machine.type_keys(format!("{typed}HOME: LIST\n"));
        machine.run_for(50_000_000);
        let screen = machine.screen_text().join("\n").replace(']', "");
        let source = Source::read(screen.as_bytes()).unwrap();
        assert_eq!(source.program(), &program(&typed), "{screen}");
        assert_has(&source.notes()[0].message, "joined");
    }
}

#[test]
fn digits_under_a_full_row_are_never_a_new_line_in_silence() {
    let full = "10  PRINT \"A LONG LINE\";100 + 234";
    let joined = Source::read(format!("{full}\n     56").as_bytes()).unwrap();
    assert_eq!(joined.program(), &program(format!("{full}56")));
    for rest in ["56", "     56 END"] {
        let source = Source::read(format!("{full}\n{rest}").as_bytes()).unwrap();
        assert_has(&source.notes()[0].message, "taken for a new line");
    }
}

#[test]
fn the_published_forms_run() {
    let Some(forms) = crate::support::shared("applesoft/listing-forms") else {
        return;
    };
    for (name, options, output) in [
        ("apostrophe-comment", "", "5\n"),
        ("unnumbered-rem", "", "X\n"),
        ("new-and-run", "", "1\n"),
        ("colon-continuation", "", "3\n"),
        ("lower-case-data", "", "65\n"),
        ("lower-case-data", "--keep-case", "97\n"),
        (
            "wrapped-list",
            "",
            "A LONG LINE THAT LIST WILL WRAP23556\nAND MORE TEXT TO FOLLOW IT\n",
        ),
    ] {
        let listing = std::fs::read(forms.join(name).with_extension("bas")).unwrap();
        let folder = crate::support::Folder::with("p.bas", listing);
        assert_eq!(
            folder.run(&format!("run p.bas {options}")),
            output,
            "{name}"
        );
    }
}
