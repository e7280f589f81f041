//! A Markdown file of a skill, with the paths that it names.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use skills_core::path;

use super::left_out::{LeftOut, LeftOutReason};
use super::references::{
    Index, Mention, Outward, Page, Target, decode, is_written_to, named_paths,
};
use crate::syntax::fence::Fence;
use crate::syntax::markdown::{self, Link, Markdown};
use crate::text_file::TextFile;

#[derive(Debug)]
pub(crate) struct Document {
    pub source: Arc<TextFile>,
    /// Its folder inside the skill, which is empty or ends in `/`.
    pub folder: String,
    /// Its frontmatter. The Markdown starts below it.
    pub fence: Option<Fence>,
    pub links: Vec<(Link, Target)>,
    /// Inline code, code blocks, headings and HTML comments, each in order.
    pub code: Vec<Range<usize>>,
    pub blocks: Vec<Range<usize>>,
    pub headings: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
    /// Whether it tells people about the skill and its past, so that its paths need not exist.
    pub is_record: bool,
    /// Paths outside links that are nearly those of bundled files.
    pub near_misses: Vec<Mention>,
    pub outward: Vec<Outward>,
    /// Whether a symbolic link leads to it, so that it may belong to other skills too.
    pub is_linked: bool,
    pub left_out_mentions: Vec<LeftOutMention>,
}

/// A place where the text names a file that is in the skill's folder, and does not ship.
#[derive(Debug)]
pub(crate) struct LeftOutMention {
    pub span: Range<usize>,
    /// The path in the skill that it names.
    pub path: String,
    pub is_link: bool,
    pub left_out: LeftOut,
}

impl Document {
    /// Reads the file whose path inside the skill is `path`.
    pub(super) fn read(
        source: Arc<TextFile>,
        fence: Option<Fence>,
        path: &str,
        index: &Index,
    ) -> Self {
        let (text, start) = (&source.text, fence.as_ref().map_or(0, |fence| fence.body_start));
        let (folder, name) = path::split(path);
        let Markdown { links, code, blocks, headings, comments } = markdown::parse(text, start);
        let is_record = is_record(name);
        let follow = |link: Link| {
            let target =
                if is_record { Target::Unrelated } else { Target::of(&link.path, folder, index) };
            (link, target)
        };
        let links: Vec<_> = links.into_iter().map(follow).collect();
        let page = Page {
            text,
            start,
            folder,
            name,
            links: &links,
            code: &code,
            blocks: &blocks,
            comments: &comments,
            index,
        };
        let (near_misses, outward) = if is_record { Default::default() } else { page.paths() };
        Self {
            near_misses,
            outward,
            links,
            code,
            blocks,
            headings,
            comments,
            is_record,
            source,
            folder: folder.into(),
            fence,
            is_linked: false,
            left_out_mentions: Vec::new(),
        }
    }

    /// Notes where it names one of `left_out`. Those paths are then no longer taken to be missing.
    pub(super) fn find_mentions_of(&mut self, left_out: &[LeftOut]) {
        if left_out.is_empty() || self.is_record {
            return;
        }
        let text = &self.source.text;
        let find = |written: &str| {
            let written = path::split_variable(written).map_or(written, |(_, rest)| rest);
            let mut readings =
                [&*self.folder, ""].into_iter().filter_map(|from| path::resolve(from, written));
            readings.find_map(|path| {
                Some((left_out.iter().find(|own| own.covers(&path))?.clone(), path))
            })
        };
        let mut found = Vec::new();
        for (link, target) in &mut self.links {
            let is_absent = !matches!(target, Target::Bundled);
            if let Some((left_out, path)) =
                find(&decode(&link.path)).filter(|_| !link.path.starts_with('/'))
                && (is_absent || left_out.reason == LeftOutReason::Eval)
            {
                *target = Target::Unrelated;
                found.push(LeftOutMention { span: link.marked(), path, is_link: true, left_out });
            }
        }
        // A tool's leftover or a secret that the text names is the one in the user's own project.
        let is_meant = |own: &LeftOut| {
            own.is_for_target
                || matches!(own.reason, LeftOutReason::Ignored | LeftOutReason::Excluded)
        };
        if left_out.iter().any(is_meant) {
            for (span, written) in named_paths(text, text.len() - self.body().len()) {
                let Some((left_out, path)) = find(&written).filter(|(own, _)| is_meant(own)) else {
                    continue;
                };
                let names_file =
                    !left_out.path.ends_with('/') || path::split(&path).1.contains('.');
                let is_in_link = self.links.iter().any(|(link, _)| link.span.contains(&span.start));
                if names_file && !is_in_link && !is_written_to(&text[..span.start]) {
                    found.push(LeftOutMention { span, path, is_link: false, left_out });
                }
            }
        }
        let starts: HashSet<_> = found.iter().map(|mention| mention.span.start).collect();
        self.outward.retain(|path| !starts.contains(&path.span.start));
        self.near_misses.retain(|miss| !starts.contains(&miss.span.start));
        self.left_out_mentions.extend(found);
    }

    pub fn body(&self) -> &str {
        &self.source.text[self.fence.as_ref().map_or(0, |fence| fence.body_start)..]
    }
}

fn is_record(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with("changelog") || matches!(&*name, "changes.md" | "history.md" | "skill-card.md")
}
