//! Times a piece of the native statistics, and the same work in vectorised NumPy beside it.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use criterion::{Criterion, Throughput};

/// Benchmarks `work`, which does `items` of something, on this many threads.
/// Returns the median items a second, unless a filter skipped it.
pub fn rate(
    criterion: &mut Criterion,
    name: &str,
    items: u64,
    jobs: usize,
    work: impl Fn() + Sync,
) -> Option<f64> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs)
        .build()
        .unwrap();
    let (group, case) = name.split_once('/').unwrap();
    let mut rates = Vec::new();
    criterion
        .benchmark_group(group)
        .throughput(Throughput::Elements(items))
        .bench_function(case, |bencher| {
            bencher.iter(|| {
                let start = Instant::now();
                pool.install(&work);
                rates.push(items as f64 / start.elapsed().as_secs_f64());
            })
        });
    rates.sort_by(f64::total_cmp);
    rates.get(rates.len() / 2).copied()
}

/// Runs a baseline script of `../shared/study` three times, and prints our rate over its best.
pub fn compare(name: &str, ours: f64, script: &str, arguments: &[u64]) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared/study")
        .join(script);
    let run = |_| {
        let mut python = Command::new("python3");
        // These would hold OpenBLAS to an older, slower kernel.
        python
            .env_remove("OPENBLAS_CORETYPE")
            .env_remove("OPENBLAS_L2_SIZE");
        let output = python
            .arg(&path)
            .args(arguments.iter().map(u64::to_string))
            .output()
            .ok()?;
        String::from_utf8(output.stderr)
            .ok()?
            .lines()
            .last()?
            .split(' ')
            .next()?
            .parse::<f64>()
            .ok()
    };
    match (0..3).map_while(run).reduce(f64::max) {
        Some(theirs) => println!(
            "{name}: {ours:.0} a second, {:.1} times NumPy's {theirs:.0}",
            ours / theirs
        ),
        None => {
            println!("{name}: no comparison, since that needs NumPy and ../shared/study/{script}")
        }
    }
}
