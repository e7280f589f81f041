//! Runs a skill's script within limits. It is no sandbox.

mod process;
mod runner;
mod scratch;
#[cfg(unix)]
mod unix;

pub use runner::{ScriptRequest, ScriptRunner};
pub(crate) use scratch::Scratch;
