//! Start-up and search, each beside its peer in one process.

mod children;
// The scan must score as the runtime does, and that code is private.
#[allow(dead_code)]
#[path = "../../../runtime/src/search/mod.rs"]
mod ranking;
mod search;
mod startup;

use std::hint::black_box;

use cpu_time::ProcessTime;

fn main() {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [first, dir] if first == "first-search" => search::first(dir),
        [dir] => {
            startup::run();
            search::run(dir);
            children::run(dir);
        }
        _ => panic!("usage: [first-search] FOLDER_OF_SKILLS"),
    }
}

/// The median CPU microseconds of one call to `work`, timed `calls` at a time.
fn microseconds<T>(calls: usize, mut work: impl FnMut(usize) -> T) -> f64 {
    let mut sample = || {
        let start = ProcessTime::now();
        for call in 0..calls {
            black_box(work(black_box(call)));
        }
        start.elapsed().as_secs_f64() * 1e6 / calls as f64
    };
    let mut samples = [(); 9].map(|()| sample());
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn report(title: &str, ours: f64, peer_name: &str, peer: f64) {
    println!("{title}: {ours:.3} µs; {peer_name} {peer:.0} µs; {:.0} times as fast", peer / ours);
}
