//! What recording, counting draws and comparing cost.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use criterion::{BenchmarkGroup, Criterion, SamplingMode, measurement::WallTime};
use xval::applesoft::Program;
use xval::harness::recording::{Probes, Recorder};
use xval::harness::{self, Event, Host, Input, Reaction, Request, Watch};
use xval::machine::{Config, Machine, Rom, Stop};

use crate::measure::peak_megabytes;

const STUDY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/basic/collyer-1986.toml");
/// The first does nothing but draw, which is the worst case.
const DRAWING: [(&str, &str); 2] = [
    ("bare draws", "10 FOR I = 1 TO 1E9: X = RND(1): NEXT"),
    (
        "monte carlo",
        "10 FOR I = 1 TO 1E9: X = RND(1): Y = RND(1): IF X * X + Y * Y < 1 THEN H = H + 1\n20 NEXT",
    ),
];
const DRAWING_CYCLES: u64 = 2_000_000_000;

/// The median time of `work`, unless it is filtered out.
fn median(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    mut work: impl FnMut(),
) -> Option<Duration> {
    let mut times = Vec::new();
    group.bench_function(name, |bencher| {
        bencher.iter(|| {
            let start = Instant::now();
            work();
            times.push(start.elapsed());
        })
    });
    times.sort();
    times.get(times.len() / 2).copied()
}

fn report(name: &str, times: [Option<Duration>; 2], baseline: &str) {
    if let [Some(time), Some(other)] = times {
        println!(
            "study/{name}: {:.2} times {baseline}",
            time.div_duration_f64(other)
        );
    }
}

fn xval(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xval"));
    command
        .args(arguments)
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

fn succeed(mut command: Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

/// A host that may count draws, and does nothing else.
struct Counter(Option<Recorder>);

impl Host for Counter {
    fn write(&mut self, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn read(&mut self, _: Request) -> io::Result<Input> {
        Ok(Input::Ended)
    }

    fn watch(&self) -> Watch {
        self.0.as_ref().map(Recorder::watch).unwrap_or_default()
    }

    fn advance(&mut self, machine: &mut Machine, until: u64) -> io::Result<Stop> {
        Ok(match &mut self.0 {
            Some(recorder) => recorder.advance(machine, |machine| machine.run_until(until)),
            None => machine.run_until(until),
        })
    }

    fn notice(&mut self, event: &Event, machine: &mut Machine) -> io::Result<Reaction> {
        if let Some(recorder) = &mut self.0 {
            recorder.notice(event, machine);
        }
        Ok(Reaction::Proceed)
    }
}

fn counting(group: &mut BenchmarkGroup<WallTime>) {
    for (name, listing) in DRAWING {
        let times = [("counted", true), ("uncounted", false)].map(|(kind, counts)| {
            let mut machine = harness::boot(&Rom::built_in(), Config::default()).unwrap();
            harness::load(&mut machine, &Program::read(listing.as_bytes()).unwrap()).unwrap();
            harness::start(&mut machine).unwrap();
            let mut host = Counter(counts.then(|| Recorder::new(Probes::default())));
            median(group, &format!("{name}/{kind}"), || {
                harness::run(&mut machine, &mut host, DRAWING_CYCLES).unwrap();
            })
        });
        report(name, times, "as long with its draws counted");
    }
}

fn collyer(group: &mut BenchmarkGroup<WallTime>, folder: &Path) {
    let mut timed =
        |name, arguments: &[&str]| median(group, name, || succeed(xval(folder, arguments)));
    let bundled = timed("replay", &["replay", "--jobs", "1"]);
    let one = timed(
        "file/jobs-1",
        &["replay", STUDY, "--to", "t.csv", "--jobs", "1"],
    );
    let two = timed(
        "file/jobs-2",
        &["replay", STUDY, "--to", "t.csv", "--jobs", "2"],
    );
    report("file", [one, bundled], "the time of the bundled replay");
    report("file", [one, two], "as fast on two cores");
}

fn million_rows(group: &mut BenchmarkGroup<WallTime>, folder: &Path) {
    let record = |rows: u32| {
        let program = format!("10 FOR I = 1 TO {rows}: X = RND(1): Y = X * I\n20 NEXT");
        std::fs::write(folder.join("rows.bas"), program).unwrap();
        xval(
            folder,
            &[
                "run",
                "rows.bas",
                "--record",
                "20: I, X, Y",
                "--to",
                "machine.csv",
            ],
        )
    };
    if median(group, "million rows/record", || succeed(record(1_000_000))).is_none() {
        return;
    }
    for rows in [4_000_000, 1_000_000] {
        if let Some(megabytes) = peak_megabytes(record(rows).stdout(Stdio::null()).spawn().unwrap())
        {
            println!("study/million rows: {rows} rows take {megabytes:.0} MB at the peak");
        }
    }
    // A port's numbers are seldom the same text, so each has to be read.
    let table = std::fs::read_to_string(folder.join("machine.csv")).unwrap();
    let (header, rows) = table.split_once('\n').unwrap();
    let port = format!(
        "{header}\n+{}",
        rows.trim_end().replace(',', ",+").replace('\n', "\n+")
    );
    std::fs::write(folder.join("port.csv"), port).unwrap();
    for (name, other) in [("same text", "machine.csv"), ("other text", "port.csv")] {
        median(group, &format!("million rows/compare {name}"), || {
            succeed(xval(folder, &["compare", "machine.csv", other]))
        });
    }
}

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("study");
    group
        .sampling_mode(SamplingMode::Flat)
        .warm_up_time(Duration::from_secs(1));
    let folder = tempfile::tempdir().unwrap();
    counting(&mut group);
    collyer(&mut group, folder.path());
    million_rows(&mut group, folder.path());
    group.finish();
}
