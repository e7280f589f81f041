//! Collects the paths that only the whole set can resolve.

use std::ops::Range;

use skills_core::path;

use super::index::PathIndex;
use super::link::{LinkTarget, decode, has_samples, is_usual_folder};
use crate::syntax::markdown::{Link, Markdown, is_within};

/// A Markdown file, and the files of its skill.
pub(super) struct ScannedDocument<'a> {
    pub text: &'a str,
    /// Where the Markdown starts.
    pub start: usize,
    /// Its folder inside the skill.
    pub folder: &'a str,
    pub links: &'a [(Link, LinkTarget)],
    /// The first call parses it.
    pub markdown: &'a dyn Fn() -> &'a Markdown,
    pub index: &'a PathIndex,
}

/// A path in a skill's Markdown that names none of its own files.
#[derive(Clone, Debug)]
pub struct OutwardPath {
    pub written: String,
    /// What a finding underlines.
    pub span: Range<usize>,
    /// Whether `span` is just the path, so that a fix can replace it.
    pub is_replaceable: bool,
    pub form: PathForm,
    /// The paths from the skill's folder that it may mean, in the order in which they are tried.
    pub candidates: Vec<String>,
}

impl OutwardPath {
    /// Whether it is a link, or `../NAME/SKILL.md` in backticks. Any other path that leaves the skill
    /// may be in the user's project.
    pub fn is_reported_if_dead(&self) -> bool {
        let is_sibling = |path: &String| {
            let name = path.strip_prefix("../").and_then(|rest| rest.strip_suffix("/SKILL.md"));
            name.is_some_and(|name| name != ".." && !name.contains('/'))
        };
        self.form == PathForm::Link
            || (self.form == PathForm::Backticks && self.candidates.iter().any(is_sibling))
    }
}

/// How sure it is that the author means a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathForm {
    Link,
    Backticks,
    /// In prose, a code block or a sample. It counts if it leads somewhere, and is never wrong.
    Mention,
    /// Under the variable for the folder of the plugin that the skill came in.
    InPlugin,
}

/// How far above a skill's folder that of its plugin may be.
const MAX_PLUGIN_DEPTH: usize = 3;

/// The links that lead to nothing in the skill, and the paths that climb or start in the plugin's folder.
pub(super) fn outward_paths(document: &ScannedDocument) -> Vec<OutwardPath> {
    let mut found = outward_links(document);
    found.extend(climbing_paths(document));
    if has_samples(document.folder) || is_sample_output(document) {
        for path in &mut found {
            path.form = PathForm::Mention;
        }
    }
    found.extend(plugin_paths(document));
    found
}

fn outward_links(document: &ScannedDocument) -> Vec<OutwardPath> {
    let mut found = Vec::new();
    for (link, target) in document.links {
        if matches!(target, LinkTarget::Elsewhere) {
            found.push(OutwardPath {
                written: link.path.clone(),
                span: link.marked(),
                is_replaceable: link.path_span.is_some(),
                form: PathForm::Link,
                candidates: candidates(document.folder, &decode(&link.path)),
            });
        }
    }
    found
}

/// The paths outside links that start with `../`.
fn climbing_paths(document: &ScannedDocument) -> Vec<OutwardPath> {
    let mut found = Vec::new();
    for span in climbing_words(document.text, document.start) {
        let written = &document.text[span.clone()];
        if document.index.finds(document.folder, written)
            || (document.markdown)().is_in_link(span.start)
        {
            continue;
        }
        let is_code = is_within(&(document.markdown)().code, span.start)
            || path::split_variable(written).is_some();
        found.push(OutwardPath {
            written: written.into(),
            span,
            is_replaceable: true,
            form: if is_code { PathForm::Backticks } else { PathForm::Mention },
            candidates: candidates(document.folder, written),
        });
    }
    found
}

/// `written` as it is read from `folder`, and then from the skill's own.
fn candidates(folder: &str, written: &str) -> Vec<String> {
    if let Some((_, rest)) = path::split_variable(written) {
        return vec![path::normalize("", rest)];
    }
    let mut candidates = vec![path::normalize(folder, written), path::normalize("", written)];
    candidates.dedup();
    candidates
}

/// Whether the document shows what the skill makes: it is in a folder of its own, and all its links
/// lead to files below it that are not there.
fn is_sample_output(document: &ScannedDocument) -> bool {
    let top = document.folder.split('/').next().unwrap_or_default();
    if top.is_empty() || is_usual_folder(top) {
        return false;
    }
    let is_in_absent_folder = |path: &str| {
        let Some((first, _)) = path.trim_start_matches("./").split_once('/') else { return false };
        first != ".." && !is_usual_folder(first) && !document.index.finds(document.folder, first)
    };
    let mut to_files = document
        .links
        .iter()
        .filter(|(_, target)| !matches!(target, LinkTarget::Unrelated))
        .peekable();
    to_files.peek().is_some() && to_files.all(|(link, _)| is_in_absent_folder(&link.path))
}

fn plugin_paths(document: &ScannedDocument) -> Vec<OutwardPath> {
    let text = document.text;
    let mut found = Vec::new();
    for (at, _) in text.match_indices('$').filter(|&(at, _)| at >= document.start) {
        let Some(after_variable) = strip_plugin_variable(&text[at + 1..]) else { continue };
        let in_plugin = leading_path(after_variable).trim_end_matches('.');
        if document.index.finds("", in_plugin) || is_within(&(document.markdown)().comments, at) {
            continue;
        }
        let span = at..text.len() - after_variable.len() + in_plugin.len();
        let from_levels_up = |levels| path::normalize(&"../".repeat(levels), in_plugin);
        found.push(OutwardPath {
            written: text[span.clone()].into(),
            span,
            is_replaceable: false,
            form: PathForm::InPlugin,
            candidates: (1..=MAX_PLUGIN_DEPTH).map(from_levels_up).collect(),
        });
    }
    found
}

/// What follows `{CLAUDE_PLUGIN_ROOT}/`, in any of its spellings, at the start of `after_dollar`.
fn strip_plugin_variable(after_dollar: &str) -> Option<&str> {
    let after_name = after_dollar.trim_start_matches('{').strip_prefix("CLAUDE_PLUGIN_ROOT")?;
    let after_default = after_name.strip_prefix(":-.").unwrap_or(after_name);
    after_default.trim_start_matches(['}', '"']).strip_prefix('/')
}

/// The start of `text`, as far as it can be a path.
fn leading_path(text: &str) -> &str {
    &text[..text.find(|c| !path::is_path_character(c)).unwrap_or(text.len())]
}

/// Each path that starts with `../`, perhaps after a variable for the skill's folder.
fn climbing_words(text: &str, start: usize) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut last_word_end = start;
    for (slash, _) in text[start..].match_indices('/') {
        let Some(before_dots) = text[..start + slash].strip_suffix("..") else { continue };
        let dots = before_dots.len();
        if dots < last_word_end {
            continue;
        }
        let word = without_prose_after(leading_path(&text[dots..]));
        last_word_end = dots + word.len();
        if let Some(variable) = path::variable_before(before_dots) {
            let path_start =
                before_dots.strip_suffix("./").unwrap_or(before_dots).len() - variable.len();
            found.push(path_start..dots + word.trim_end_matches('.').len());
        }
    }
    found
}

/// Prose in some scripts goes on without a space, but a path ends at its extension.
fn without_prose_after(word: &str) -> &str {
    match word.split_once(".md") {
        Some((_, rest)) if !rest.starts_with(|c: char| c.is_ascii()) => {
            &word[..word.len() - rest.len()]
        }
        _ => word,
    }
}
