//! Finds the paths in prose and in code.

use std::ops::Range;

use skills_core::path::FOLDER_VARIABLES;

use crate::text_file::{is_part_of_word, run_around};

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
