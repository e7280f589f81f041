//! Every word of a text that could be a path in its skill, hidden ones included.

use std::borrow::Cow;
use std::ops::Range;

use super::link::decode;
use super::prose::after_folder_variable;

/// Each relative path in `text` from `start` on that has a `.` or a `/`, with where it is.
pub(crate) fn named_paths(text: &str, start: usize) -> Vec<(Range<usize>, Cow<'_, str>)> {
    let mut found = Vec::new();
    let mut at = start;
    for piece in text[start..].split_inclusive(ends_word) {
        let word = piece.trim_end_matches(ends_word).trim_end_matches('.');
        let mut span = at..at + word.len();
        at += piece.len();
        if !word.contains(['.', '/']) {
            continue;
        }
        if let Some(start) = after_folder_variable(text, span.clone()) {
            span.start = start;
        } else if word.starts_with('/') || ends_in_variable_or_glob(&text[..span.start]) {
            continue;
        }
        if !span.is_empty() {
            found.push((span.clone(), decode(&text[span])));
        }
    }
    found
}

fn ends_word(c: char) -> bool {
    let is_part = c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/' | '%' | '+');
    // Prose in some scripts goes on without a space.
    let is_prose = c > '\u{2e7f}';
    !is_part || is_prose
}

/// Two stars are bold text.
fn ends_in_variable_or_glob(before: &str) -> bool {
    before.ends_with(['$', '*']) && !before.ends_with("**")
}
