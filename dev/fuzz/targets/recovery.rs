//! Any text as the YAML between two good fences.
#![no_main]

libfuzzer_sys::fuzz_target!(|yaml: &str| {
    skills_fuzz::recovery_matches_its_fix(format!("---\n{yaml}\n---\nBody.\n").as_bytes());
});
