//! `xval debug`, on pipes, and `xval run`'s `--profile` and `--wav`.

use serde_json::Value;

use crate::debugger::SUMS;
use crate::support::Folder;

#[test]
fn a_script_reads_as_a_transcript() {
    let script = "\u{FEFF}# A comment\r\nBREAK 110 if S=7\r\n\r\nrun\nprint X\nstack\nstep\nback 2\nlist\nwatch A(1,1)\nbreak\ndelete 1\nc\nvars\ndelete\nc\nhelp\nquit\nvars";
    let (code, output, errors) = Folder::with("p.bas", SUMS).outcome("debug p.bas --echo", script);
    assert_eq!((code, &*errors), (0, ""));
    insta::assert_snapshot!(output);
}

#[test]
fn a_waiting_program_takes_the_next_line_unless_it_is_a_command() {
    let folder = Folder::with(
        "p.bas",
        "10 INPUT \"NAME? \";N$: GET K$: INPUT M$\n20 PRINT N$;K$;M$",
    );
    let (code, output, _) = folder.outcome("debug p.bas", "run\nn\nprint N$\nq\ntype next\n");
    assert!(
        code == 0 && output.starts_with("NAME? N\nN$ = \"N\"\n?"),
        "{output}"
    );
    assert!(
        output.ends_with("\nNQNEXT\nThe program has finished.\n"),
        "{output}"
    );
    assert_eq!(
        folder.outcome("debug p.bas", "run\n").1,
        "NAME? \nThe program is waiting for input in line 10.\n"
    );
}

#[test]
fn a_bad_command_or_a_limit_shows_in_the_exit_code() {
    let folder = Folder::with("p.bas", "10 GOTO 10");
    let (code, output, errors) = folder.outcome("debug p.bas", "frob\x1B\nstart\n");
    assert_eq!((code, &*output), (2, " > 10 GOTO 10\n"));
    assert!(
        errors.starts_with("error: line 1 of the commands: there is no command `frob`"),
        "{errors}"
    );
    let (code, output, _) = folder.outcome("debug p.bas --max-cycles 100000", "run\n");
    assert_eq!(
        (code, output.lines().next()),
        (1, Some("Stopped after 100,000 cycles."))
    );
}

#[test]
fn save_resumes_and_replaces_only_a_saved_machine() {
    let folder = Folder::with("p.bas", SUMS);
    let (code, _, errors) = folder.outcome(
        "debug p.bas",
        "break 50\nsave m.xval\nrun\nsave m.xval\nsave p.bas\n",
    );
    assert!(
        code == 2 && errors.contains("p.bas exists and is not a saved machine"),
        "{errors}"
    );
    assert_eq!(folder.text("p.bas"), SUMS);
    assert_eq!(
        folder.outcome("debug m.xval", "continue").1,
        "SUMS7.5\nThe program has finished.\n"
    );
}

#[test]
fn a_profile_sums_to_the_total_both_ways() {
    let folder = Folder::with(
        "p.bas",
        "10 FOR I = 1 TO 20\n255 X = SQR(I)\n256 NEXT\n300 INPUT A: PRINT A",
    );
    folder.write("other.rom", xval::rom::REPACKED_IMAGE);
    let json = |options: &str| {
        serde_json::from_str::<Value>(
            &folder
                .outcome(&format!("run p.bas --format json{options}"), "5\n")
                .1,
        )
        .unwrap()
    };
    for rom in ["", " --rom other.rom"] {
        let (plain, profiled) = (json(rom), json(&format!("{rom} --profile")));
        assert_eq!(profiled["output"], plain["output"]);
        for division in ["lines", "routines"] {
            let shares = profiled["profile"][division].as_array().unwrap();
            assert_eq!(
                shares
                    .iter()
                    .map(|share| share["cycles"].as_u64().unwrap())
                    .sum::<u64>(),
                plain["cycles"]
            );
        }
        let lines = profiled["profile"]["lines"].as_array().unwrap();
        assert_eq!(
            (lines.len(), &lines[0]["line"], &lines[0]["statements"]),
            (5, &255.into(), &20.into())
        );
        assert_eq!(
            profiled["profile"]["routines"][0]["routine"]
                .as_str()
                .unwrap()
                .starts_with("ROM $"),
            !rom.is_empty()
        );
    }
    let (_, output, tables) = folder.outcome("run p.bas --profile", "5\n");
    assert_eq!(output, "?\n5\n");
    assert!(
        tables.lines().nth(1).unwrap().starts_with("255 X = SQR(I)"),
        "{tables}"
    );
}

#[test]
fn the_bell_is_recorded_at_its_pitch_and_length() {
    let folder = Folder::with(
        "p.bas",
        "10 FOR I = 1 TO 30000: NEXT: PRINT CHR$(7);: PRINT 1 / 0",
    );
    assert_eq!(folder.outcome("run p.bas --wav bell.wav", "").0, 1);
    let mut wav = hound::WavReader::open(folder.path("bell.wav")).unwrap();
    let rate = wav.spec().sample_rate as usize;
    let samples: Vec<i16> = wav.samples().map(Result::unwrap).collect();
    let start = samples.iter().position(|&sample| sample != 0).unwrap();
    assert_eq!(
        (start + 2) / rate,
        10,
        "a long silence is cut to ten seconds"
    );
    let tone = &samples[start + rate / 50..][..rate / 20];
    let rises = tone
        .windows(2)
        .filter(|pair| pair[0] < 0 && pair[1] >= 0)
        .count();
    assert!(
        (45..=55).contains(&rises),
        "{rises} periods in a twentieth of a second"
    );
}

#[test]
fn disk_writes_reach_the_image_and_are_never_undone_or_lost() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.dos_disk("a.do", "do");
    folder.write(
        "p.bas",
        "10 PRINT CHR$(4);\"SAVE ONE\"\n20 PRINT CHR$(4);\"SAVE TWO\"",
    );
    let refusal = folder.xval(
        "debug p.bas --disk a.do",
        "break 20\nrun\nback\nsave m.xval\n",
        2,
    );
    assert!(
        refusal.contains("a disk has been written to since"),
        "{refusal}"
    );
    assert!(folder.xval("disk list a.do", "", 0).contains("ONE"));

    let notes = folder.xval("debug m.xval", "continue\n", 0);
    let rescued = notes.trim_end().rsplit(['/', '\\']).next().unwrap();
    assert!(
        folder
            .xval(&format!("disk list {rescued}"), "", 0)
            .contains("TWO")
    );
    assert!(!folder.xval("disk list a.do", "", 0).contains("TWO"));
}

#[test]
fn any_line_end_ends_a_command() {
    let folder = Folder::with("p.bas", "10 INPUT A$: INPUT B$: PRINT A$;\"/\";B$");
    for end in ["\n", "\r\n", "\r"] {
        let script = ["run", "", "b", ""].join(end);
        assert_eq!(
            folder.outcome("debug p.bas", &script).1,
            "?\n?B\n/B\nThe program has finished.\n"
        );
    }
}
