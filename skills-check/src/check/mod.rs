//! Loads skills, runs the rules on them, and applies the levels.

mod attach;
mod checker;
mod judge;
mod neighbours;
mod settings;
mod workers;

pub use checker::{Checked, Checker, Purpose};
pub use settings::read_settings;
pub use workers::{InOrder, Workers};
