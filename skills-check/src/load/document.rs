//! A Markdown file of a skill, with the paths that it names.

use std::ops::Range;
use std::sync::Arc;

use skills_core::path;

use super::references::{Index, Mention, Outward, Page, Target};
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
    /// Inline code, code blocks and headings, each in order.
    pub code: Vec<Range<usize>>,
    pub blocks: Vec<Range<usize>>,
    pub headings: Vec<Range<usize>>,
    /// Whether it tells people about the skill and its past, so that its paths need not exist.
    pub is_record: bool,
    /// Paths outside links that are nearly those of bundled files.
    pub near_misses: Vec<Mention>,
    pub outward: Vec<Outward>,
    /// Whether a symbolic link leads to it, so that it may belong to other skills too.
    pub is_linked: bool,
}

impl Document {
    /// Reads the file whose path inside the skill is `path`.
    pub(super) fn read(
        source: Arc<Source>,
        fence: Option<Fence>,
        path: &str,
        index: &Index,
    ) -> Self {
        let (text, start) = (&source.text, fence.as_ref().map_or(0, |fence| fence.body_start));
        let (folder, name) = path::split(path);
        let Markdown { links, code, blocks, headings } = markdown::parse(text, start);
        let is_record = is_record(name);
        let follow = |link: Link| {
            let target =
                if is_record { Target::Unrelated } else { Target::of(&link.path, folder, index) };
            (link, target)
        };
        let links: Vec<_> = links.into_iter().map(follow).collect();
        let page = Page { text, start, folder, links: &links, code: &code, blocks: &blocks, index };
        let (near_misses, outward) = if is_record { Default::default() } else { page.paths() };
        Self {
            near_misses,
            outward,
            links,
            code,
            blocks,
            headings,
            is_record,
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

fn is_record(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with("changelog") || matches!(&*name, "changes.md" | "history.md" | "skill-card.md")
}
