//! Booting DOS 3.3, and BASIC under it beside the bare machine. The `a2kit` program supplies DOS.

use std::path::Path;
use std::process::{Command, Stdio};

use criterion::Criterion;

const PROGRAM: &str = "10 FOR K = 1 TO 40000: S = S + SQR( - LOG( RND(1))) * COS(K): NEXT: PRINT S";
const FILES: &str = r#"10 D$ = CHR$(4): PRINT D$"OPEN T": PRINT D$"WRITE T": FOR I = 1 TO 10000: PRINT I: NEXT
    20 PRINT D$"OPEN T": PRINT D$"READ T": FOR I = 1 TO 10000: INPUT A: NEXT: PRINT D$"CLOSE""#;
const PAPER: &str = "10 PR#1: FOR I = 1 TO 10000: PRINT I, I, I, I, I: NEXT";

fn xval_run(folder: &Path, arguments: &[&str]) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xval"));
    command.current_dir(folder).arg("run").args(arguments);
    assert!(
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .status()
            .unwrap()
            .success()
    );
}

pub fn bench(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let mut format = Command::new("a2kit");
    format
        .current_dir(folder)
        .args("mkdsk -o dos33 -v 254 -b -t do -d dos.do".split(' '));
    if !format.output().is_ok_and(|output| output.status.success()) {
        return eprintln!(
            "left out: the benchmarks that need DOS 3.3; `cargo install a2kit` supplies it"
        );
    }
    std::fs::write(folder.join("sums.bas"), PROGRAM).unwrap();

    std::fs::write(folder.join("files.bas"), FILES).unwrap();
    std::fs::write(folder.join("paper.bas"), PAPER).unwrap();

    let mut group = criterion.benchmark_group("disk");
    for (name, arguments) in [
        ("boot DOS to its prompt", &["--disk", "dos.do"][..]),
        ("BASIC on the bare machine", &["sums.bas"]),
        (
            "BASIC under DOS, boot included",
            &["sums.bas", "--disk", "dos.do"],
        ),
        (
            "10,000 lines written and read under DOS",
            &["files.bas", "--disk", "dos.do"],
        ),
        (
            "10,000 lines written and read in a folder",
            &["files.bas", "--files", "work"],
        ),
        (
            "10,000 lines to the printer",
            &["paper.bas", "--printer", "paper.txt"],
        ),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| xval_run(folder, arguments)));
    }
}
