//! Writes skills for places that take no binary.

mod archive;
pub mod plugin;
pub mod skill_files;
pub mod well_known;
