//! The commands, each with its own arguments.

pub mod check;
pub mod completions;
pub mod explain;
pub mod init;
pub mod list;
pub mod new;
pub mod prompt;
pub mod search;
pub mod show;

mod fix;
mod verdict;
mod view;

pub use verdict::Verdict;
