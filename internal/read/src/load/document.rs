//! A Markdown file of a skill, with the paths that it names.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use skills_core::path;

use super::left_out::{LeftOut, LeftOutReason};
use super::references::{
    LinkTarget, NearMiss, OutwardPath, PathIndex, PlainPath, ScannedDocument, absent_paths, decode,
    outward_paths, plain_paths,
};
use crate::syntax::fence::Fence;
use crate::syntax::markdown::{self, Link, Markdown};
use crate::text_file::TextFile;

#[derive(Debug)]
pub(crate) struct SkillDocument {
    pub file: Arc<TextFile>,
    /// Its folder inside the skill, which is empty or ends in `/`.
    pub folder: String,
    /// Its frontmatter. The Markdown starts below it.
    pub fence: Option<Fence>,
    pub links: Vec<(Link, LinkTarget)>,
    /// Inline code, code blocks, headings and HTML comments, each in order.
    pub code: Vec<Range<usize>>,
    pub blocks: Vec<Range<usize>>,
    pub headings: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
    /// Paths outside links that are nearly those of bundled files.
    pub near_misses: Vec<NearMiss>,
    pub outward: Vec<OutwardPath>,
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

impl LeftOutMention {
    /// Whether it names what a tool left behind, which is reported only because of this mention.
    pub fn is_of_leftover(&self) -> bool {
        let LeftOut { reason, is_meant, .. } = self.left_out;
        reason == LeftOutReason::Leftover && !is_meant && !self.left_out.is_always_reported()
    }
}

type LeftOutByPath<'a> = HashMap<&'a str, &'a LeftOut>;

impl SkillDocument {
    /// Reads the file whose path inside the skill is `path`.
    pub(super) fn read(
        file: Arc<TextFile>,
        fence: Option<Fence>,
        path: &str,
        index: &PathIndex,
    ) -> Self {
        let text = &file.text;
        let start = fence.as_ref().map_or(0, |fence| fence.body_start);
        let (folder, name) = path::split(path);
        let Markdown { links, code, blocks, headings, comments } = markdown::parse(text, start);
        let with_target = |link: Link| {
            let target = LinkTarget::of(&link.path, folder, index);
            (link, target)
        };
        let links: Vec<_> = links.into_iter().map(with_target).collect();
        let scanned = ScannedDocument {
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
        let mut outward = outward_paths(&scanned);
        let (near_misses, absent) = absent_paths(&scanned);
        outward.extend(absent);
        Self {
            near_misses,
            outward,
            links,
            code,
            blocks,
            headings,
            comments,
            file,
            folder: folder.into(),
            fence,
            is_linked: false,
            left_out_mentions: Vec::new(),
        }
    }

    /// Notes where it names one of `left_out`. Those paths are then no longer taken to be missing.
    pub(super) fn find_mentions_of(&mut self, left_out: &[LeftOut]) {
        if left_out.is_empty() {
            return;
        }
        let by_path = left_out.iter().map(|file| (file.path.trim_end_matches('/'), file)).collect();
        let mut found = self.take_links_to(&by_path);
        found.extend(self.plain_mentions_of(&by_path));
        let starts: HashSet<_> = found.iter().map(|mention| mention.span.start).collect();
        self.outward.retain(|path| !starts.contains(&path.span.start));
        self.near_misses.retain(|miss| !starts.contains(&miss.span.start));
        self.left_out_mentions.extend(found);
    }

    /// The links that lead to one of `all_left_out`. They lose their targets, so that no other rule
    /// reports them.
    fn take_links_to(&mut self, all_left_out: &LeftOutByPath) -> Vec<LeftOutMention> {
        let mut found = Vec::new();
        for (link, target) in &mut self.links {
            if link.path.starts_with('/') {
                continue;
            }
            let Some((left_out, path)) =
                find_left_out(all_left_out, &self.folder, &decode(&link.path))
            else {
                continue;
            };
            // Evals and files with a secret in them are in the `PathIndex`, so links to them look bundled.
            let is_left_out_after_indexing =
                matches!(left_out.reason, LeftOutReason::Eval | LeftOutReason::Secret);
            if matches!(target, LinkTarget::Bundled) && !is_left_out_after_indexing {
                continue;
            }
            *target = LinkTarget::Unrelated;
            let left_out = left_out.clone();
            found.push(LeftOutMention { span: link.marked(), path, is_link: true, left_out });
        }
        found
    }

    /// The places outside links where the body names a file of `all_left_out`.
    fn plain_mentions_of(&self, all_left_out: &LeftOutByPath) -> Vec<LeftOutMention> {
        let links: Vec<_> = self.links.iter().map(|(link, _)| link.span.clone()).collect();
        let mut found = Vec::new();
        for PlainPath { span, written, .. } in plain_paths(&self.file.text, self.body_start()) {
            let Some((left_out, path)) = find_left_out(all_left_out, &self.folder, written) else {
                continue;
            };
            let names_file = !left_out.path.ends_with('/') || path::split(&path).1.contains('.');
            if names_file && !markdown::is_within(&links, span.start) {
                found.push(LeftOutMention {
                    span,
                    path,
                    is_link: false,
                    left_out: left_out.clone(),
                });
            }
        }
        found
    }

    /// Where the Markdown starts, below any frontmatter.
    pub fn body_start(&self) -> usize {
        self.fence.as_ref().map_or(0, |fence| fence.body_start)
    }

    pub fn body(&self) -> &str {
        &self.file.text[self.body_start()..]
    }
}

/// What `written` names among `all_left_out`, and its path in the skill. It is read from `folder`,
/// and then from the skill's own.
fn find_left_out<'a>(
    all_left_out: &LeftOutByPath<'a>,
    folder: &str,
    written: &str,
) -> Option<(&'a LeftOut, String)> {
    let written = path::split_variable(written).map_or(written, |(_, rest)| rest);
    for start in [folder, ""] {
        let Some(path) = path::resolve(start, written) else { continue };
        let found = path::folders(&path).chain([&*path]).find_map(|part| all_left_out.get(part));
        if let Some(left_out) = found {
            return Some((left_out, path));
        }
    }
    None
}
