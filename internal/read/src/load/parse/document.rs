//! A Markdown file of a skill, with the paths that it names.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use skills_core::delimiters::Delimiters;
use skills_core::path;

use super::index::PathIndex;
use super::link::{LinkTarget, decode, may_have_loose_link};
use super::outward::{OutwardPath, ScannedDocument, outward_paths};
use super::plain::{PlainPath, plain_paths};
use crate::load::left_out::{LeftOut, LeftOutReason};
use crate::syntax::markdown::{self, Link, Markdown};
use crate::text_file::TextFile;

#[derive(Debug)]
pub struct SkillDocument {
    pub file: Arc<TextFile>,
    /// Its folder inside the skill, which is empty or ends in `/`.
    pub folder: String,
    /// Its frontmatter. The Markdown starts below it.
    pub delimiters: Option<Delimiters>,
    /// Its links with their targets, unless all plainly lead to a bundled file or to the web.
    /// [`markdown`](Self::markdown) always has them all.
    pub(crate) links: Vec<(Link, LinkTarget)>,
    /// Parsing is most of the work, and a build seldom needs it.
    markdown: OnceLock<Markdown>,
    pub outward: Vec<OutwardPath>,
    /// Whether a symbolic link leads to it, so that it may belong to other skills too.
    pub is_linked: bool,
    pub left_out_mentions: Vec<LeftOutMention>,
}

/// A place where the text names a file that is in the skill's folder, and does not ship.
#[derive(Debug)]
pub struct LeftOutMention {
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
    pub(crate) fn read(
        file: Arc<TextFile>,
        delimiters: Option<Delimiters>,
        path: &str,
        index: &PathIndex,
    ) -> Self {
        let mut document = Self {
            file,
            folder: path::split(path).0.into(),
            delimiters,
            links: Vec::new(),
            markdown: OnceLock::new(),
            outward: Vec::new(),
            is_linked: false,
            left_out_mentions: Vec::new(),
        };
        if may_have_loose_link(document.body(), &document.folder, index) {
            document.resolve_links(index);
        }
        document.outward = outward_paths(&ScannedDocument {
            text: &document.file.text,
            start: document.body_start(),
            folder: &document.folder,
            links: &document.links,
            markdown: &|| document.markdown(),
            index,
        });
        document
    }

    pub fn markdown(&self) -> &Markdown {
        self.markdown.get_or_init(|| markdown::parse(&self.file.text, self.body_start()))
    }

    fn resolve_links(&mut self, index: &PathIndex) {
        let with_target =
            |link: &Link| (link.clone(), LinkTarget::of(&link.path, &self.folder, index));
        self.links = self.markdown().links.iter().map(with_target).collect();
    }

    /// Notes where it names one of `left_out`. Those paths are then no longer taken to be missing.
    pub(crate) fn find_mentions_of(&mut self, left_out: &[LeftOut], index: &PathIndex) {
        if left_out.is_empty() {
            return;
        }
        if self.links.is_empty() {
            self.resolve_links(index);
        }
        let by_path = left_out.iter().map(|file| (file.path.trim_end_matches('/'), file)).collect();
        let mut found = self.take_links_to(&by_path);
        found.extend(self.plain_mentions_of(&by_path));
        let starts: HashSet<_> = found.iter().map(|mention| mention.span.start).collect();
        self.outward.retain(|path| !starts.contains(&path.span.start));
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
        let mut found = Vec::new();
        for PlainPath { span, written, .. } in plain_paths(&self.file.text, self.body_start()) {
            let Some((left_out, path)) = find_left_out(all_left_out, &self.folder, written) else {
                continue;
            };
            let names_file = !left_out.path.ends_with('/') || path::split(&path).1.contains('.');
            if names_file && !self.markdown().is_in_link(span.start) {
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
        self.delimiters.as_ref().map_or(0, |delimiters| delimiters.body_start)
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
