//! The yardstick: the stock `mos6502` crate on a flat bus, running numerical BASIC on our ROM.

use std::path::Path;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput};
use mos6502::cpu::CPU;
use mos6502::instruction::Nmos6502;
use mos6502::memory::{Bus, Memory};
use mos6502::registers::{StackPointer, Status};
use xval::machine::{Config, Machine, Rom, Stop};

const CYCLES: u64 = 100_000_000;
/// Stands in for `../shared/bench/numeric.bas` in a clone without it.
const OWN_PROGRAM: &str =
    "10 FOR K = 1 TO 9999: S = S + SQR( - LOG( RND(1))) * COS(K) + S * S / 1E9: NEXT\n";

/// The stock processor at the moment that RUN has been typed.
fn stock_processor() -> CPU<Memory, Nmos6502> {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/bench/numeric.bas");
    let program = std::fs::read_to_string(shared).unwrap_or_else(|_| OWN_PROGRAM.into());
    let mut machine = Machine::new(&Rom::built_in(), Config::default());
    machine.type_keys(format!("{}\nRUN\n", program.trim_end()));
    while machine.keys_pending() > 0 {
        assert_eq!(machine.run_for(1000), Stop::CycleLimit);
    }
    let mut stock = CPU::new(Memory::new(), Nmos6502);
    for (address, &byte) in (0..=u16::MAX).zip(machine.memory()) {
        stock.memory.set_byte(address, byte);
    }
    let registers = machine.registers();
    stock.registers.program_counter = registers.pc;
    stock.registers.accumulator = registers.a;
    stock.registers.index_x = registers.x;
    stock.registers.index_y = registers.y;
    stock.registers.stack_pointer = StackPointer(registers.s);
    stock.registers.status = Status::from_bits_truncate(registers.p);
    stock
}

fn time_one_run() -> Duration {
    let mut stock = stock_processor();
    let start = Instant::now();
    while stock.cycles < CYCLES {
        stock.single_step();
    }
    start.elapsed()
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
