//! `xval run`, `check` and `list` on files and pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};
use xval::applesoft::Program;
use xval::machine::video::PALETTE;

use crate::support::{Folder, XVAL};

#[test]
fn output_alone_goes_to_standard_output_on_either_core() {
    let folder = Folder::with("p", "10 input n\n20 print n * 2\n");
    for core in ["reference", "fast"] {
        assert_eq!(
            folder.outcome(&format!("run p --core {core}"), "21\n"),
            (0, "?\n42\n".into(), String::new())
        );
    }
}

#[test]
fn an_error_names_the_file_the_line_and_its_text() {
    let (status, output, error) =
        Folder::with("p", "10 print 1\n\n20 print 1/0\n").outcome("run p", "");
    assert_eq!((status, &output[..]), (1, "1\n"));
    insta::assert_snapshot!(error, @r"
    error: ?DIVISION BY ZERO ERROR IN 20
     --> p:3:1
      |
    3 | 20 print 1/0
      | ^^^^^^^^^^^^
    ");
}

#[test]
fn each_ending_has_its_status_and_message() {
    for (listing, arguments, status, message) in [
        ("10 STOP", "run p", 0, "BREAK IN 10"),
        ("10 GET A$", "run p", 1, "ran out of input in line 10"),
        (
            "10 GOTO 10",
            "run p --max-cycles 99999",
            1,
            "cycle limit in line 10",
        ),
        ("10 END", "run p --stats", 0, "seconds on a real II+"),
        ("PRINT", "run p", 2, "p:1:1"),
        ("10 END", "run missing", 2, "can't read missing"),
        (
            "10 GOTO 10",
            "run p --screenshot missing/a.png",
            2,
            "can't write missing/a.png",
        ),
    ] {
        let (actual, _, error) = Folder::with("p", listing).outcome(arguments, "");
        assert!(
            actual == status && error.contains(message),
            "{listing}: {actual}, {error}"
        );
    }
}

#[test]
fn a_rom_that_does_not_boot_is_refused() {
    let folder = Folder::with("p", "10 END");
    folder.write("rom", [0xEA; 12288]);
    let (status, _, error) = folder.outcome("run p --rom rom", "");
    assert!(
        status == 2 && error.contains("does not reach Applesoft's ] prompt"),
        "{error}"
    );
}

#[test]
fn the_screen_is_as_the_program_left_it() {
    let folder = Folder::with("p", "10 PRINT \"TOP\": VTAB 24: HTAB 3: PRINT \"END\";");
    assert_eq!(
        folder.outcome("run p --screen", "").1,
        format!("TOP{}  END\n", "\n".repeat(23))
    );
    let report: Value = serde_json::from_str(&folder.outcome("run p --format json", "").1).unwrap();
    assert_eq!(
        [&report["end"], &report["output"], &report["screen"][23]],
        ["finished", "TOP\n  END", "  END"]
    );
}

#[test]
fn a_screenshot_shows_the_graphics() {
    let folder = Folder::with("p", "10 HGR: HCOLOR= 5: HPLOT 0,10 TO 279,10");
    assert_eq!(folder.outcome("run p --screenshot p.png", "").0, 0);
    let file = std::io::Cursor::new(folder.read("p.png"));
    let mut pixels = vec![0; 560 * 384 * 3];
    png::Decoder::new(file)
        .read_info()
        .unwrap()
        .next_frame(&mut pixels)
        .unwrap();
    let at = |x: usize, y: usize| &pixels[3 * (560 * y + x)..][..3];
    assert_eq!(
        [at(99, 19), at(99, 20), at(99, 21), at(99, 22)],
        [0, 9, 9, 0].map(|colour| PALETTE[colour])
    );
}

#[test]
fn raw_keys_give_a_record() {
    let (status, output, _) =
        Folder::with("p", "HOME\nGR: ?PEEK(49248)\n").outcome("run --keys p --format json", "");
    let record: Value = serde_json::from_str(&output).unwrap();
    assert_eq!(
        (status, &record["end"], &record["hires1_crc"]),
        (0, &json!("waiting"), &json!("d8f49994"))
    );
    assert_eq!(record["output"], "HOME\n\n]GR: ?PEEK(49248)\n0\n\n]");
    assert_eq!(
        record["switches"],
        json!({"text": false, "mixed": true, "page2": false, "hires": false})
    );
}

#[test]
fn output_streams_and_a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::with("p", "10 PRINT \"FIRST\": GET A$\n20 PRINT A$: GOTO 20");
    let mut child = folder
        .command("run p")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "FIRST");
    child.stdin.as_ref().unwrap().write_all(b"y").unwrap();
    assert_eq!(lines.next().unwrap(), "Y");
    drop(lines);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[cfg(unix)]
#[test]
fn a_listing_can_be_a_script() {
    let folder = Folder::with("p", "#!/usr/bin/env -S xval run\n10 PRINT 6 * 7\n");
    let binary = std::path::Path::new(XVAL);
    let mut shell = assert_cmd::Command::new("sh");
    shell
        .args(["-c", r#"cat p > q; chmod +x q; PATH="$0:$PATH" ./q"#])
        .arg(binary.parent().unwrap());
    shell
        .current_dir(folder.root())
        .assert()
        .success()
        .stdout("42\n");
}

#[test]
fn list_prints_a_tokenised_program() {
    let folder = Folder::with("p", Program::read(b"10?\"HI\":goto10").unwrap().image());
    assert_eq!(
        folder.outcome("list p", ""),
        (0, "10 PRINT \"HI\": GOTO 10\n".into(), String::new())
    );
}

#[test]
fn check_underlines_and_explains() {
    let folder = Folder::with("p", "10 RT1 = 1\n20 IF RT2 < LE THEN 10\n");
    let (status, output, _) = folder.outcome("check p", "");
    assert_eq!(status, 1);
    insta::assert_snapshot!(output);
    let report: Value =
        serde_json::from_str(&folder.outcome("check p --format json", "").1).unwrap();
    assert_eq!(report["findings"][1]["trap"], "hidden-keyword");
    assert_eq!(Folder::with("p", "10 END").outcome("check p", "").0, 0);
}
