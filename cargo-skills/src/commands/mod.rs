//! The commands.

pub mod check;
pub mod explain;
pub mod init;
pub mod list;
pub mod new;
pub mod prompt;
pub mod search;
pub mod show;

mod fix;
mod view;

use clap::CommandFactory;

use crate::output::Output;

/// How a command that could run came out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Clean,
    Errors,
}

pub fn completions(shell: clap_complete::Shell, out: &mut Output) -> Verdict {
    // For the program's own name. A script for `cargo` would replace cargo's completions.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut crate::arguments::Cli::command(),
        "cargo-skills",
        &mut script,
    );
    out.raw(&String::from_utf8_lossy(&script));
    Verdict::Clean
}
