//! `cargo skills completions`

use super::verdict::Verdict;
use crate::output::Printer;

pub fn run(shell: clap_complete::Shell, mut command: clap::Command, out: &mut Printer) -> Verdict {
    // For the program's own name. A script for `cargo` would replace cargo's completions.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "cargo-skills", &mut script);
    out.raw(&String::from_utf8_lossy(&script));
    Verdict::Clean
}
