//! Compares what skills show with the program: its command line, and its own parsers.
//!
//! 1. `pages` reads the files, `markdown` finds the code in each, and `script` keeps the shell code.
//! 2. `placeholder` and `shell` split that into commands, and `invocation` picks the program's own.
//! 3. `words` gives each command to clap a word at a time, and `whole` then asks about the whole
//!    line. Both ask through `grammar`, which runs none of the program's code.
//! 4. `flags` checks the flags that stand alone in a sentence, and `blocks` the blocks of config.

mod blocks;
mod builder;
mod excerpt;
mod flags;
mod grammar;
mod ignore;
mod invocation;
mod markdown;
mod mismatch;
mod pages;
mod placeholder;
mod report;
mod run;
mod script;
mod shell;
mod spelling;
mod whole;
mod words;

pub use builder::{Check, check};
pub use report::{Finding, Report};
