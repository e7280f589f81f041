//! The commands, each with its own arguments.

pub mod add;
pub mod check;
pub mod completions;
pub mod explain;
pub mod init;
pub mod list;
pub mod new;
pub mod pack;
pub mod prompt;
pub mod remove;
pub mod search;
pub mod show;
pub mod test;
pub mod update;

mod fix;
mod step_report;
mod vendoring;
mod verdict;
mod view;

pub use verdict::Verdict;
