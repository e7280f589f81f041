//! Keeps a skill that is for users only from Codex's model. Codex ignores the frontmatter's flag,
//! and goes by `agents/openai.yaml` alone.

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

/// The runtime has no YAML parser, so it edits only a file that has its keys on lines of their own.
/// Any other is replaced.
fn with_policy(own: &str) -> String {
    let own = own.trim_start_matches('\u{feff}');
    let is_flow = own.lines().any(|line| line.starts_with(['{', '[']));
    let mut lines: Vec<_> =
        own.lines().filter(|line| !is_flow && *line != "...").map(String::from).collect();
    let start = lines.iter().position(|line| line.starts_with("policy:")).unwrap_or(lines.len());
    let is_inside = |line: &&String| line.is_empty() || line.starts_with([' ', '#', '}']);
    let end =
        (start + 1 + lines.iter().skip(start + 1).take_while(is_inside).count()).min(lines.len());

    let mut block: Vec<_> = lines.drain(start..end).collect();
    if block.first().is_none_or(|first| plain(first) != "policy:") {
        block = vec!["policy:".into()];
    }
    let setting = format!("{KEY}: false");
    if !block.iter().any(|line| plain(line) == setting) {
        let first_key = block[1..].iter().find(|line| !plain(line).is_empty());
        let indent = first_key.map_or(2, |line| line.len() - line.trim_start().len());
        block.retain(|line| !line.contains(KEY));
        block.insert(1.min(block.len()), format!("{:indent$}{setting}", ""));
    }
    lines.splice(start..start, block);
    lines.join("\n") + "\n"
}

/// A line without its indent and comment.
fn plain(line: &str) -> &str {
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
            (
                "policy: # ours\n    products: [a]\n",
                "policy: # ours\n    allow_implicit_invocation: false\n    products: [a]\n".into(),
            ),
        ] {
            assert_eq!(super::with_policy(own), expected);
        }
    }
}
