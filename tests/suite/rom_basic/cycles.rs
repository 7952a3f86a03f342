//! The ROM takes about as long as Apple's, so that times quoted for a real II+ are honest.

use xval::applesoft::Program;
use xval::harness::{self, Batch, End};
use xval::machine::{Config, Rom};

use crate::support::shared;

#[test]
fn the_numeric_benchmark_takes_about_apples_cycles() {
    const APPLES_CYCLES: f64 = 1_751_044_691.0;
    let Some(path) = shared("bench/numeric.bas") else {
        return;
    };
    let program = Program::read(&std::fs::read(path).unwrap()).unwrap();
    let mut machine = harness::boot(&Rom::built_in(), Config::default()).unwrap();
    harness::load(&mut machine, &program).unwrap();
    harness::start(&mut machine).unwrap();
    let start = machine.cycles();
    let end = harness::run(&mut machine, &mut Batch::new(""), 4_000_000_000).unwrap();
    assert_eq!(end, End::Finished);
    let ratio = (machine.cycles() - start) as f64 / APPLES_CYCLES;
    println!("{ratio:.3} times Apple's cycles");
    assert!((0.8..=1.1).contains(&ratio));
}
