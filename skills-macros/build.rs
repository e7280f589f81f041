//! Marks this build of the macro, so that it never trusts a result which another build kept.
//!
//! The version cannot tell builds apart, since every git revision has the same one. Cargo runs this
//! again whenever this crate, the compiler, or anything in the checker changes.

use std::time::SystemTime;

fn main() {
    println!("cargo::rustc-env=SKILLS_MACRO_BUILD={:?} {}", SystemTime::now(), std::process::id());
}
