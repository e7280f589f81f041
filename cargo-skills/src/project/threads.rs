//! Checks skills on every core, with a counter for a run that is long and watched.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use skills_read::check::Workers;

/// A shorter run shows no counter.
const QUIET: Duration = Duration::from_millis(300);

pub(super) struct Threads;

impl Workers for Threads {
    fn map<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
        let style = ProgressStyle::with_template("Checking {pos}/{len} skills");
        let progress =
            ProgressBar::new(items.len() as u64).with_style(style.expect("the template is valid"));
        let done = AtomicU64::new(0);
        let results = items.par_iter().map(|item| {
            let done = done.fetch_add(1, Ordering::Relaxed);
            if progress.elapsed() > QUIET {
                progress.set_position(done);
            }
            work(item)
        });
        let results = results.collect();
        progress.finish_and_clear();
        results
    }
}
