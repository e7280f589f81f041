//! Small jobs on text.

use std::borrow::Cow;

/// The longest start of `text` that has at most `bytes` bytes and cuts no character.
pub fn head(text: &str, bytes: usize) -> &str {
    // `floor_char_boundary` needs Rust 1.91.
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// The same for the longest end of `text`.
pub fn tail(text: &str, bytes: usize) -> &str {
    (text.len().saturating_sub(bytes)..).find_map(|start| text.get(start..)).unwrap_or_default()
}

/// Cuts `text` after `max` characters, and marks the cut.
pub fn shorten(text: &str, max: usize) -> Cow<'_, str> {
    match text.char_indices().nth(max) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// A value from a skill, in backticks and cut to a readable length, for a message.
pub fn quoted(value: &str) -> String {
    format!("`{}`", shorten(value, 100))
}
