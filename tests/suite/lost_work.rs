//! What a machine has written survives other runs, signals and closed pipes.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdout, Stdio};

use crate::support::{Folder, XVAL, assert_has};

/// Adds a line to a file for ever, so that the motor never stops.
const LOGGER: &str = r#"10 D$ = CHR$(4): PRINT D$"OPEN LOG": PRINT D$"CLOSE"
    20 N = N + 1: PRINT D$"OPEN LOG,L8": PRINT D$"WRITE LOG,R"N - 1: PRINT N: PRINT D$"CLOSE"
    30 PRINT N: GOTO 20"#;

fn dos_folder() -> Option<Folder> {
    let folder = Folder::with_a2kit()?;
    folder.dos_disk("a.do", "do");
    folder.write("w.bas", LOGGER);
    Some(folder)
}

struct Running {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Running {
    fn start(mut command: std::process::Command, input: &str) -> Self {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child
            .stdin
            .as_ref()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { child, lines }
    }

    fn await_line(&mut self, wanted: &str) {
        assert!(
            self.lines.any(|line| line.unwrap().contains(wanted)),
            "no {wanted}"
        );
    }

    fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.child.id());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &script])
                .status()
                .unwrap()
                .success()
        );
    }

    /// The status as a shell gives it, and standard error. Standard input stays open until then.
    fn end(mut self) -> (i32, String) {
        let (_input, mut errors) = (self.child.stdin.take(), String::new());
        self.child
            .stderr
            .take()
            .unwrap()
            .read_to_string(&mut errors)
            .unwrap();
        let status = self.child.wait().unwrap();
        (
            status
                .code()
                .or(status.signal().map(|signal| 128 + signal))
                .unwrap(),
            errors,
        )
    }
}

fn await_condition(mut holds: impl FnMut() -> bool) {
    for _ in 0..3000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("it never happened");
}

/// How many lines the logger has on the disk, all of which must be in order.
fn logged(folder: &Folder) -> usize {
    let (_, text, _) = folder.outcome("disk get a.do LOG", "");
    let numbers = Vec::from_iter(
        text.lines()
            .map(|line| line.trim_matches('\0').parse::<usize>().unwrap()),
    );
    assert!(numbers.iter().copied().eq(1..=numbers.len()), "{text}");
    numbers.len()
}

#[test]
fn runs_on_one_image_take_turns() {
    let Some(folder) = dos_folder() else { return };
    let mut first = Running::start(folder.command("run --disk a.do"), "10 REM\nPRINT 6*7\n");
    first.await_line("42");
    let others = ["B", "C", "D"].map(|name| {
        let mut other =
            Running::start(folder.command("run --disk a.do"), &format!("SAVE {name}\n"));
        let mut errors = BufReader::new(other.child.stderr.as_mut().unwrap()).lines();
        assert_has(&errors.next().unwrap().unwrap(), "waiting for another run");
        other.child.stdin.take();
        other
    });
    first
        .child
        .stdin
        .take()
        .unwrap()
        .write_all(b"SAVE A\n")
        .unwrap();
    for run in others.into_iter().chain([first]) {
        assert_eq!(run.end().0, 0);
    }
    assert_eq!(
        folder.json("disk list a.do")["files"]
            .as_array()
            .unwrap()
            .len(),
        4
    );
}

#[test]
fn a_file_that_something_else_has_changed_is_not_replaced() {
    let Some(folder) = dos_folder() else { return };
    folder.write("d/LOG", "");
    folder.write(
        "p.bas",
        LOGGER
            .replace("20 N", "20 PRINT 6*7: GET A$: PRINT: N")
            .replace("GOTO 20", "END"),
    );
    folder.run("disk export theirs.do");
    for (option, file, place) in [("--disk a.do", "a.do", "."), ("--files d", "d/LOG", "d")] {
        let mut run = Running::start(folder.command(&format!("run p.bas {option}")), "");
        run.await_line("42");
        folder.write(file, folder.read("theirs.do"));
        run.child.stdin.take().unwrap().write_all(b"Y").unwrap();
        let (status, errors) = run.end();
        assert_eq!(status, 2);
        assert_has(&errors, "something else has changed the file");
        assert!(folder.read(file) == folder.read("theirs.do"));
        let mut names = folder.files(place).into_iter();
        let rescued = names.find(|name| name.contains("-rescued-")).unwrap();
        assert_has(&errors, &rescued);
        match place {
            "d" => assert_eq!(folder.text(&format!("d/{rescued}")), "1\n"),
            _ => assert_eq!(folder.run(&format!("disk get {rescued} LOG")), "1\n"),
        }
    }
}

#[test]
fn signals_save_the_disk_the_sound_and_the_picture() {
    for (signal, status) in [("TERM", 143), ("HUP", 129), ("INT", 130)] {
        let Some(folder) = dos_folder() else { return };
        let command = folder.command("run --disk a.do w.bas --wav s.wav --screenshot s.png");
        let mut run = Running::start(command, "");
        run.await_line("5");
        run.signal(signal);
        let printed = run
            .lines
            .by_ref()
            .filter_map(|line| line.unwrap().parse().ok())
            .last();
        assert_eq!(run.end().0, status);
        assert!(logged(&folder) >= printed.unwrap_or(5));
        assert!(folder.read("s.wav").len() > 44 && folder.read("s.png").starts_with(b"\x89PNG"));
    }
}

#[test]
fn ctrl_c_in_the_middle_of_a_write_is_still_an_interruption() {
    let Some(folder) = dos_folder() else { return };
    let listing = "10 PRINT 6*7: PRINT CHR$(4)\"OPEN T\": PRINT CHR$(4)\"WRITE T\"\n20 GOTO 20";
    folder.write("p.bas", listing);
    for option in ["--disk a.do", "--files d"] {
        let mut run = Running::start(folder.command(&format!("run p.bas {option}")), "");
        run.await_line("42");
        run.signal("INT");
        assert_eq!(run.end(), (130, "BREAK IN 20\n".into()));
    }
    assert_eq!(folder.text("d/T"), "");
    assert_eq!(folder.run("disk get a.do T"), "");
}

#[test]
fn signals_save_in_debug_and_under_keys() {
    for (signal, status) in [("TERM", 143), ("INT", 1)] {
        // It is running, or else waiting for a command with the motor on.
        for commands in ["run\n", "break 30 if N = 5\nrun\n"] {
            let Some(folder) = dos_folder() else { return };
            let mut run = Running::start(folder.command("debug --disk a.do w.bas"), commands);
            run.await_line("4");
            run.signal(signal);
            assert_eq!(run.end().0, status);
            assert!(logged(&folder) >= 4);
        }
        let Some(folder) = dos_folder() else { return };
        folder.write("keys", format!("{LOGGER}\nRUN\n"));
        let command = folder.command("run --disk a.do --keys keys --screenshot s.png");
        let (blank, run) = (folder.read("a.do"), Running::start(command, ""));
        await_condition(|| folder.read("a.do") != blank);
        run.signal(signal);
        assert_eq!(run.end().0, if signal == "INT" { 130 } else { status });
        assert!(folder.read("s.png").starts_with(b"\x89PNG"));
    }
}

#[test]
fn a_kill_finds_the_image_recent_and_whole() {
    let Some(folder) = dos_folder() else { return };
    let mut run = Running::start(folder.command("run --disk a.do w.bas"), "");
    await_condition(|| logged(&folder) > 3);
    run.child.kill().unwrap();
    run.end();
    assert_eq!(folder.files("."), ["a.do", "w.bas"]);
    let reader = "10 PRINT CHR$(4)\"READ LOG\": INPUT N: PRINT N\nRUN\n";
    assert_has(&folder.xval("run --disk a.do", reader, 0), "1\n");
}

#[test]
fn a_file_that_is_never_closed_is_on_the_disk_all_the_same() {
    let opening = r#"10 D$ = CHR$(4): PRINT D$"OPEN KEEP": PRINT D$"OPEN LOG": PRINT D$"WRITE LOG"
        15 FOR N = 1 TO 200: PRINT N: NEXT"#;
    for (ending, signal) in [
        ("PRINT D$: END", ""),
        ("PRINT D$: PRINT 1/0", ""),
        ("PRINT D$: PR#0: INPUT A", "TERM"),
        (
            "PRINT D$: PRINT \"MID-LINE\";: FOR I = 0 TO 1 STEP 0: NEXT",
            "KILL",
        ),
        ("GOTO 20", "KILL"),
    ] {
        let Some(folder) = dos_folder() else { return };
        folder.write("p.bas", format!("{opening}\n20 {ending}"));
        let run = Running::start(folder.command("run --disk a.do p.bas"), "");
        if !signal.is_empty() {
            await_condition(|| logged(&folder) == 200);
            run.signal(signal);
        }
        run.end();
        assert_eq!(logged(&folder), 200, "{ending}");
    }
}

#[test]
fn saving_carries_out_no_command_that_the_program_did_not_give() {
    let Some(folder) = dos_folder() else { return };
    let opening = r#"10 D$ = CHR$(4): PRINT D$"BSAVE KEEP,A0,L1": PRINT D$"OPEN LOG""#;
    for (ending, status) in [
        ("INPUT A$: PRINT D$\"BSAVE B,A0,L1\"", 0),
        ("PRINT D$\"DELETE KEEP\";: GOTO 30\n30 GOTO 30", 1),
    ] {
        folder.write("p.bas", format!("{opening}\n20 {ending}"));
        folder.xval(
            "run --disk a.do p.bas --max-cycles 20000000",
            "A\nDELETE KEEP\n",
            status,
        );
        assert_has(&folder.run("disk list a.do"), "KEEP");
    }
}

#[test]
fn a_signal_is_obeyed_while_the_output_is_stalled_and_nohup_is_respected() {
    let folder = Folder::with("p.bas", "10 PRINT \"READY\": GET A$\n20 PRINT A$: GOTO 20");
    let command = folder.program("nohup", &format!("'{XVAL}' run p.bas --screenshot s.png"));
    let mut run = Running::start(command, "");
    run.await_line("READY");
    run.signal("HUP");
    run.child.stdin.as_ref().unwrap().write_all(b"Y").unwrap();
    assert_eq!(run.lines.by_ref().take(200_000).count(), 200_000);
    std::thread::sleep(std::time::Duration::from_millis(300));
    run.signal("TERM");
    assert_eq!(run.end().0, 143);
    assert!(folder.read("s.png").starts_with(b"\x89PNG"));
}

#[test]
fn a_closed_pipe_skips_no_file() {
    let folder = Folder::with("ends.bas", "10 FOR I = 1 TO 5000: PRINT I: NEXT");
    folder.write("w.bas", LOGGER.replace("GOTO 20", "N = 0: GOTO 20"));
    folder.run("run ends.bas --screenshot whole.png");
    for (words, status) in [("ends.bas --screenshot s.png", 0), ("w.bas --files d", 141)] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = folder.command(&format!("run {words}"));
        assert_eq!(
            command.stdout(closed).output().unwrap().status.code(),
            Some(status)
        );
    }
    assert!(folder.read("s.png") == folder.read("whole.png"));
    assert!(folder.text("d/LOG").starts_with("1\n"));
}

#[test]
fn a_failed_boot_keeps_the_old_recording() {
    let folder = Folder::with("blank.nib", vec![0; 232_960]);
    folder.write("crash.dsk", vec![0; 143_360]);
    folder.write("p.bas", "10 REM");
    folder.write("old", "precious");
    for (words, status) in [("crash.dsk p.bas", 2), ("crash.dsk", 1), ("blank.nib", 1)] {
        folder.xval(&format!("run --disk {words} --wav old"), "", status);
        assert_eq!(folder.text("old"), "precious");
    }
}
