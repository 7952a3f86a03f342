//! Every speed figure, each measured beside its baseline: `cargo bench`.

mod replay;
mod programs;
mod yardstick;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    yardstick::bench(&mut criterion);
    replay::bench(&mut criterion);
    programs::bench(&mut criterion);
    criterion.final_summary();
}
