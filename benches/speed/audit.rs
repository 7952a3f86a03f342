//! The twin alone against the fast core, and `xval audit` against `xval run`, in time and memory.

use std::hint::black_box;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use criterion::{Criterion, SamplingMode};
use xval::applesoft::{Program, Rnd};
use xval::audit::run_twin;
use xval::harness::{self, Batch};
use xval::machine::{Config, Rom};

use crate::measure::{best_time, peak_megabytes};

const STUDY: &str = "basic/xval-linear-source.bas";
/// Each listing, with its replies for a run of some seconds.
const WORKLOADS: [(&str, &str); 4] = [
    (STUDY, "425\n5000\n1\n"),
    ("benches/programs/strings.bas", "2000\n"),
    ("benches/programs/gosub.bas", "2000\n"),
    ("benches/programs/graphics.bas", "500\n"),
];
/// The first two steps of an audit.
const AUDIT: [&str; 3] = ["audit", "--reruns", "0"];

fn path(listing: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(listing)
}

fn spawn(words: &[&str], listing: &str, replies: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xval"));
    command.args(words).arg(path(listing));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(replies.as_bytes())
        .unwrap();
    child
}

fn twin_alone(program: &Program, subjects: &str) -> u64 {
    run_twin(
        program,
        &["425", subjects, "1"],
        Rnd::power_on(0),
        u64::MAX,
        |number| _ = black_box(number),
    )
}

/// The twin against a machine whose code is already translated.
fn report_twin(program: &Program) {
    let mut machine = harness::boot(&Rom::built_in(), Config::default()).unwrap();
    let core = best_time(|| {
        harness::await_prompt(&mut machine, u64::MAX).unwrap();
        harness::load(&mut machine, program).unwrap();
        harness::start(&mut machine).unwrap();
        harness::run(&mut machine, &mut Batch::new("425\n2000\n1\n"), u64::MAX).unwrap();
    });
    let twin = best_time(|| _ = twin_alone(program, "2000"));
    let ratio = core.div_duration_f64(twin);
    println!("twin alone: {twin:.1?}, {ratio:.1} times as fast as the fast core's {core:.1?}");
}

fn report_command() {
    for (listing, replies) in WORKLOADS {
        let [run, audit] = [&["run"][..], &AUDIT].map(|words| {
            best_time(|| assert!(spawn(words, listing, replies).wait().unwrap().success()))
        });
        let ratio = audit.div_duration_f64(run);
        println!("audit of {listing}: {audit:.2?}, {ratio:.1} times run's {run:.2?}");
    }
    for subjects in [2000, 20_000] {
        if let Some(peak) = peak_megabytes(spawn(&AUDIT, STUDY, &format!("425\n{subjects}\n1\n"))) {
            println!("audit of {subjects} subjects: {peak:.1} MB at most");
        }
    }
}

pub fn bench(criterion: &mut Criterion) {
    let program = Program::read(&std::fs::read(path(STUDY)).unwrap()).unwrap();
    let mut group = criterion.benchmark_group("audit");
    group.sampling_mode(SamplingMode::Flat);
    let mut was_chosen = false;
    group.bench_function("twin-alone", |bencher| {
        was_chosen = true;
        bencher.iter(|| twin_alone(&program, "100"));
    });
    group.finish();
    if was_chosen {
        report_twin(&program);
        report_command();
    }
}
