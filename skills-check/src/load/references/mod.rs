//! Matches the paths in a skill's Markdown to its files.

mod absent;
mod index;
mod link;
mod named;
mod near_miss;
mod outward;
mod own_file;
mod prose;
mod scan;
mod scanned;

pub(crate) use index::{NearPath, PathIndex};
pub(crate) use link::{LinkTarget, decode, has_samples, installed_path};
pub(crate) use named::named_paths;
pub(crate) use near_miss::NearMiss;
pub(crate) use outward::{OutwardPath, PathForm};
pub(crate) use prose::is_written_to;
pub(crate) use scan::{UnresolvedPaths, unresolved_paths};
pub(crate) use scanned::ScannedDocument;
