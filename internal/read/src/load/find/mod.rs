//! Finds the skills under each source.

pub(super) mod discover;
pub(super) mod glob_sources;
pub(super) mod stray;
