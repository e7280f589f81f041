//! Keeps a skill that is for users only from Codex's model. Codex ignores the frontmatter's flag,
//! and goes by `agents/openai.yaml` alone.

use std::ops::Range;

use skills_write::{WantedFile, WantedFiles};

use crate::skill::resource::as_text;

const PATH: &str = "agents/openai.yaml";
const KEY: &str = "allow_implicit_invocation";

/// Writes the policy in `files`, and keeps what else the author's own file says.
pub(super) fn forbid_implicit_invocation(files: &mut WantedFiles) {
    let own = files.get(PATH).and_then(|file| as_text(&file.bytes)).unwrap_or_default();
    let text = with_policy(own);
    if text.lines().ne(own.lines()) {
        files.insert(PATH.into(), WantedFile::plain(text.into_bytes()));
    }
}

/// `own`, the author's file, with the policy in it.
fn with_policy(own: &str) -> String {
    let lines = editable_lines(own);
    let block = policy_block(&lines);
    let policy = corrected_policy(&lines[block.clone()]);
    [&lines[..block.start], &[&policy], &lines[block.end..]].concat().join("\n") + "\n"
}

/// The runtime has no YAML parser, so it edits only a file that has its keys on lines of their own.
/// Any other is replaced.
fn editable_lines(own: &str) -> Vec<&str> {
    let own = own.trim_start_matches('\u{feff}');
    if own.lines().any(|line| line.starts_with(['{', '['])) {
        return Vec::new();
    }
    // Nothing may be added after the mark that ends a document.
    own.lines().filter(|line| *line != "...").collect()
}

/// The `policy:` line and those under it. Without one, it is an empty range at the end.
fn policy_block(lines: &[&str]) -> Range<usize> {
    let Some(start) = lines.iter().position(|line| line.starts_with("policy:")) else {
        return lines.len()..lines.len();
    };
    let is_inside = |line: &str| line.is_empty() || line.starts_with([' ', '#', '}']);
    let inner_lines = lines[start + 1..].iter().take_while(|line| is_inside(line)).count();
    start..start + 1 + inner_lines
}

/// The text of the `policy:` block with our setting. A block that is written in braces is replaced.
fn corrected_policy(block: &[&str]) -> String {
    let setting = format!("{KEY}: false");
    if !has_a_line_for_each_key(block) {
        return format!("policy:\n  {setting}");
    }
    let inner = &block[1..];
    if inner.iter().any(|line| content(line) == setting) {
        return block.join("\n");
    }
    let first_key = inner.iter().find(|line| !content(line).is_empty());
    let indent = first_key.map_or(2, |line| line.len() - line.trim_start().len());
    let indented = format!("{:indent$}{setting}", "");
    let mut lines = vec![block[0], &indented];
    lines.extend(inner.iter().filter(|line| !content(line).contains(KEY)));
    lines.join("\n")
}

/// It is false if there is no block, or if braces open on its first line or below that.
fn has_a_line_for_each_key(block: &[&str]) -> bool {
    let [heading, inner @ ..] = block else { return false };
    let first_content = inner.iter().map(|line| content(line)).find(|content| !content.is_empty());
    let opens_braces_below = first_content.is_some_and(|content| content.starts_with('{'));
    content(heading) == "policy:" && !opens_braces_below
}

/// A line without its indent and comment.
fn content(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_policy_joins_what_the_author_wrote() {
        let policy = "policy:\n  allow_implicit_invocation: false\n";
        let interface = "interface:\n  display_name: A\n";
        for (own, expected) in [
            ("", policy.to_owned()),
            (interface.trim_end(), format!("{interface}{policy}")),
            ("{\"interface\": {}}", policy.into()),
            (
                &format!("policy: {{ allow_implicit_invocation: true }}\n{interface}"),
                format!("{policy}{interface}"),
            ),
            ("policy:\n  allow_implicit_invocation: 'false'\n", policy.into()),
            ("policy:\n  { allow_implicit_invocation: true }\n", policy.into()),
            ("policy:\n  { products: [a] }\n", policy.into()),
            (
                "policy:\n  products: [a] # see allow_implicit_invocation\n",
                format!("{policy}  products: [a] # see allow_implicit_invocation\n"),
            ),
            (
                "policy: # ours\n    products: [a]\n",
                "policy: # ours\n    allow_implicit_invocation: false\n    products: [a]\n".into(),
            ),
            (
                "policy: # see allow_implicit_invocation\n",
                "policy: # see allow_implicit_invocation\n  allow_implicit_invocation: false\n"
                    .into(),
            ),
        ] {
            assert_eq!(super::with_policy(own), expected);
        }
    }
}
