//! Holds what skills show to the program: its command line, and its own parsers.
//!
//! `pages` reads the files, and `markdown` finds the code in each. `placeholder` and `shell` split that
//! into commands. `judge` gives each to the copies of the `Command` that `grammar` has made harmless, a word
//! at a time, and `whole` then asks about the line as a whole. `flags` has the flags that stand alone.

mod blocks;
mod builder;
mod excerpt;
mod fault;
mod flags;
mod grammar;
mod invocation;
mod judge;
mod markdown;
mod pages;
mod placeholder;
mod report;
mod run;
mod shell;
mod whole;

pub use builder::{Check, check};
pub use report::{Finding, Report};
