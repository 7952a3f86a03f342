//! Time and memory, where criterion's own figures don't serve.

use std::process::Child;
use std::time::{Duration, Instant};

pub fn best_time(mut work: impl FnMut()) -> Duration {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..3).map(time).min().unwrap()
}

/// Waits for a command, and gives its peak resident memory, where Linux's /proc tells it.
pub fn peak_megabytes(mut child: Child) -> Option<f64> {
    let status = format!("/proc/{}/status", child.id());
    let peak = || {
        std::thread::sleep(Duration::from_millis(2));
        let status = std::fs::read_to_string(&status).ok()?;
        status
            .split_once("VmHWM:")?
            .1
            .split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()
    };
    let kilobytes = std::iter::from_fn(peak).last();
    child.wait().unwrap();
    Some(kilobytes? / 1024.0)
}
