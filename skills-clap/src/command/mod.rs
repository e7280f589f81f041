//! The `skills` subcommand.

mod arguments;
mod flag;
mod folders;
mod manage;
mod results;
mod run;
mod show;

pub use arguments::SkillsCommand;
