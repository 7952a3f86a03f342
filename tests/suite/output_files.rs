//! What every command's outputs have in common: they destroy nothing that the command uses.
#![cfg(unix)]

use std::os::unix::fs::{PermissionsExt, symlink};

use crate::pty::Pty;
use crate::support::{Folder, XVAL, assert_has};

/// Standard output and error of a shell script, in which `xval` is the binary.
fn shell(folder: &Folder, script: &str) -> String {
    let script = format!("xval() {{ '{XVAL}' \"$@\"; }}; exec 2>&1; {script}");
    let output = folder.program("sh", "-c").arg(script).output().unwrap();
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn inputs() -> Folder {
    let folder = Folder::with("p.bas", "10 PRINT 6*7");
    folder.run("disk export a.dsk");
    folder.run("rom export a.rom --chips chips");
    folder.write("m.toml", folder.run("simulate --print-design"));
    folder.write("keys", "PRINT 1\n");
    folder.write("s.toml", "program = 'p.bas'\nrecord = ['end: A']");
    folder.write("t.csv", include_str!("../../docs/samples/rotation.csv"));
    let listing = include_str!("../../basic/xval-linear-source.bas");
    folder.write("b/xval-linear-source.bas", listing);
    folder
}

#[test]
fn no_output_replaces_an_input_by_any_path_or_link() {
    let folder = inputs();
    symlink(".", folder.path("here")).unwrap();
    let commands = [
        ("run --disk a.dsk --read-only --screenshot", "a.dsk"),
        ("run --disk a.dsk --wav", "a.dsk"),
        ("run 'a.dsk:MODEL SELECTION' --screenshot", "a.dsk"),
        ("run p.bas --wav", "p.bas"),
        ("run p.bas --rom a.rom --screenshot", "a.rom"),
        ("run p.bas --rom chips --wav", "chips/xval-e0.bin"),
        ("run --keys keys --screenshot", "keys"),
        ("simulate --design m.toml --per-subject", "m.toml"),
        ("replay --basic b --report", "b/xval-linear-source.bas"),
        ("fit t.csv --report", "t.csv"),
        ("run p.bas --record end:A --to", "p.bas"),
        ("audit p.bas --report", "p.bas"),
        ("replay s.toml --to", "p.bas"),
        ("replay s.toml --report", "s.toml"),
    ];
    for (number, (command, input)) in commands.into_iter().enumerate() {
        let before = folder.read(input);
        let (soft, hard) = (format!("soft{number}"), format!("hard{number}"));
        symlink(input, folder.path(&soft)).unwrap();
        std::fs::hard_link(folder.path(input), folder.path(&hard)).unwrap();
        for name in [input, &format!("here/b/../{input}"), &soft, &hard] {
            let refusal = folder.refusal(&format!("{command} {name}"));
            assert_has(&refusal, "already uses that file");
            assert!(folder.read(input) == before, "{command} {name}");
        }
    }
}

#[test]
fn two_outputs_are_never_one_file() {
    let folder = inputs();
    symlink("new", folder.path("dangling")).unwrap();
    for command in [
        "run p.bas --wav new --screenshot ./new",
        "run p.bas --wav new --screenshot dangling",
        "simulate --figures f --per-subject f/captions.txt",
        "rom export c/xval-d0.bin --chips c",
    ] {
        assert_has(&folder.refusal(command), "for another output");
    }
    let late = "simulate --subjects 100 --figures f --per-subject f/figure-1.svg";
    assert_has(&folder.xval(late, "", 2), "for another output");
    assert!(folder.text("f/figure-1.svg").starts_with("source,noise"));
    folder.run("run p.bas --wav /dev/null --screenshot /dev/null");
}

#[test]
fn redirected_files_count_too() {
    let folder = inputs();
    for script in [
        "xval run p.bas --screenshot keys < keys",
        "xval run p.bas --screenshot keys >> keys",
        "xval list p.bas >> p.bas",
        "xval run p.bas --wav /dev/fd/3 3>> p.bas",
    ] {
        assert_has(&shell(&folder, script), "already uses that file");
    }
    assert_eq!(folder.text("keys"), "PRINT 1\n");
    assert_eq!(folder.text("p.bas"), "10 PRINT 6*7");
}

#[test]
fn descriptors_and_pipes_are_written_to_and_never_replaced() {
    let folder = Folder::new();
    let command = "simulate --subjects 50 --per-subject";
    let table = folder.run(&format!("{command} rows.csv"));
    let rows = folder.text("rows.csv");
    for (redirection, expected) in [
        ("/dev/stdout >> log", format!("old\n{rows}{table}")),
        ("/dev/stdout > log", format!("{rows}{table}")),
        ("/dev/fd/3 3>> log", format!("old\n{rows}")),
        ("pipe & cat pipe >> log; wait", format!("old\n{rows}")),
    ] {
        folder.write("log", "old\n");
        shell(
            &folder,
            &format!("mkfifo pipe; xval {command} {redirection}"),
        );
        assert_eq!(folder.text("log"), expected, "{redirection}");
    }
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_its_symbolic_links() {
    let folder = Folder::with("p.bas", "10 REM");
    folder.write("private.png", "old");
    std::fs::set_permissions(folder.path("private.png"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("private.png", folder.path("link")).unwrap();
    symlink("new.wav", folder.path("dangling")).unwrap();
    folder.run("run p.bas --screenshot link --wav dangling");
    assert!(folder.read("private.png").starts_with(b"\x89PNG"));
    assert!(folder.read("new.wav").starts_with(b"RIFF"));
    let mode = folder.path("link").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[test]
fn an_export_spares_another_rom() {
    let folder = Folder::with("apple.rom", xval::rom::REPACKED_IMAGE);
    folder.write("chips/xval-f8.bin", [0xEA; 2048]);
    for target in ["apple.rom", "--chips chips"] {
        assert_has(&folder.refusal(&format!("rom export {target}")), "--force");
    }
    assert!(folder.read("apple.rom") == xval::rom::REPACKED_IMAGE);
    assert_eq!(folder.files("chips"), ["xval-f8.bin"]);
    folder.run("rom export apple.rom --chips chips --force");
    assert!(folder.read("apple.rom") == xval::rom::IMAGE);
    folder.run("rom export apple.rom --chips chips");
}

#[test]
fn an_interrupted_table_leaves_no_draft() {
    let folder = Folder::with("rows.csv", "old");
    let script = "TERM=xterm $XVAL simulate --subjects 300000 --per-subject rows.csv; echo stopped";
    let mut terminal = Pty::shell(folder.root(), script);
    terminal.read_through("rows written");
    terminal.press("\x03");
    terminal.read_through("stopped");
    assert_eq!(folder.files("."), ["rows.csv"]);
    assert!(folder.read("rows.csv") == b"old");
}

#[test]
fn an_earlier_runs_figures_go_with_its_captions() {
    let folder = Folder::with("f/subject-999.png", "mine");
    let trials = |subjects: u32| {
        let rows = itertools::iproduct!(1..=subjects, 0..7_u32, 0..4_u32);
        let row = |(subject, step, trial)| {
            let time = 900 + 200 * step + (subject + step * 3 + trial * 5) % 7 * 20;
            format!("s{subject},{},{time}\n", step * 30)
        };
        "subject,angle,rt\n".to_owned() + &String::from_iter(rows.map(row))
    };
    for subjects in [3, 2] {
        folder.write("t.csv", trials(subjects));
        folder.run("fit t.csv --simulations 100 --figures f");
        assert_eq!(folder.path("f/subject-003.svg").exists(), subjects == 3);
        assert_eq!(folder.path("f/subject-003.png").exists(), subjects == 3);
        assert!(folder.path("f/subject-002.png").exists());
    }
    assert_eq!(folder.text("f/subject-999.png"), "mine");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_with_the_files_name() {
    let folder = Folder::with("p.bas", "10 REM");
    for command in [
        "simulate --subjects 1000 --per-subject",
        "simulate --subjects 100 --report",
        "run p.bas --wav",
        "rom export",
    ] {
        let said = folder.xval(&format!("{command} /dev/full"), "", 2);
        assert_has(&said, "can't write /dev/full: No space left");
    }
    let said = shell(&folder, "xval list p.bas > /dev/full");
    assert_has(&said, "can't write to standard output");
}

/// The exit status of a command whose standard output has no reader.
fn status_unread(folder: &Folder, command: &str) -> Option<i32> {
    let (_, writer) = std::io::pipe().unwrap();
    let mut command = folder.command(command);
    command.stdout(writer).output().unwrap().status.code()
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_files() {
    let folder = Folder::with("bad.bas", "10 GOTO 99");
    assert_eq!(status_unread(&folder, "check bad.bas"), Some(1));
    let command = "simulate --subjects 5000 --per-subject /dev/stdout --report r.html";
    assert_eq!(status_unread(&folder, command), Some(0));
    assert_has(&folder.text("r.html"), "</html>");
}

#[test]
fn no_format_passes_on_a_names_control_characters() {
    let name = "a\x1B[2J\u{9B}\x07b";
    let folder = Folder::with(name, "10 GOTO 99");
    let rows = itertools::iproduct!([name, "c"], 0..7, 0..2).map(|(subject, step, trial)| {
        format!(
            "{subject},{},{}\n",
            step * 30,
            900 + step * 200 + (step + trial) % 3 * 40
        )
    });
    folder.write(
        "t.csv",
        "subject,angle,rt\n".to_owned() + &String::from_iter(rows),
    );
    for command in [&format!("check '{name}'"), "fit t.csv --simulations 100"] {
        for (format, spelt) in [("csv", r"a\u{1b}[2J"), ("json", r"a\u001b[2J\u009b")] {
            let (_, output, errors) = folder.outcome(&format!("{command} --format {format}"), "");
            assert_has(&output, spelt);
            assert!(!(output + &errors).contains(|c: char| c.is_control() && c != '\n'));
        }
    }
}
