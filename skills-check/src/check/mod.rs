//! Loads skills, runs the rules on them, and applies the levels.

mod checker;
mod judge;

pub use checker::{Checked, Checker, InOrder, Workers, read_settings};
