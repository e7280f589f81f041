//! Loads skills, runs the rules on them, and applies the levels.

mod attach;
#[cfg(feature = "build-script")]
mod build_script;
mod checker;
mod judge;
mod name_owners;
mod neighbours;
mod settings;
mod workers;

#[cfg(feature = "build-script")]
pub use build_script::inspect_build_script;
pub use checker::{Checked, Checker, Purpose};
pub use settings::read_settings;
pub use workers::{InOrder, Workers};
