//! Any bytes as a Markdown page that `skills-clap` takes commands from.
#![no_main]

#[path = "../../../skills-clap/tests/clap/invariants.rs"]
mod invariants;
#[path = "../../../skills-clap/tests/clap/program.rs"]
mod program;

libfuzzer_sys::fuzz_target!(|page: &[u8]| invariants::findings_point_into_the_page(page));
