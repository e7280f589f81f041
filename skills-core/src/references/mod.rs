//! Finds the paths in a skill's Markdown, and matches them to its files.

mod index;
mod link;
mod scan;

pub(crate) use index::{Index, Near};
pub(crate) use link::{LinkFault, links};
pub(crate) use scan::Scan;
