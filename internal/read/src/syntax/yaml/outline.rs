//! Reads YAML by its indentation alone, as its author did. This works where the parser gives up.

use std::iter::Peekable;
use std::ops::Range;

use skills_core::spec::Key;
use skills_core::text::lines;

/// Chinese and Japanese keyboards type the second.
const COLONS: [char; 2] = [':', '：'];

/// A value written after a `key:` or a `-`, with the lines that continue it.
#[derive(Debug)]
pub struct Leaf<'a> {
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
    /// Whether its key takes sentences, as `description` does.
    pub fn is_prose(&self) -> bool {
        self.is_top_level && Key::find(self.key).is_some_and(|key| key.is_prose)
    }
}

/// Every value in `source`, in order, apart from the maps and lists that hold them.
pub fn leaves(source: &str) -> Vec<Leaf<'_>> {
    let margin = margin(source);
    let mut leaves = Vec::new();
    let mut lines = lines(source).peekable();
    while let Some((start, line)) = lines.next() {
        let Some(mut leaf) = open_leaf(start, line, margin) else { continue };
        if opens_map_or_list(&source[leaf.value.clone()]) && !leaf.is_prose() {
            continue;
        }
        take_later_lines(&mut leaf, &mut lines, margin);
        if !leaf.value.is_empty() {
            leaves.push(leaf);
        }
    }
    leaves
}

/// The column of the top-level keys.
fn margin(source: &str) -> usize {
    let has_content = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with('#');
    let first_line = source.lines().find(has_content).unwrap_or_default();
    first_line.len() - first_line.trim_start_matches(' ').len()
}

/// Whether what follows a key on its line leaves the value to the lines below.
fn opens_map_or_list(rest: &str) -> bool {
    let is_anchor = rest.starts_with('&') && !rest.contains(' ');
    rest.is_empty() || rest.starts_with('#') || is_anchor
}

/// Takes the `lines` that continue `leaf`, and extends its value over them.
fn take_later_lines<'a>(
    leaf: &mut Leaf,
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
    margin: usize,
) {
    let mut after_blank = false;
    while let Some(&(start, line)) = lines.peek() {
        let (indent, text) = split_indent(line);
        let is_blank = text.trim().is_empty();
        // People wrap a description without indenting its later lines.
        let is_wrapped_prose = leaf.is_prose() && !after_blank && reads_as_prose(line, margin);
        let continues = is_blank || indent.len() > leaf.indent || is_wrapped_prose;
        if !continues {
            return;
        }
        let is_comment = text == "#" || text.starts_with("# ");
        if !is_blank && !is_comment {
            if leaf.value.is_empty() {
                leaf.value.start = start + indent.len();
            }
            leaf.value.end = start + line.trim_end_matches([' ', '\t']).len();
        }
        after_blank = is_blank;
        lines.next();
    }
}

/// Whether `line` is neither a comment nor a key of one word.
fn reads_as_prose(line: &str, margin: usize) -> bool {
    let (_, text) = split_indent(line);
    if text.starts_with('#') {
        return false;
    }
    match open_leaf(0, line, margin) {
        Some(leaf) => leaf.key.is_empty() || leaf.key.contains(' '),
        None => true,
    }
}

/// The leaf that opens on `line`, which is at `start`, with only this line's part of its value.
fn open_leaf(start: usize, line: &str, margin: usize) -> Option<Leaf<'_>> {
    let column_of = |rest: &str| line.len() - rest.len();
    let (_, mut rest) = split_indent(line);
    let mut last_dash = None;
    while let Some(item) = rest.strip_prefix("- ") {
        last_dash = Some(column_of(rest));
        rest = item.trim_start_matches(' ');
    }
    let column = column_of(rest);
    let entry = if column == margin { top_level_entry(rest) } else { spaced_entry(rest) };
    let (KeyAndValue { key, value }, indent) = match (entry, last_dash) {
        (Some(entry), _) => (entry, column),
        // An item of a list, such as `- Read`, has no key.
        (None, Some(dash)) => (KeyAndValue { key: "", value: rest }, dash),
        (None, None) => return None,
    };

    let key_end = start + column + key.len();
    let value_start = start + column_of(value);
    Some(Leaf {
        key: key.trim_matches(['"', '\'']),
        is_top_level: indent == margin,
        indent,
        separator: key_end..value_start,
        value: value_start..value_start + value.trim_end_matches([' ', '\t']).len(),
    })
}

struct KeyAndValue<'a> {
    /// With any quotes.
    key: &'a str,
    /// The rest of the line.
    value: &'a str,
}

/// At the top level, the usual slips in the separator are understood too.
fn top_level_entry(line: &str) -> Option<KeyAndValue<'_>> {
    // `key = value`, as in TOML. Taking it for more of the value above would lose the setting.
    if let Some((key, value)) = line.split_once('=')
        && Key::find(key.trim_end()).is_some()
    {
        return Some(KeyAndValue { key: key.trim_end(), value: value.trim_start() });
    }
    let (key, from_colon) = line.split_at(line.find(COLONS)?);
    if starts_with_separator(from_colon) {
        return spaced_entry(line);
    }
    // Without the space, it must look like a key and not like a sentence or a URL.
    let key = key.trim_end();
    let value = from_colon.trim_start_matches(COLONS);
    if !is_key_like(key) || value.starts_with("//") {
        return None;
    }
    Some(KeyAndValue { key, value: value.trim_start() })
}

/// `key: value`, with the space that YAML requires.
fn spaced_entry(line: &str) -> Option<KeyAndValue<'_>> {
    let (key, from_colon) = line.split_at(line.find(COLONS)?);
    let key = key.trim_end();
    let name = key.trim_matches(['"', '\'']);
    let fits_key = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/' | '$' | ' ');
    if !starts_with_separator(from_colon) || name.is_empty() || !name.chars().all(fits_key) {
        return None;
    }
    Some(KeyAndValue { key, value: from_colon[1..].trim_start() })
}

fn starts_with_separator(text: &str) -> bool {
    text == ":" || text.starts_with(": ") || text.starts_with(":\t")
}

/// Whether a word before a colon is more likely a key than the start of a sentence.
pub(super) fn is_key_like(word: &str) -> bool {
    word.len() > 1 && word.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '-' | '_'))
}

/// The spaces and tabs that start `line`, and the rest.
pub(super) fn split_indent(line: &str) -> (&str, &str) {
    let text = line.trim_start_matches([' ', '\t']);
    line.split_at(line.len() - text.len())
}
