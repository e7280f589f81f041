//! The `skills` subcommand.

mod advice;
mod agent_name;
mod arguments;
mod flag;
mod folders;
mod manage;
#[cfg(feature = "picker")]
mod picker;
mod results;
mod run;
mod show;
mod task;

pub use arguments::SkillsCommand;
pub(crate) use folders::AgentFolder;
