//! Programs that behave like other people's games, disk tools and listings: a billion cycles each, from
//! power-on, translation included. Keep those in `untuned` out of any tuning, as a check on it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};
use customasm::util::FileServerMock;
use customasm::{asm, diagn};
use itertools::Itertools;
use xval::applesoft::Program;
use xval::disk::Image;
use xval::harness::{self, Batch};
use xval::machine::{Config, Rom};

use crate::yardstick;

const CYCLES: u64 = 1_000_000_000;
const ORIGIN: u16 = 0x0900;

/// The machine code of a source that follows `common.asm`, to lie at `ORIGIN`.
fn assemble(source: &str) -> Vec<u8> {
    let parts = [
        include_str!("../../roms/build/rules.asm"),
        "MEASURING = false",
        include_str!("../programs/common.asm"),
        source,
    ];
    let (mut server, mut report) = (FileServerMock::new(), diagn::Report::new());
    server.add("program", parts.join("\n"));
    let result = asm::assemble(
        &mut report,
        &asm::AssemblyOptions::new(),
        &mut server,
        &["program"],
    );
    report.print_all(&mut std::io::stderr(), &server, false);
    result
        .output
        .unwrap()
        .format_binary(&mut report)
        .split_off(ORIGIN.into())
}

/// A listing, and the machine code that it calls.
fn read(path: &Path) -> (Program, Vec<u8>) {
    let source = std::fs::read_to_string(path).unwrap();
    let (listing, code) = if path.extension() == Some("asm".as_ref()) {
        (format!("10 CALL {ORIGIN}"), assemble(&source))
    } else {
        (source, Vec::new())
    };
    (Program::read(listing.as_bytes()).unwrap(), code)
}

fn time((program, code): &(Program, Vec<u8>)) -> Duration {
    let start = Instant::now();
    let config = Config {
        language_card: !code.is_empty(),
        ..Config::default()
    };
    let mut machine = harness::boot(&Rom::built_in(), config).unwrap();
    harness::load(&mut machine, program).unwrap();
    harness::start(&mut machine).unwrap();
    machine.poke(ORIGIN, code);
    for unit in 0..2 {
        machine.set_paddle(unit, Some(127));
        if !code.is_empty() {
            let sectors = (0..143_360_u32)
                .map(|place| (place.wrapping_mul(0x9E37_79B1) >> 13) as u8)
                .collect_vec();
            machine.insert_disk(unit, Image::read(&sectors, "dsk").unwrap().disk().clone());
        }
    }
    let end = harness::run(&mut machine, &mut Batch::new(""), CYCLES).unwrap();
    assert!(machine.cycles() >= CYCLES, "it ended early: {end:?}");
    start.elapsed()
}

fn programs(folder: &str) -> impl Iterator<Item = PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("benches/programs")
        .join(folder);
    folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .sorted()
}

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("software");
    group
        .sampling_mode(SamplingMode::Flat)
        .warm_up_time(Duration::from_millis(100))
        .throughput(Throughput::Elements(CYCLES));
    for folder in ["tuned", "untuned"] {
        for path in programs(folder) {
            let name = format!("{folder}/{}", path.file_name().unwrap().display());
            // Criterion calls this many times, but only for the benchmarks that were asked for.
            let mut program = None;
            group.bench_function(&name, |bencher| {
                let program = program.get_or_insert_with(|| {
                    let program = read(&path);
                    yardstick::compare(&format!("\n{name}"), CYCLES, time(&program));
                    program
                });
                bencher.iter_custom(|runs| (0..runs).map(|_| time(program)).sum());
            });
        }
    }
}
