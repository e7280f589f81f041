//! Loads skills, runs the rules on them, and applies the levels.

#[cfg(feature = "build-script")]
mod build_script;
mod checker;
mod manifest;
mod neighbours;
mod runner;

#[cfg(feature = "build-script")]
pub use build_script::inspect_build_script;
pub use checker::{Checked, Checker, InOrder, LinkedSet, Linter, NoLinter, Purpose, Workers};
pub use manifest::{package_settings, read_settings};
