//! What debugging costs: running to each kind of stop beside plain running, going back, and profiling.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use xval::applesoft::Program;
use xval::debugger::{Debugger, Profiler, Reply};
use xval::machine::{Config, Rom};

const CYCLES: u64 = 1_000_000_000;
/// Work that goes one instruction at a time is measured over fewer.
const STEPPED_CYCLES: u64 = 20_000_000;
/// Long statements hide the cost of a stop at each; short ones show it. Line 90 is never reached.
const PROGRAMS: [(&str, &str); 2] = [
    (
        "numeric",
        "10 FOR K = 1 TO 1E9\n20 S = S + SQR( - LOG( RND(1))) * COS(K)\n30 NEXT\n90 END",
    ),
    (
        "short statements",
        "10 A = B\n20 GOSUB 40\n30 GOTO 10\n40 RETURN\n90 END",
    ),
];
const STOPS: [(&str, &str, u64); 5] = [
    ("no stops", "regs", CYCLES),
    ("breakpoint", "break 90", CYCLES),
    ("condition", "break 20 if Z = 7", CYCLES),
    ("watch variable", "watch Z", CYCLES),
    ("watch address", "watch $300", STEPPED_CYCLES),
];

fn execute(debugger: &mut Debugger, command: &str) -> Reply {
    debugger.execute(&command.parse().unwrap()).unwrap()
}

/// A program that has run long enough to be translated, with the stop set.
fn running(listing: &str, stop: &str, cycles: u64) -> Debugger {
    let mut debugger = Debugger::boot(&Rom::built_in(), Config::default()).unwrap();
    debugger
        .load(&Program::read(listing.as_bytes()).unwrap())
        .unwrap();
    execute(&mut debugger, stop);
    execute(&mut debugger, "run");
    assert_eq!(debugger.advance(2 * cycles), None);
    debugger
}

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("debugger");
    group
        .sampling_mode(SamplingMode::Flat)
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(2));
    for (name, listing) in PROGRAMS {
        group.throughput(Throughput::Elements(CYCLES));
        group.bench_function(format!("{name}/full speed"), |bencher| {
            let mut machine = xval::harness::boot(&Rom::built_in(), Config::default()).unwrap();
            machine.type_keys(format!("{listing}\nRUN\n"));
            machine.run_for(2 * CYCLES);
            bencher.iter(|| machine.run_for(CYCLES));
        });
        for (kind, stop, cycles) in STOPS {
            group.throughput(Throughput::Elements(cycles));
            group.bench_function(format!("{name}/{kind}"), |bencher| {
                let mut debugger = running(listing, stop, cycles);
                bencher.iter(|| debugger.advance(debugger.machine().cycles() + cycles));
            });
        }
    }
    let numeric = PROGRAMS[0].1;
    group.throughput(Throughput::Elements(STEPPED_CYCLES));
    group.bench_function("profile", |bencher| {
        let mut machine = running(numeric, "regs", STEPPED_CYCLES).machine().clone();
        let mut profiler = Profiler::new(&Rom::built_in());
        bencher.iter(|| {
            let until = machine.cycles() + STEPPED_CYCLES;
            profiler.run_until(&mut machine, until)
        });
    });
    group.throughput(Throughput::Elements(1));
    for command in ["backs", "backi"] {
        group.bench_function(command, |bencher| {
            let mut debugger = running(numeric, "break 90", CYCLES);
            bencher.iter(|| execute(&mut debugger, command));
        });
    }
}
