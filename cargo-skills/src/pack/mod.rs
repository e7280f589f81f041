//! Writes skills for places that take no binary.

pub mod kind;
pub mod output;
mod plugin;
pub mod record;
mod well_known;
