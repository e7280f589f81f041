//! The comment that marks a deliberate mistake, which the check then ignores.

use std::ops::Range;

pub(super) const IGNORE_COMMENT: &str = "skills-clap: ignore";

/// Where the lines that the comments of a text apply to are, in order.
#[derive(Default)]
pub(super) struct IgnoredLines {
    with_comment: Vec<Range<usize>>,
    below_comment: Vec<Range<usize>>,
}

impl IgnoredLines {
    pub fn find(text: &str) -> Self {
        let mut found = Self::default();
        let mut is_below_comment = false;
        let mut span = 0..0;
        for line in text.split_inclusive('\n') {
            span = span.end..span.end + line.len();
            if line.contains(IGNORE_COMMENT) {
                found.with_comment.push(span.clone());
            }
            if is_below_comment {
                found.below_comment.push(span.clone());
            }
            if !line.trim_matches([' ', '\t', '\n', '>']).is_empty() {
                is_below_comment = starts_with_comment(line);
            }
        }
        found
    }

    /// Whether the comment is on the lines of `span`, or alone above them.
    pub fn covers(&self, span: &Range<usize>) -> bool {
        overlaps(&self.with_comment, span) || self.is_below_comment(span.start)
    }

    /// Whether the last line above the offset `at` that is not blank starts with the comment.
    pub fn is_below_comment(&self, at: usize) -> bool {
        overlaps(&self.below_comment, &(at..at + 1))
    }
}

fn overlaps(lines: &[Range<usize>], span: &Range<usize>) -> bool {
    let index = lines.partition_point(|line| line.end <= span.start);
    lines.get(index).is_some_and(|line| line.start < span.end)
}

fn starts_with_comment(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '>', '$']);
    let comment = line.strip_prefix("<!--").or_else(|| line.strip_prefix('#'));
    comment.is_some_and(|comment| comment.trim_start().starts_with(IGNORE_COMMENT))
}
