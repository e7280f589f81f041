//! The Markdown below the frontmatter.

use crate::diagnostic::{Source, count_lines};
use crate::report::Report;
use crate::tokens;

const MAX_LINES: usize = 500;
const MAX_TOKENS: usize = 5000;

/// What opens each piece of filler that `cargo skills new` writes.
pub const FILLER_MARK: &str = "TODO(skill):";

rule! {
    /// The body has over 500 lines, or over 5,000 estimated tokens.
    ///
    /// The model pays for all of it on every load. Move what is only sometimes needed into files
    /// under `references/`, and link to them.
    BODY_TOO_LONG = "body-too-long", Warn
}

rule! {
    /// Filler from `cargo skills new`, marked `TODO(skill):`, is still there.
    ///
    /// The model would take it for instructions. Replace it with your own text.
    PLACEHOLDER_TEXT = "placeholder-text", Warn
}

pub(crate) fn check_body(source: Source, body_start: usize, report: &mut Report) {
    let body = &source.text[body_start..];
    if report.wants(&BODY_TOO_LONG) {
        let lines = count_lines(body) + usize::from(!body.ends_with('\n'));
        let excess = if lines > MAX_LINES {
            Some(format!("the body has {lines} lines, more than {MAX_LINES}"))
        } else if body.len() <= MAX_TOKENS * tokens::MIN_BYTES_PER_TOKEN {
            None
        } else {
            let tokens = tokens::estimate(body);
            (tokens > MAX_TOKENS)
                .then(|| format!("the body has about {tokens} tokens, more than {MAX_TOKENS}"))
        };
        if let Some(message) = excess {
            let first_line = source.text.len() - body.trim_start().len()..source.text.len();
            let finding = source.finding(&BODY_TOO_LONG, first_line, message);
            report
                .push(finding.help("move detail into files under `references/`, and link to them"));
        }
    }
    // Searching for one character is precompiled, and far quicker here than searching for a word.
    let before_paren = "TODO".len();
    let mut starts =
        source.text.match_indices('(').filter_map(|(at, _)| at.checked_sub(before_paren));
    if let Some(at) =
        starts.find(|&at| source.text.as_bytes()[at..].starts_with(FILLER_MARK.as_bytes()))
    {
        let finding = source.finding(
            &PLACEHOLDER_TEXT,
            at..at + FILLER_MARK.len(),
            "the scaffold's filler is still here",
        );
        report.push(finding.help(format!("replace each `{FILLER_MARK}` note with your own text")));
    }
}
