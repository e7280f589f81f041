//! A Markdown file of a skill, with the paths that it names.

use std::sync::Arc;

use super::references::{Index, Mention, Outward, Target, near_misses, outward};
use crate::source::Source;
use crate::syntax::fence::Fence;
use crate::syntax::markdown::{self, Link, Markdown};

#[derive(Debug)]
pub(crate) struct Document {
    pub source: Arc<Source>,
    /// Its folder inside the skill, which is empty or ends in `/`.
    pub folder: String,
    /// Its frontmatter. The Markdown starts below it.
    pub fence: Option<Fence>,
    pub links: Vec<(Link, Target)>,
    /// Paths outside links that are nearly those of bundled files.
    pub near_misses: Vec<Mention>,
    pub outward: Vec<Outward>,
    /// Whether a symbolic link leads to it, so that it may belong to other skills too.
    pub is_linked: bool,
}

impl Document {
    pub(super) fn read(
        source: Arc<Source>,
        fence: Option<Fence>,
        folder: &str,
        index: &Index,
    ) -> Self {
        let (text, start) = (&source.text, fence.as_ref().map_or(0, |fence| fence.body_start));
        let Markdown { links, code } = markdown::parse(text, start);
        let follow = |link: Link| {
            let target = Target::of(&link.path, folder, index);
            (link, target)
        };
        let links: Vec<_> = links.into_iter().map(follow).collect();
        Self {
            near_misses: near_misses(text, start, folder, index),
            outward: outward(text, start, folder, &links, &code, index),
            links,
            source,
            folder: folder.into(),
            fence,
            is_linked: false,
        }
    }

    pub fn body(&self) -> &str {
        &self.source.text[self.fence.as_ref().map_or(0, |fence| fence.body_start)..]
    }
}
