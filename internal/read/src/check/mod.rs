//! Loads skills, runs the rules on them, and applies the levels.

#[cfg(feature = "build-script")]
mod build_script;
mod checker;
mod judge;
mod linter;
mod name_owners;
mod neighbours;
mod settings;
mod workers;

#[cfg(feature = "build-script")]
pub use build_script::inspect_build_script;
pub use checker::{Checked, Checker, Purpose};
pub use judge::RuleRunner;
pub use linter::{LinkedSet, Linter, NoLinter};
pub use settings::read_settings;
pub use workers::{InOrder, Workers};
