//! Matches the paths in a skill's Markdown to its files.

mod index;
mod link;
mod outward;
mod scan;

pub(crate) use index::{Index, Near};
pub(crate) use link::{Target, encode};
pub(crate) use outward::{Form, Outward, outward};
pub(crate) use scan::{Mention, near_misses};
