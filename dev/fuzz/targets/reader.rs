//! Any bytes as a `SKILL.md`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| skills_fuzz::reading_is_sound(bytes));
