//! A Markdown file of a skill, and the paths that it names: in links, in prose and in code.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use skills_core::delimiters::Delimiters;
use skills_core::path::{self, FOLDER_VARIABLES};

use super::left_out::{LeftOut, LeftOutReason};
use super::paths::{
    LinkTarget, PathIndex, decode, has_samples, is_usual_folder, may_have_loose_link,
};
use crate::syntax::markdown::{self, Link, Markdown, is_within};
use crate::text_file::{TextFile, is_part_of_word, words_around};

#[derive(Debug)]
pub struct Document {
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
    pub(crate) fn is_of_leftover(&self) -> bool {
        let LeftOut { reason, is_meant, .. } = self.left_out;
        reason == LeftOutReason::Leftover && !is_meant && !self.left_out.is_always_reported()
    }
}

type LeftOutByPath<'a> = HashMap<&'a str, &'a LeftOut>;

impl Document {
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
        document.outward = outward_paths(&document, index);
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
                found.push(LeftOutMention { span, path, is_link: false, left_out });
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

/// What `written` names among `all_left_out` when it is read from `folder`, and its path in the skill.
fn find_left_out(
    all_left_out: &LeftOutByPath,
    folder: &str,
    written: &str,
) -> Option<(LeftOut, String)> {
    candidates(folder, written).into_iter().find_map(|path| {
        let &left_out = path::prefixes(&path).find_map(|part| all_left_out.get(part))?;
        Some((left_out.clone(), path))
    })
}

/// A path in a skill's Markdown that names none of its own files.
#[derive(Clone, Debug)]
pub struct OutwardPath {
    pub file: Arc<TextFile>,
    /// The folder of `file` inside the skill.
    pub folder: String,
    pub written: String,
    /// What a finding underlines.
    pub span: Range<usize>,
    /// Whether `span` is just the path, in a file that no other skill has, so that a fix can replace it.
    pub is_replaceable: bool,
    pub form: PathForm,
    /// The paths from the skill's folder that it may mean, in the order in which they are tried.
    pub candidates: Vec<String>,
}

impl OutwardPath {
    /// The path that stands at `span` of `document`.
    pub(super) fn at(document: &Document, span: Range<usize>, form: PathForm) -> Self {
        let written = &document.file.text[span.clone()];
        Self {
            file: document.file.clone(),
            folder: document.folder.clone(),
            written: written.into(),
            span,
            is_replaceable: true,
            form,
            candidates: candidates(&document.folder, written),
        }
    }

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

/// How a path is written, which shows how sure it is that the author means a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathForm {
    Link,
    Backticks,
    /// In prose, a code block or a sample. It counts if it leads somewhere, and is never wrong.
    Mention,
    /// As in `${CLAUDE_PLUGIN_ROOT}/scripts/a.py`.
    InPlugin,
}

/// How far above a skill's folder that of its plugin may be.
const MAX_PLUGIN_DEPTH: usize = 3;

/// The links that lead to nothing in the skill, and the paths that climb or start in the plugin's folder.
fn outward_paths(document: &Document, index: &PathIndex) -> Vec<OutwardPath> {
    let mut found = outward_links(document);
    found.extend(climbing_paths(document, index));
    if has_samples(&document.folder) || is_sample_output(document, index) {
        for path in &mut found {
            path.form = PathForm::Mention;
        }
    }
    found.extend(plugin_paths(document, index));
    found
}

fn outward_links(document: &Document) -> Vec<OutwardPath> {
    let mut found = Vec::new();
    for (link, target) in &document.links {
        if matches!(target, LinkTarget::Elsewhere) {
            found.push(OutwardPath {
                written: link.path.clone(),
                is_replaceable: link.path_span.is_some(),
                candidates: candidates(&document.folder, &decode(&link.path)),
                ..OutwardPath::at(document, link.marked(), PathForm::Link)
            });
        }
    }
    found
}

/// The paths outside links that start with `../`.
fn climbing_paths(document: &Document, index: &PathIndex) -> Vec<OutwardPath> {
    let mut found = Vec::new();
    for span in climbing_words(&document.file.text, document.body_start()) {
        let written = &document.file.text[span.clone()];
        if index.finds(&document.folder, written) || document.markdown().is_in_link(span.start) {
            continue;
        }
        let is_code = is_within(&document.markdown().code, span.start)
            || path::split_variable(written).is_some();
        let form = if is_code { PathForm::Backticks } else { PathForm::Mention };
        found.push(OutwardPath::at(document, span, form));
    }
    found
}

/// `written` as it is read from `folder`, and then from the skill's own.
pub fn candidates(folder: &str, written: &str) -> Vec<String> {
    if let Some((_, rest)) = path::split_variable(written) {
        return vec![path::normalize("", rest)];
    }
    let mut candidates = vec![path::normalize(folder, written), path::normalize("", written)];
    candidates.dedup();
    candidates
}

/// Whether the document shows what the skill makes: it is in a folder of its own, and all its links
/// lead to files below it that are not there.
fn is_sample_output(document: &Document, index: &PathIndex) -> bool {
    let top = document.folder.split('/').next().unwrap_or_default();
    if top.is_empty() || is_usual_folder(top) {
        return false;
    }
    let is_in_absent_folder = |path: &str| {
        let Some((first, _)) = path.trim_start_matches("./").split_once('/') else { return false };
        first != ".." && !is_usual_folder(first) && !index.finds(&document.folder, first)
    };
    let mut to_files = document
        .links
        .iter()
        .filter(|(_, target)| !matches!(target, LinkTarget::Unrelated))
        .peekable();
    to_files.peek().is_some() && to_files.all(|(link, _)| is_in_absent_folder(&link.path))
}

fn plugin_paths(document: &Document, index: &PathIndex) -> Vec<OutwardPath> {
    let text = &document.file.text;
    let mut found = Vec::new();
    for (at, _) in text.match_indices('$').filter(|&(at, _)| at >= document.body_start()) {
        let Some(after_variable) = strip_plugin_variable(&text[at + 1..]) else { continue };
        let in_plugin = leading_path(after_variable).trim_end_matches('.');
        if index.finds("", in_plugin) || is_within(&document.markdown().comments, at) {
            continue;
        }
        let span = at..text.len() - after_variable.len() + in_plugin.len();
        let from_levels_up = |levels| path::normalize(&"../".repeat(levels), in_plugin);
        found.push(OutwardPath {
            candidates: (1..=MAX_PLUGIN_DEPTH).map(from_levels_up).collect(),
            ..OutwardPath::at(document, span, PathForm::InPlugin)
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

/// Chinese prose goes on without a space, so `../a/SKILL.md中的` ends at `.md`.
fn without_prose_after(word: &str) -> &str {
    match word.split_once(".md") {
        Some((_, rest)) if !rest.starts_with(|c: char| c.is_ascii()) => {
            &word[..word.len() - rest.len()]
        }
        _ => word,
    }
}

/// No path is longer than this.
const MAX_PATH: usize = 512;

/// A relative path in prose or in code.
pub struct PlainPath<'a> {
    /// It starts after any variable.
    pub span: Range<usize>,
    pub written: &'a str,
    /// Whether a variable for the skill's folder stands before it.
    pub has_folder_variable: bool,
}

/// Each whole relative path in `text` from `start` on that has a `.` or a `/` inside, and that no
/// shell writes to.
pub fn plain_paths(text: &str, start: usize) -> Vec<PlainPath<'_>> {
    let mut paths = Vec::new();
    for word in path_words(text, start) {
        let after_variable = after_folder_variable(text, word.clone());
        let span = after_variable.unwrap_or(word.start)..word.end;
        let written = &text[span.clone()];
        let before = &text[..span.start];
        let is_whole = !written.starts_with('/') && !is_fragment(before, &text[span.end..]);
        if is_whole && word.len() <= MAX_PATH && !follows_redirection(&text[..word.start]) {
            paths.push(PlainPath { span, written, has_folder_variable: after_variable.is_some() });
        }
    }
    paths
}

/// Whether the word between these is a part of something longer.
fn is_fragment(before: &str, after: &str) -> bool {
    let touches_variable = before.ends_with(['\\', '$', '}', '%'])
        || after.starts_with(['{', '$', '(', '<', '[', '…']);
    // A star on both sides is emphasis.
    let is_in_glob = before.ends_with('*') != after.starts_with('*');
    let has_open_extension =
        after.strip_prefix('.').is_some_and(|rest| rest.starts_with(['*', '{', '<']));
    let is_in_url = before.ends_with(['=', '?', '#']);
    let is_wiki_link = before.ends_with("[[");
    touches_variable || is_in_glob || has_open_extension || is_in_url || is_wiki_link
}

/// Whether `before` ends as in `cat > ` or `echo x >> "${`.
fn follows_redirection(before: &str) -> bool {
    let lead = before.trim_end_matches([' ', '"', '$', '{']);
    lead.ends_with(" >") || lead.ends_with(">>")
}

/// Where the path starts, if the first `/` in `word` ends a variable for the skill's folder.
fn after_folder_variable(text: &str, word: Range<usize>) -> Option<usize> {
    let after_slash = word.start + text[word].find('/')? + 1;
    let is_variable =
        FOLDER_VARIABLES.iter().any(|variable| text[..after_slash].ends_with(variable));
    is_variable.then_some(after_slash)
}

/// Each run of path characters that has a `.` or a `/` inside, less a full stop.
fn path_words(text: &str, start: usize) -> Vec<Range<usize>> {
    let dots = text[start..].match_indices('.');
    let slashes = text[start..].match_indices('/');
    let mut marks: Vec<_> = dots.chain(slashes).map(|(at, _)| start + at).collect();
    marks.retain(|mark| text[mark + 1..].starts_with(is_path_character));
    marks.sort();

    let mut words = words_around(text, start, marks, is_path_character);
    for word in &mut words {
        word.end = word.start + text[word.clone()].trim_end_matches('.').len();
    }
    words
}

fn is_path_character(c: char) -> bool {
    is_part_of_word(c) || matches!(c, '.' | '/')
}
