//! A counter on standard error, for a run that is long and watched.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

const QUIET_MILLIS: u64 = 300;
const REDRAW_MILLIS: u64 = 100;

pub struct Progress {
    /// `None` when nobody is watching.
    started: Option<Instant>,
    total: usize,
    done: AtomicUsize,
    next_draw: AtomicU64,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let started = io::stderr().is_terminal().then(Instant::now);
        Self { started, total, done: AtomicUsize::new(0), next_draw: AtomicU64::new(QUIET_MILLIS) }
    }

    pub fn advance(&self) {
        let Some(started) = self.started else { return };
        let done = self.done.fetch_add(1, Relaxed) + 1;
        let now = started.elapsed().as_millis() as u64;
        if self
            .next_draw
            .fetch_update(Relaxed, Relaxed, |due| (now >= due).then_some(now + REDRAW_MILLIS))
            .is_ok()
        {
            let _ = write!(io::stderr(), "\rChecking {done}/{} skills", self.total);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if *self.next_draw.get_mut() > QUIET_MILLIS {
            let _ = write!(io::stderr(), "\r{:40}\r", "");
        }
    }
}
