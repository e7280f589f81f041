//! Holds the command lines in skills to a program's `clap::Command`.
//!
//! `markdown` finds the code, `placeholder` and `shell` split it into commands, and `judge` gives
//! each to the copy of the `Command` that `grammar` has made harmless.

mod excerpt;
mod grammar;
mod invocation;
mod judge;
mod markdown;
mod placeholder;
mod report;
mod run;
mod shell;

pub use report::{Finding, Report};
pub use run::check;
