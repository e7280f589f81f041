//! A Markdown file, as the searches for paths see it.

use std::ops::Range;

use super::index::PathIndex;
use super::link::LinkTarget;
use crate::syntax::markdown::Link;

/// A Markdown file, and the files of its skill.
pub(crate) struct ScannedDocument<'a> {
    pub text: &'a str,
    /// Where the Markdown starts.
    pub start: usize,
    /// Its folder inside the skill.
    pub folder: &'a str,
    pub name: &'a str,
    pub links: &'a [(Link, LinkTarget)],
    /// Inline code, code blocks and HTML comments, each in order.
    pub code: &'a [Range<usize>],
    pub blocks: &'a [Range<usize>],
    pub comments: &'a [Range<usize>],
    pub index: &'a PathIndex,
}

impl ScannedDocument<'_> {
    pub fn is_in_link(&self, at: usize) -> bool {
        let next = self.links.partition_point(|(link, _)| link.span.end <= at);
        self.links.get(next).is_some_and(|(link, _)| link.span.contains(&at))
    }
}
