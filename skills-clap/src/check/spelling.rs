//! What a word may be, judged only by how it is spelled.

use super::placeholder::MASK;

/// `name` of `--name` or `--name=value`.
pub(super) fn long_flag(word: &str) -> Option<&str> {
    let name = word.strip_prefix("--")?.split('=').next()?;
    let is_name = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.ends_with(|c: char| c.is_ascii_lowercase() || c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    is_name.then_some(name)
}

/// Whether the shell or the reader has to fill in some of `text`.
pub(super) fn has_placeholder(text: &str) -> bool {
    text.contains([MASK, '$', '`', '*', '…', '<', '{']) || text.contains("...")
}

/// Usage lines write a placeholder in capitals, as in `tool get NAME`.
pub(super) fn is_in_capitals(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

pub(super) fn may_be_subcommand(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && has_only_name_characters(text)
        && !is_version(text)
        && !is_in_capitals(text)
}

pub(super) fn is_version(text: &str) -> bool {
    let number = text.strip_prefix('v').unwrap_or(text);
    number.starts_with(|c: char| c.is_ascii_digit()) && number.contains('.')
}

/// Whether each character of `text` could be in a subcommand, a flag or an enumerated value.
pub(super) fn has_only_name_characters(text: &str) -> bool {
    text.chars().all(|c| is_identifier_character(c) || matches!(c, ':' | '.'))
}

pub(super) fn is_identifier_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_')
}
