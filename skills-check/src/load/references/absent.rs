//! Tells whether a word in prose or in a command is a whole path that names nothing in the skill.

use std::ops::Range;

use skills_core::text::head;

use super::prose::{after_folder_variable, is_said_to_be_made, is_written_to};
use super::scanned::ScannedDocument;

/// No path is longer than this, and neither is a search for one's end.
pub(super) const MAX_PATH: usize = 512;
/// Files of the user's project that are written in capitals, whatever a skill bundles.
const PROJECT_FILES: [&str; 8] =
    ["README", "AGENTS", "CLAUDE", "GEMINI", "CHANGELOG", "CONTRIBUTING", "SECURITY", "LICENSE"];

/// A path outside a link that names nothing in the skill.
pub(super) struct AbsentPath<'a> {
    pub span: Range<usize>,
    pub written: &'a str,
    /// All the text on each side of it.
    pub before: &'a str,
    pub after: &'a str,
    /// Whether a variable for the skill's folder stands before it.
    pub has_folder_variable: bool,
    /// Whether the text says here that the file is written.
    pub is_made: bool,
}

impl<'a> AbsentPath<'a> {
    /// The path at `word`, if that is one.
    pub fn at(document: &ScannedDocument<'a>, word: Range<usize>) -> Option<Self> {
        let text = document.text;
        let after_variable = after_folder_variable(text, word.clone());
        let has_folder_variable = after_variable.is_some();
        let span = after_variable.unwrap_or(word.start)..word.end;
        let written = &text[span.clone()];
        let folder = if has_folder_variable { "" } else { document.folder };
        if written.starts_with('/') || document.index.finds(folder, written) {
            return None;
        }

        let before = &text[..span.start];
        let after = &text[span.end..];
        let just_before = nearest_part(before);
        if is_fragment(just_before, after)
            || is_in_link(just_before, after)
            || is_project_file(written)
        {
            return None;
        }

        let before_variable = if has_folder_variable {
            just_before.trim_end_matches(|c: char| !c.is_whitespace())
        } else {
            just_before
        };
        let is_made = is_written_to(before_variable) || is_said_to_be_made(after);
        Some(Self { span, written, before, after, has_folder_variable, is_made })
    }
}

/// As much of the text `before` a path as is worth searching.
pub(super) fn nearest_part(before: &str) -> &str {
    let too_far = head(before, before.len().saturating_sub(MAX_PATH));
    &before[too_far.len()..]
}

/// Whether the word between these is a part of something longer.
fn is_fragment(before: &str, after: &str) -> bool {
    let is_in_url = since_space(before).contains("://");
    let follows_accent = before.ends_with(|c| matches!(c, '\u{c0}'..='\u{52f}'));
    let touches_variable =
        before.ends_with(['\\', '$', '}', '%']) || after.starts_with(['{', '$', '(']);
    // A star on both sides is emphasis.
    let is_in_glob = before.ends_with('*') != after.starts_with('*');
    let has_open_extension =
        after.strip_prefix('.').is_some_and(|rest| rest.starts_with(['*', '{', '<']));
    is_in_url || follows_accent || touches_variable || is_in_glob || has_open_extension
}

/// A link's target is checked as a link, and its label may be spelled freely.
fn is_in_link(before: &str, after: &str) -> bool {
    let ends_label = after.trim_start_matches(['`', '*']).starts_with("](");
    let is_inside_target = since_space(before)
        .rsplit_once("](")
        .is_some_and(|(_, target)| !target.contains([')', ']']));
    let lead = before.trim_end_matches([' ', '\t', '\n', '<']);
    let starts_target = ["](", "]:", "[["].iter().any(|opener| lead.ends_with(opener));
    ends_label || is_inside_target || starts_target
}

fn is_project_file(written: &str) -> bool {
    written.split_once('.').is_some_and(|(stem, _)| PROJECT_FILES.contains(&stem))
}

/// What follows the last white space in `text`.
fn since_space(text: &str) -> &str {
    text.rsplit(char::is_whitespace).next().unwrap_or_default()
}
