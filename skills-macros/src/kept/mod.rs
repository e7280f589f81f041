//! Keeps the last result under `OUT_DIR`, so that a build in which no skill changed checks nothing.
//!
//! The file has each question that the checker asked of the file system or the environment, with
//! its answer, and then the result. That result is used only if every answer is still the same.

mod encoding;
mod file;
mod questions;
mod recorder;
#[cfg(all(test, unix))]
mod tests;

pub(crate) use file::embedding;
