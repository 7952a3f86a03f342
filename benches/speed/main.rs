//! Every speed figure, each measured beside its baseline: `cargo bench`.

mod audit;
mod debugger;
mod disk;
mod fit;
mod measure;
mod numpy;
mod programs;
mod replay;
mod report;
mod selection;
mod simulate;
mod software;
mod study;
mod verdict;
mod yardstick;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    yardstick::bench(&mut criterion);
    replay::bench(&mut criterion);
    study::bench(&mut criterion);
    programs::bench(&mut criterion);
    software::bench(&mut criterion);
    audit::bench(&mut criterion);
    debugger::bench(&mut criterion);
    simulate::bench(&mut criterion);
    selection::bench(&mut criterion);
    fit::bench(&mut criterion);
    verdict::bench(&mut criterion);
    disk::bench(&mut criterion);
    report::bench(&mut criterion);
    criterion.final_summary();
}
