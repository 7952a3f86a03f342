//! The yardstick: the stock `mos6502` crate on a flat bus, running numerical BASIC on our ROM.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use assert_cmd::Command;
use criterion::{Criterion, Throughput};
use xval::cpu::Registers;
use xval::machine::{Config, Machine, Rom, Stop};

const CYCLES: u64 = 100_000_000;
/// Stands in for `../shared/bench/numeric.bas` in a clone without it.
const OWN_PROGRAM: &str =
    "10 FOR K = 1 TO 9999: S = S + SQR( - LOG( RND(1))) * COS(K) + S * S / 1E9: NEXT\n";

/// The program in `benches/yardstick`, built on first use.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("yardstick");
    Command::new(env!("CARGO"))
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/yardstick"))
        .args([
            "build",
            "--release",
            "--locked",
            "--examples",
            "--target-dir",
        ])
        .arg(&folder)
        .assert()
        .success();
    folder.join("release/examples/yardstick")
});

/// The memory and the registers at the moment that RUN has been typed.
fn starting_state() -> Vec<u8> {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/bench/numeric.bas");
    let program = std::fs::read_to_string(shared).unwrap_or_else(|_| OWN_PROGRAM.into());
    let mut machine = Machine::new(&Rom::built_in(), Config::default());
    machine.type_keys(format!("{}\nRUN\n", program.trim_end()));
    while machine.keys_pending() > 0 {
        assert_eq!(machine.run_for(1000), Stop::CycleLimit);
    }
    let Registers { pc, a, x, y, s, p } = machine.registers();
    [&machine.memory()[..], &pc.to_le_bytes(), &[a, x, y, s, p]].concat()
}

fn time_one_run() -> Duration {
    let mut command = Command::new(&*PROGRAM);
    let run = command
        .arg(CYCLES.to_string())
        .write_stdin(starting_state())
        .assert()
        .success();
    Duration::from_secs_f64(
        String::from_utf8_lossy(&run.get_output().stdout)
            .trim()
            .parse()
            .unwrap(),
    )
}

/// The yardstick's emulated MHz, measured now: the best of three runs.
pub fn megahertz() -> f64 {
    let best = (0..3).map(|_| time_one_run()).min().unwrap_or_default();
    CYCLES as f64 / best.as_secs_f64() / 1e6
}

/// Prints how an emulation's speed compares with the yardstick's.
pub fn compare(name: &str, cycles: u64, time: Duration) {
    let (ours, yardstick) = (cycles as f64 / time.as_secs_f64() / 1e6, megahertz());
    println!(
        "{name}: {ours:.0} emulated MHz, {:.1} times the yardstick's {yardstick:.0}",
        ours / yardstick
    );
}

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("yardstick");
    group.throughput(Throughput::Elements(CYCLES));
    group.bench_function("mos6502", |bencher| {
        bencher.iter_custom(|runs| (0..runs).map(|_| time_one_run()).sum())
    });
}
