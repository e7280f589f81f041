//! Runs independent work on a few threads, keeping the order of results.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Each thread reserves address space for its stack and heap, and the disk gives out before this.
const MAX_THREADS: usize = 6;

/// Maps `items` through `work`. A thread is started only if it gets about `per_thread` items.
pub fn map<I: Sync, T: Send>(
    items: &[I],
    per_thread: usize,
    work: impl Fn(&I) -> T + Sync,
) -> Vec<T> {
    let worthwhile = (items.len() / per_thread).min(MAX_THREADS);
    if worthwhile < 2 {
        return items.iter().map(work).collect();
    }
    let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(worthwhile));
    let next = AtomicUsize::new(0);
    let drain = || {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return done };
            done.push((index, work(item)));
        }
    };
    let mut results: Vec<Option<T>> = items.iter().map(|_| None).collect();
    thread::scope(|scope| {
        // If a thread cannot be started, the others take its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, drain).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let own = drain();
        let joined = helpers.into_iter().flat_map(|helper| {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        for (index, result) in own.into_iter().chain(joined) {
            results[index] = Some(result);
        }
    });
    results.into_iter().flatten().collect()
}
