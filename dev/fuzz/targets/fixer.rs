//! Any bytes as a `SKILL.md` to fix.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| skills_fuzz::fixes_converge_and_lose_nothing(bytes));
