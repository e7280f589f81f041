//! Matches the paths in a skill's Markdown to its files.

mod index;
mod link;
mod named;
mod outward;
mod page;
mod prose;
mod scan;

pub(crate) use index::{Index, Near};
pub(crate) use link::{Target, decode, has_samples, installed_path};
pub(crate) use named::named_paths;
pub(crate) use outward::{Form, Outward};
pub(crate) use page::Page;
pub(crate) use prose::is_written_to;
pub(crate) use scan::Mention;
