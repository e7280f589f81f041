//! The comment `<!-- skills: allow RULE -->`.

use skills_core::declared::split_names;

use crate::text_file::TextFile;

/// The rules that are allowed on the line of `file` which has `offset`.
pub(crate) fn allowed_at(file: &TextFile, offset: usize) -> Vec<&str> {
    let (_, line) = file.line_at(offset);
    let above = file.text[..line.start].lines().rev().take_while(|line| is_only_a_comment(line));
    let mut rules = Vec::new();
    for line in above.chain([&file.text[line.clone()]]) {
        for comment in line.split("<!--").skip(1) {
            rules.extend(allowed_in(comment).unwrap_or_default());
        }
    }
    rules
}

/// The rules that `comment` names, if it is one that allows some.
pub(crate) fn allowed_in(comment: &str) -> Option<Vec<&str>> {
    let text = comment.trim_start_matches("<!--").split("-->").next()?;
    let rules = text.trim_start().strip_prefix("skills:")?.trim_start().strip_prefix("allow")?;
    Some(split_names(rules).collect())
}

/// It may be in a quotation, or in a comment of the frontmatter.
fn is_only_a_comment(line: &str) -> bool {
    let Some(comment) = line.trim_start_matches([' ', '\t', '>', '#']).strip_prefix("<!--") else {
        return false;
    };
    comment.split_once("-->").is_some_and(|(_, after)| after.trim().is_empty())
}
