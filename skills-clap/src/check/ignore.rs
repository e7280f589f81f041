//! The comment that marks a deliberate mistake, which the check then ignores.

use std::ops::Range;

use super::excerpt::line_start;

pub(super) const IGNORE_COMMENT: &str = "skills-clap: ignore";

/// Whether the comment is on the lines of `span`, or alone above them.
pub(super) fn is_ignored(text: &str, span: &Range<usize>) -> bool {
    let start = line_start(text, span.start);
    let end = text[span.end..].find('\n').map_or(text.len(), |length| span.end + length);
    text[start..end].contains(IGNORE_COMMENT) || is_below_ignore_comment(text, span.start)
}

/// Whether the last line above the offset `at` that is not blank starts with the comment.
pub(super) fn is_below_ignore_comment(text: &str, at: usize) -> bool {
    let above = text[..line_start(text, at)].trim_end_matches([' ', '\t', '\n', '>']);
    let last_line = &above[line_start(above, above.len())..];
    let line = last_line.trim_start_matches([' ', '\t', '>', '$']);
    let comment = line.strip_prefix("<!--").or_else(|| line.strip_prefix('#'));
    comment.is_some_and(|comment| comment.trim_start().starts_with(IGNORE_COMMENT))
}
