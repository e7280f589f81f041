//! The catalog and one body, from 1,000 embedded skills.

use std::hint::black_box;

use include_dir::{Dir, include_dir};
use skills_core::catalog::{self, CatalogEntry};
use skills_runtime::{Format, Skills, include_skills};

static SKILLS: Skills = include_skills!("../../target/bench/skills-1000");
static DIR: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../target/bench/skills-1000");

const WANTED: &str = "skill-00321";

pub fn run() {
    let (catalog, body) = by_parsing();
    assert_eq!(ours(), (&*catalog, body));
    let ours_time = crate::microseconds(10_000, |_| ours());
    let peer_time = crate::microseconds(3, |_| by_parsing());
    crate::report("start-up, 1000", ours_time, "include_dir and serde_yaml", peer_time);
    let allocations = allocation_counter::measure(|| _ = black_box(ours()));
    println!("start-up allocations: {}", allocations.count_total);
}

fn ours() -> (&'static str, &'static str) {
    let skills = black_box(&SKILLS);
    (skills.catalog(Format::Xml), skills.get(black_box(WANTED)).unwrap().body())
}

fn by_parsing() -> (String, &'static str) {
    let read = |dir: &'static Dir<'static>| {
        let text = dir.get_file(dir.path().join("SKILL.md"))?.contents_utf8()?;
        let (yaml, body) = text.strip_prefix("---\n")?.split_once("\n---\n")?;
        Some((serde_yaml::from_str::<serde_yaml::Value>(yaml).ok()?, body))
    };
    let skills: Vec<_> = black_box(&DIR).dirs().filter_map(read).collect();
    let entries = skills.iter().map(|(fields, _)| CatalogEntry {
        name: fields["name"].as_str().unwrap(),
        description: fields["description"].as_str().unwrap().into(),
        location: None,
    });
    (
        catalog::render(Format::Xml, entries),
        skills.iter().find(|(fields, _)| fields["name"] == WANTED).unwrap().1,
    )
}
