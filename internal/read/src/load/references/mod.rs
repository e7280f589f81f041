//! Matches the paths in a skill's Markdown to its files.

mod index;
mod link;
mod outward;
mod plain;
mod scanned;

pub(crate) use index::{NearPath, PathIndex};
pub(crate) use link::{LinkTarget, decode, has_samples, installed_path};
pub(crate) use outward::{OutwardPath, PathForm, outward_paths};
pub(crate) use plain::{NearMiss, PlainPath, absent_paths, is_page_or_script, plain_paths};
pub(crate) use scanned::ScannedDocument;
