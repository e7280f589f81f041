//! Runs a skill's script within limits. It is no sandbox.

mod capture;
pub(crate) mod launcher;
mod process;
mod runner;
pub(crate) mod scratch;
mod tree;
#[cfg(unix)]
mod unix;

pub(crate) use process::ScriptRun;
pub use runner::{ScriptRequest, ScriptRunner};
