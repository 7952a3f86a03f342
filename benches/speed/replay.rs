//! The whole 1986 study through the command, so that start-up and translation count.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use xval::applesoft::Rnd;
use xval::harness::study::FreshSeeds;
use xval::stats::{Model, Twin};

use crate::measure::peak_megabytes;
use crate::yardstick;

fn command(jobs: usize) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xval"));
    command.args(["replay", "--format", "json", "--jobs", &jobs.to_string()]);
    command
}

/// The time and the emulated cycles of one replay.
fn replay(jobs: usize) -> (Duration, u64) {
    let start = Instant::now();
    let output = command(jobs).output().unwrap();
    let time = start.elapsed();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let results: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    (time, results["cycles"].as_u64().unwrap())
}

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("replay");
    group.sampling_mode(SamplingMode::Flat);
    let times = [1, 2].map(|jobs| {
        let name = format!("jobs-{jobs}");
        let mut runs = Vec::new();
        group.bench_function(&name, |bencher| bencher.iter(|| runs.push(replay(jobs))));
        runs.sort();
        let &(median, cycles) = runs.get(runs.len() / 2)?;
        yardstick::compare(&format!("replay/{name}"), cycles, median);
        if let Some(megabytes) =
            peak_megabytes(command(jobs).stdout(Stdio::null()).spawn().unwrap())
        {
            println!("replay/{name}: {megabytes:.0} MB at the peak");
        }
        Some(median)
    });
    if let [Some(one), Some(two)] = times {
        println!(
            "replay: two jobs are {:.2} times as fast as one",
            one.div_duration_f64(two)
        );
    }
    group.finish();

    let (mut twin, mut rnd) = (Twin::new(Model::Threshold, 425.0), Rnd::power_on(0));
    criterion.bench_function("twin/subject", |bencher| {
        bencher.iter(|| twin.next_subject(&mut rnd))
    });
    criterion.bench_function("twin/seeds", |bencher| {
        bencher.iter(|| FreshSeeds::new(black_box(None)).take(100, 3200))
    });
}
