//! A Markdown file of a skill, with the paths that it names.

use std::sync::Arc;

use super::references::{Index, Mention, Target, near_misses};
use crate::source::Source;
use crate::syntax::fence::Fence;
use crate::syntax::markdown::{self, Link};

#[derive(Debug)]
pub(crate) struct Document {
    pub source: Arc<Source>,
    /// Its frontmatter. The Markdown starts below it.
    pub fence: Option<Fence>,
    pub links: Vec<(Link, Target)>,
    /// Paths outside links that are nearly those of bundled files.
    pub near_misses: Vec<Mention>,
    /// Whether a symbolic link leads to it, so that it may belong to other skills too.
    pub is_linked: bool,
}

impl Document {
    /// Reads a file whose folder inside the skill is `folder`.
    pub(super) fn read(
        source: Arc<Source>,
        fence: Option<Fence>,
        folder: &str,
        index: &Index,
    ) -> Self {
        let body_start = fence.as_ref().map_or(0, |fence| fence.body_start);
        let follow = |link: Link| {
            let target = Target::of(&link.path, folder, index);
            (link, target)
        };
        Self {
            links: markdown::links(&source.text, body_start).into_iter().map(follow).collect(),
            near_misses: near_misses(&source.text, body_start, folder, index),
            source,
            fence,
            is_linked: false,
        }
    }

    pub fn body(&self) -> &str {
        &self.source.text[self.fence.as_ref().map_or(0, |fence| fence.body_start)..]
    }
}
