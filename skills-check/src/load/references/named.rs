//! Every word of a text that could be a path in its skill, hidden ones included.

use std::borrow::Cow;
use std::ops::Range;

use skills_core::path::FOLDER_VARIABLES;

use super::link::decode;

/// Each relative path in `text` from `start` on that has a `.` or a `/`, with where it is.
pub(crate) fn named_paths(text: &str, start: usize) -> Vec<(Range<usize>, Cow<'_, str>)> {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/' | '%' | '+');
    // Prose in some scripts goes on without a space.
    let is_prose = |c: char| c > '\u{2e7f}';
    let mut found = Vec::new();
    let mut at = start;
    for piece in text[start..].split_inclusive(|c| !is_part(c) || is_prose(c)) {
        let word = piece.trim_end_matches(|c| !is_part(c) || is_prose(c)).trim_end_matches('.');
        let mut span = at..at + word.len();
        at += piece.len();
        let after_slash = span.start + word.find('/').map_or(0, |slash| slash + 1);
        if after_slash > span.start
            && FOLDER_VARIABLES.iter().any(|own| text[..after_slash].ends_with(own))
        {
            span.start = after_slash;
        } else if word.starts_with('/')
            || text[..span.start].ends_with(['$', '*']) && !text[..span.start].ends_with("**")
        {
            continue;
        }
        if word.contains(['.', '/']) && !span.is_empty() {
            found.push((span.clone(), decode(&text[span])));
        }
    }
    found
}
