//! Decides which paths outside links were meant as files of the skill. Only the place and the form
//! of a path count, and never the words around it.

use std::ops::Range;

use skills_core::path::{self, FOLDER_VARIABLES};
use skills_core::spec::SKILL_MD;

use super::index::NearPath;
use super::link::{has_samples, is_placeholder, is_usual_folder};
use super::outward::{OutwardPath, PathForm};
use super::scanned::ScannedDocument;
use crate::syntax::markdown::is_within;
use crate::text_file::{is_part_of_word, run_around};

/// No path is longer than this.
const MAX_PATH: usize = 512;
/// After this many, a file's near misses are no longer looked for.
const MAX_NEAR_MISSES: usize = 100;
const SCRIPT_EXTENSIONS: [&str; 11] =
    ["py", "sh", "bash", "js", "mjs", "cjs", "ts", "rb", "pl", "ps1", "rs"];
/// Files of the user's project that are written in capitals, whatever a skill bundles.
const PROJECT_FILES: [&str; 8] =
    ["README", "AGENTS", "CLAUDE", "GEMINI", "CHANGELOG", "CONTRIBUTING", "SECURITY", "LICENSE"];

/// A relative path in prose or in code.
pub(crate) struct PlainPath<'a> {
    /// It starts after any variable.
    pub span: Range<usize>,
    pub written: &'a str,
    /// Whether a variable for the skill's folder stands before it.
    pub has_folder_variable: bool,
}

/// Where a wrong path is written, and what it was meant to be.
#[derive(Debug)]
pub(crate) struct NearMiss {
    pub span: Range<usize>,
    pub near: NearPath,
    /// Whether a shell would not take it for a file in the user's own folder.
    pub can_be_replaced: bool,
}

/// Each whole relative path in `text` from `start` on that has a `.` or a `/` inside, and that no
/// shell writes to.
pub(crate) fn plain_paths(text: &str, start: usize) -> Vec<PlainPath<'_>> {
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

/// The plain paths that nearly name a bundled file, and those that name none like it.
pub(crate) fn absent_paths(document: &ScannedDocument) -> (Vec<NearMiss>, Vec<OutwardPath>) {
    let mut near_misses = Vec::new();
    let mut outward = Vec::new();
    for path in plain_paths(document.text, document.start) {
        let is_bare_name = !path.written.contains('/') && !path.has_folder_variable;
        if is_bare_name && !document.index.may_resemble(path.written) {
            continue;
        }
        let folder = if path.has_folder_variable { "" } else { document.folder };
        let at = path.span.start;
        // A comment is a note to the skill's authors, about their own repository.
        if document.index.finds(folder, path.written)
            || document.is_in_link(at)
            || is_within(document.comments, at)
        {
            continue;
        }
        match near_miss(document, &path) {
            Some(miss) if near_misses.len() < MAX_NEAR_MISSES => near_misses.push(miss),
            Some(_) => break,
            None => outward.extend(as_own_file(document, &path)),
        }
    }
    (near_misses, outward)
}

/// Whether `path` is that of a page or a script. A log or a setting is made when the skill is used.
pub(crate) fn is_page_or_script(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    path::is_markdown(path) || SCRIPT_EXTENSIONS.contains(&extension)
}

fn near_miss(document: &ScannedDocument, path: &PlainPath) -> Option<NearMiss> {
    let index = document.index;
    let (folder, name) = path::split(path.written);
    let stem = name.split('.').next().unwrap_or_default();
    if !index.may_resemble(name) || PROJECT_FILES.contains(&stem) {
        return None;
    }
    let near = if folder.is_empty() {
        // `Node.js` is a product. Beside a reference, `DESIGN.md` is seldom its sibling.
        let is_other_thing = name.ends_with(".js") || index.has_name(name);
        if is_other_thing { None } else { index.near("", name) }
    } else {
        let start = if path.has_folder_variable { "" } else { document.folder };
        let in_place = index.near("", path.written).or_else(|| index.near(start, path.written));
        in_place.or_else(|| index.moved(path.written))
    }?;

    let is_in_block = is_within(document.blocks, path.span.start);
    let is_page = path::is_markdown(&near.path);
    // A program or a module often has a page of its own name.
    let is_program =
        is_page && !name.contains('.') && (is_in_block || !folder.contains("references/"));
    // A README's commands are run in the reader's project, on copies of the files.
    let is_copy = is_in_block && document.name == "README.md" && !near.is_certain;
    if near.path == SKILL_MD || is_program || is_copy {
        return None;
    }
    let is_argument = is_in_block
        || (is_within(document.code, path.span.start)
            && !document.text[..path.span.start].ends_with('`'));
    // `./App.tsx` may be the user's own, and a page with both `DESIGN.md` and `design.md` may mean two files.
    let is_only_meaning =
        (is_page || near.path.contains("scripts/")) && !document.text.contains(&near.path);
    let is_certain = near.is_certain && (path.has_folder_variable || is_only_meaning);
    Some(NearMiss {
        span: path.span.clone(),
        can_be_replaced: path.has_folder_variable || (!is_argument && (is_page || is_certain)),
        near: NearPath { is_certain, ..near },
    })
}

/// `path`, if it is where a skill keeps its files.
fn as_own_file(document: &ScannedDocument, path: &PlainPath) -> Option<OutwardPath> {
    let in_skill = path::resolve("", path.written)?;
    let (folder, name) = path::split(&in_skill);
    let (stem, extension) = name.rsplit_once('.')?;
    let top = folder.split('/').next().unwrap_or_default();
    let is_file = stem.len() > 1 && extension.starts_with(char::is_alphabetic);
    let is_in_place = path.has_folder_variable || is_usual_folder(top) || top == "templates";
    if !is_file || !is_in_place || is_placeholder(&in_skill) || has_samples(document.folder) {
        return None;
    }

    let has_its_kind = !folder.is_empty() && document.index.has_kind(folder, extension);
    // Other pages and code blocks are mostly about the user's project, whose folders have the same names.
    let is_instruction = document.name == SKILL_MD && !is_within(document.blocks, path.span.start);
    let is_certain = if path.has_folder_variable {
        is_page_or_script(name)
    } else {
        // Few projects have pages in `references/`, so that folder need not be there.
        let is_reference = top == "references" && path::is_markdown(name);
        is_instruction && (is_reference || (has_its_kind && is_page_or_script(name)))
    };
    if !is_certain && !has_its_kind && top != "references" {
        return None;
    }
    Some(OutwardPath {
        written: path.written.into(),
        span: path.span.clone(),
        is_replaceable: true,
        form: if is_certain { PathForm::Own } else { PathForm::MaybeOwn },
        candidates: vec![in_skill],
    })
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
    marks.sort();

    let mut words = Vec::new();
    let mut last_word_end = start;
    for mark in marks {
        if mark < last_word_end || !text[mark + 1..].starts_with(is_path_character) {
            continue;
        }
        let word = run_around(text, last_word_end, mark, is_path_character);
        last_word_end = word.end;
        let without_full_stop = text[mark..word.end].trim_end_matches('.');
        words.push(word.start..mark + without_full_stop.len());
    }
    words
}

fn is_path_character(c: char) -> bool {
    is_part_of_word(c) || matches!(c, '.' | '/')
}
