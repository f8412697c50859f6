//! Shows on a terminal which case is running.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A line on standard error that is gone once it is dropped. Elsewhere than on a terminal, nothing.
pub fn start() -> ProgressBar {
    // A corpus is not counted first, which would mean unpacking it twice.
    let style = ProgressStyle::with_template("{elapsed_precise} case {human_pos}: {wide_msg}");
    let progress = ProgressBar::no_length()
        .with_style(style.expect("the template is sound"))
        .with_finish(ProgressFinish::AndClear);
    if !progress.is_hidden() {
        progress.enable_steady_tick(Duration::from_millis(500));
    }
    progress
}
