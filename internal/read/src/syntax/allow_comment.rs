//! The comment `<!-- skills: allow RULE -->`. It is read by lines, so it also works in a frontmatter.

use skills_core::declared::split_names;

use crate::text_file::TextFile;

/// A longer line is not searched, since that takes time for each finding on it.
const MAX_LINE: usize = 10_000;
const MAX_LINES_ABOVE: usize = 10;

/// The rules that are allowed on the line of `file` which has `offset`.
pub fn allowed_at(file: &TextFile, offset: usize) -> Vec<&str> {
    let mut rules = Vec::new();
    let (_, mut line) = file.line_at(offset);
    for lines_above in 0..MAX_LINES_ABOVE {
        let text = &file.text[line.clone()];
        if text.len() > MAX_LINE || (lines_above > 0 && !has_only_comments(text)) {
            break;
        }
        for (start, _) in text.match_indices("<!--") {
            if !text[..start].ends_with('`') {
                rules.extend(allowed_in(&text[start..]).unwrap_or_default());
            }
        }
        let Some(end_of_previous) = line.start.checked_sub(1) else { break };
        (_, line) = file.line_at(end_of_previous);
    }
    rules
}

/// The rules that `comment` names, if it is one that allows some. A reason may follow them after `--`.
pub fn allowed_in(comment: &str) -> Option<Vec<&str>> {
    let text = comment.strip_prefix("<!--")?.split("--").next()?;
    let mut words = split_names(text.trim_start().strip_prefix("skills:")?);
    (words.next()? == "allow").then(|| words.collect())
}

/// They may be in a quotation, an item of a list, or a comment of the frontmatter.
fn has_only_comments(line: &str) -> bool {
    let Some(comments) =
        line.trim_start_matches([' ', '\t', '>', '#', '-', '*']).strip_prefix("<!--")
    else {
        return false;
    };
    comments.split("<!--").all(|comment| comment.trim_end().ends_with("-->"))
}
