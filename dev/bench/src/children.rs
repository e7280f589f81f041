//! Many children of one registry, beside that registry alone.

use cpu_time::ProcessTime;
use skills_runtime::{Registry, Skill, Source};

const CHILDREN: usize = 1000;

/// Each child hides a skill and searches. With `own_skills`, it has a skill too, and only looks that up.
fn make_children(parent: &Registry, own_skills: bool) -> Vec<Registry> {
    let make = |number: usize| {
        let child = parent.child();
        child.disable(&format!("skill-{number:05}"));
        assert!(!child.search("read the guide", 5).is_empty());
        if own_skills {
            child.add(Skill::builder("own", "A user's own skill.").build().unwrap());
            assert!(child.get("own").is_some());
        }
        child
    };
    (0..CHILDREN).map(make).collect()
}

/// The CPU seconds of `work`, the megabytes that its result keeps, and that result.
fn measure<T>(work: impl FnOnce() -> T) -> (f64, f64, T) {
    let start = ProcessTime::now();
    let mut result = None;
    let kept = allocation_counter::measure(|| result = Some(work())).bytes_current;
    (start.elapsed().as_secs_f64(), kept as f64 / 1e6, result.unwrap())
}

pub fn run(dir: &str) {
    let (alone_time, alone_size, parent) = measure(|| {
        let registry = Registry::new();
        assert!(registry.load(Source::dir(dir)).unwrap().is_empty());
        assert!(!registry.search("read the guide", 5).is_empty());
        registry
    });
    println!("one registry, {}, searched: {alone_time:.2} s, {alone_size:.1} MB", parent.len());
    for (own_skills, kind) in [(false, "that search"), (true, "with a skill of their own")] {
        let (time, size, _children) = measure(|| make_children(&parent, own_skills));
        println!(
            "{CHILDREN} children {kind}: {time:.2} s and {size:.1} MB more; {:.2} times the time, {:.2} times the memory",
            1.0 + time / alone_time,
            1.0 + size / alone_size,
        );
    }
}
