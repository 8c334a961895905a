//! Shows how far a long job has come: as a bar on a terminal, and as a line now and then in a log.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// A job that ends sooner shows nothing.
const QUIET: Duration = Duration::from_millis(250);
const STEPS: u64 = 1000;
/// Lines in a log, for a whole job.
const LINES: u64 = 10;

/// A function to be told the share of `job` that is done. The bar is cleared when it is dropped.
pub fn progress(job: impl Into<String>) -> impl Fn(f32) + Sync {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta}");
    let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(job.into())
        .with_finish(ProgressFinish::AndClear);
    let is_log = ProgressDrawTarget::stderr().is_hidden();
    let lines = AtomicU64::new(0);
    move |share| {
        let step = (share * STEPS as f32) as u64;
        if bar.elapsed() < QUIET {
            return;
        }
        if is_log {
            let line = step * LINES / STEPS;
            if lines.fetch_max(line, Ordering::Relaxed) < line {
                let left = HumanDuration(bar.elapsed().mul_f32((1.0 - share).max(0.0) / share));
                log::info!("{} {}%, {left:#} left", bar.message(), line * 100 / LINES);
            }
        } else if step == STEPS {
            bar.finish_and_clear();
        } else {
            if bar.is_hidden() {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.set_position(step);
        }
    }
}
