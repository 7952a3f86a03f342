//! `xval run`: its start-up, its speed on each kind of program, the two cores side by side, and its memory.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Once;
use std::time::{Duration, Instant};

use criterion::{Bencher, Criterion, SamplingMode};
use itertools::Itertools;
use xval::applesoft::Program;
use xval::harness::{self, Batch, End};
use xval::machine::{Config, Rom};

use crate::measure::{best_time, peak_megabytes};
use crate::yardstick;

/// Listings in `benches/programs`. Each asks how many rounds to do.
const WORKLOADS: [&str; 6] = [
    "strings",
    "print",
    "graphics",
    "gosub",
    "machine-code",
    "self-modifying",
];
const LONG_RUN: u64 = 4_000_000_000;
/// Lengths of run, in cycles, at which translation has had no time, little time and time enough to pay.
const SHORT_RUNS: [u64; 3] = [1, 30_000_000, 300_000_000];

fn path(workload: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/programs/{workload}.bas"))
}

/// Runs a workload through the library, from power-on, and returns its cycles.
fn run_in_library(workload: &str, rounds: u64) -> u64 {
    let mut machine = harness::boot(&Rom::built_in(), Config::default()).unwrap();
    harness::load(
        &mut machine,
        &Program::read(&std::fs::read(path(workload)).unwrap()).unwrap(),
    )
    .unwrap();
    harness::start(&mut machine).unwrap();
    let end = harness::run(
        &mut machine,
        &mut Batch::new(format!("{rounds}\n")),
        u64::MAX,
    )
    .unwrap();
    assert_eq!(end, End::Finished);
    machine.cycles()
}

/// How many rounds of a workload take about `cycles`.
fn rounds_for(workload: &str, cycles: u64) -> u64 {
    cycles.div_ceil((run_in_library(workload, 4) - run_in_library(workload, 2)) / 2)
}

fn command(program: &Path, core: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xval"));
    command
        .arg("run")
        .arg(program)
        .args(["--core", core])
        .stdout(Stdio::null());
    command
}

fn spawn(program: &Path, core: &str, rounds: u64) -> Child {
    let mut child = command(program, core)
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    // A program that asks nothing may be gone already.
    _ = writeln!(child.stdin.take().unwrap(), "{rounds}");
    child
}

/// The command's time from start to exit.
fn time(program: &Path, core: &str, rounds: u64) -> Duration {
    let start = Instant::now();
    assert!(spawn(program, core, rounds).wait().unwrap().success());
    start.elapsed()
}

fn best(program: &Path, core: &str, rounds: u64) -> Duration {
    best_time(|| _ = time(program, core, rounds))
}

/// Prints what criterion's own figures don't: the comparisons for one workload.
fn report(workload: &str, rounds: u64) {
    let program = path(workload);
    let start = Instant::now();
    let cycles = run_in_library(workload, rounds);
    yardstick::compare(&format!("\n{workload}, library"), cycles, start.elapsed());
    yardstick::compare(
        &format!("{workload}, command"),
        cycles,
        best(&program, "fast", rounds),
    );
    for length in SHORT_RUNS {
        let rounds = rounds_for(workload, length);
        let [fast, reference] = ["fast", "reference"].map(|core| best(&program, core, rounds));
        println!(
            "{workload}, {rounds} rounds: fast core {fast:.1?}, reference core {reference:.1?}"
        );
    }
    if let (Some(short), Some(long)) = (
        peak_megabytes(spawn(&program, "fast", rounds)),
        peak_megabytes(spawn(&program, "fast", 10 * rounds)),
    ) {
        println!("{workload}, peak memory: {short:.0} MB, and {long:.0} MB for ten times as long");
    }
}

/// Prints how the cores compare on each program that is known to be awkward for translation.
fn report_awkward() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/bench/awkward");
    let Ok(entries) = folder.read_dir() else {
        return println!("awkward programs: left out, since they need ../shared/bench/awkward");
    };
    let paths = entries.map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| !path.ends_with("README.md")).sorted() {
        let start = |core| {
            let mut command = command(&path, core);
            command.args(["--max-cycles", "500000000", "--language-card"]);
            command
                .stdin(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap()
        };
        let [fast, reference] =
            ["fast", "reference"].map(|core| best_time(|| _ = start(core).wait()));
        println!(
            "{}: {:.2} times the reference core, in {:.0} MB",
            path.file_name().unwrap().display(),
            reference.div_duration_f64(fast),
            peak_megabytes(start("fast")).unwrap_or(f64::NAN)
        );
    }
}

fn measure(bencher: &mut Bencher, program: &Path, rounds: u64) {
    bencher.iter_custom(|runs| (0..runs).map(|_| time(program, "fast", rounds)).sum());
}

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("run");
    group
        .sampling_mode(SamplingMode::Flat)
        .warm_up_time(Duration::from_millis(100));
    let reported = Once::new();
    group.bench_function("one-line", |bencher| {
        reported.call_once(report_awkward);
        measure(bencher, &path("one-line"), 0)
    });
    for workload in WORKLOADS {
        // Criterion calls this many times, but only for the benchmarks that were asked for.
        let mut rounds = None;
        group.bench_function(workload, |bencher| {
            let rounds = *rounds.get_or_insert_with(|| {
                let rounds = rounds_for(workload, LONG_RUN);
                report(workload, rounds);
                rounds
            });
            measure(bencher, &path(workload), rounds);
        });
    }
}
