//! Writes text as a YAML scalar.

use skills_core::escape::{needs_yaml_escape, yaml_string};
use skills_core::value::{ValueKind, parse_flag};

use super::parser;

/// `text` as a one-line scalar that every YAML parser reads back as the same string.
pub fn scalar(text: &str) -> String {
    // YAML 1.1 parsers also take `no` for a boolean, and `1_000` or `2026-01-05` for numbers.
    let is_word = text.starts_with(char::is_alphabetic) && parse_flag(text).is_none();
    let has_odd_character = text.contains(needs_yaml_escape) || text.contains('\t');
    if is_word && !has_odd_character && reads_back_unquoted(text) {
        return text.into();
    }
    yaml_string(text)
}

fn reads_back_unquoted(text: &str) -> bool {
    let Ok(root) = parser::parse(&format!("key: {text}")) else { return false };
    let Some((_, value)) = root.entries().next() else { return false };
    value.kind == ValueKind::String && value.text == text
}

/// Puts quotes around a value as it was typed. Its line breaks stay, and fold as they did before.
pub fn requote(typed: &str) -> String {
    let single_quotes_save_escapes = typed.contains(['"', '\\'])
        && !typed.contains('\'')
        && !typed.contains(|c| c != '\n' && needs_yaml_escape(c));
    if single_quotes_save_escapes {
        return indent_continuations(&format!("'{typed}'"));
    }
    // Each line is escaped alone, so that the line breaks are not.
    let quoted_lines: Vec<_> = typed.split('\n').map(yaml_string).collect();
    let inner: Vec<_> = quoted_lines.iter().map(|line| &line[1..line.len() - 1]).collect();
    indent_continuations(&format!("\"{}\"", inner.join("\n")))
}

/// Strict parsers want the later lines of a value indented.
pub(super) fn indent_continuations(value: &str) -> String {
    let mut out = String::new();
    for line in value.split_inclusive('\n') {
        if !out.is_empty() && !line.starts_with([' ', '\n']) {
            out.push_str("  ");
        }
        out.push_str(line);
    }
    out
}
