//! Writes the code that each macro expands to.

mod data;
mod typed;

pub(crate) use data::skills;
pub(crate) use typed::{enumeration, forward};
