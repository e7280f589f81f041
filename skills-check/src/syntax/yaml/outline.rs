//! Reads YAML by its indentation alone, as its author did. This works where the parser gives up.

use std::ops::Range;

use skills_core::spec::Key;

use crate::text_file::lines;

/// A value written after a `key:` or a `-`, with the lines that continue it.
#[derive(Debug)]
pub(crate) struct Leaf<'a> {
    /// Without quotes. Empty for a list item.
    pub key: &'a str,
    pub is_top_level: bool,
    /// The column of the key or the dash.
    pub indent: usize,
    /// What stands between the key and the value.
    pub separator: Range<usize>,
    pub value: Range<usize>,
}

impl Leaf<'_> {
    pub fn is_prose(&self) -> bool {
        self.is_top_level && Key::find(self.key).is_some_and(|key| key.is_prose)
    }
}

pub(crate) fn leaves(source: &str) -> Vec<Leaf<'_>> {
    let mut leaves = Vec::new();
    let mut lines = lines(source).peekable();
    let first =
        source.lines().find(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
    let margin = first.map_or(0, |line| line.len() - line.trim_start_matches(' ').len());
    let open_leaf = |start, line| open_leaf(start, line, margin);
    while let Some((start, line)) = lines.next() {
        let Some(mut leaf) = open_leaf(start, line) else { continue };
        let rest = &source[leaf.value.clone()];
        if (rest.is_empty() || rest.starts_with('#') || is_anchor(rest)) && !leaf.is_prose() {
            continue;
        }
        let mut after_blank = false;
        while let Some(&(start, line)) = lines.peek() {
            let text = line.trim_start_matches([' ', '\t']);
            let indent = line.len() - text.len();
            let stray = leaf.is_prose()
                && !after_blank
                && !text.starts_with('#')
                && open_leaf(start, line)
                    .is_none_or(|next| next.key.is_empty() || next.key.contains(' '));
            after_blank = text.trim().is_empty();
            if !after_blank && indent <= leaf.indent && !stray {
                break;
            }
            if !after_blank && text != "#" && !text.starts_with("# ") {
                if leaf.value.is_empty() {
                    leaf.value.start = start + indent;
                }
                leaf.value.end = start + line.trim_end_matches([' ', '\t']).len();
            }
            lines.next();
        }
        if !leaf.value.is_empty() {
            leaves.push(leaf);
        }
    }
    leaves
}

/// Whether a word before a colon is more likely a key than the start of a sentence.
pub(super) fn is_key_like(word: &str) -> bool {
    word.len() > 1 && word.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '-' | '_'))
}

fn is_anchor(text: &str) -> bool {
    text.starts_with('&') && !text.contains(' ')
}

/// The leaf that starts on this line, with only this line's part of its value.
fn open_leaf(start: usize, line: &str, margin: usize) -> Option<Leaf<'_>> {
    let mut rest = line.trim_start_matches([' ', '\t']);
    let mut dash = None;
    while let Some(item) = rest.strip_prefix("- ") {
        dash = Some(line.len() - rest.len());
        rest = item.trim_start_matches(' ');
    }
    let column = line.len() - rest.len();
    let (key, indent, value) = match split_key(rest, column == margin) {
        Some((key, value)) => (key, column, value),
        None => ("", dash?, rest),
    };
    let value_start = start + line.len() - value.len();
    Some(Leaf {
        key: key.trim_matches(['"', '\'']),
        is_top_level: indent == margin,
        indent,
        separator: start + column + key.len()..value_start,
        value: value_start..value_start + value.trim_end_matches([' ', '\t']).len(),
    })
}

fn split_key(line: &str, top_level: bool) -> Option<(&str, &str)> {
    // `key = value`, as in TOML. Taking it for more of the value above would lose the setting.
    if let Some((key, value)) =
        line.split_once('=').filter(|(key, _)| top_level && Key::find(key.trim_end()).is_some())
    {
        return Some((key.trim_end(), value.trim_start()));
    }
    let (key, rest) = line.split_at(line.find([':', '：'])?);
    let key = key.trim_end();
    let value = rest.trim_start_matches([':', '：']);
    let spaced = rest == ":" || rest.starts_with(": ") || rest.starts_with(":\t");
    let bare = key.trim_matches(['"', '\'']);
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/' | '$' | ' ');
    let is_key = match spaced {
        true => !bare.is_empty() && bare.chars().all(is_word),
        // Without the space, it must look like a key and not like a sentence or a URL.
        false => top_level && is_key_like(key) && !value.starts_with("//"),
    };
    is_key.then(|| (key, value.trim_start()))
}
