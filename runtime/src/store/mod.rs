//! Writes skills to disk: to a cache for their scripts, and to the folders of other agents.

pub mod cache;
pub(crate) mod files;
pub mod install;
