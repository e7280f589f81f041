//! Matches the paths in a skill's Markdown to its files.

mod index;
mod link;
mod scan;

pub(crate) use index::{Index, Near};
pub(crate) use link::Target;
pub(crate) use scan::{Mention, near_misses};
