//! Runs a skill's script within limits. It is no sandbox.

mod process;
mod runner;
mod scratch;
#[cfg(unix)]
mod unix;

pub(crate) use process::ScriptRun;
pub(crate) use runner::Launcher;
pub use runner::{ScriptRequest, ScriptRunner};
pub(crate) use scratch::Scratch;
