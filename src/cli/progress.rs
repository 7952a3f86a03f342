//! A progress bar on standard error, shown only at a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that counts up to `total` of `unit`, and clears itself when dropped.
pub(super) fn bar(total: u64, unit: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
    ProgressBar::new(total)
        .with_style(style.expect("the template is well formed"))
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear)
}
