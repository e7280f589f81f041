//! Writes the code that each macro expands to.

mod blobs;
mod checkout;
mod data;
mod table;
mod typed;

pub(crate) use data::skills;
pub(crate) use typed::{enumeration, forward};
