//! Runs a skill's script within limits. It is no sandbox.

pub(crate) mod launcher;
mod process;
mod runner;
mod tree;

pub(crate) use process::Run;
pub use runner::{ScriptRequest, ScriptRunner};
