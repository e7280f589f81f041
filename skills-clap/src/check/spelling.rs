//! What a word may be, judged only by how it is spelled: a placeholder, a flag or a subcommand.
//!
//! Placeholders are hidden from the shell parser, which would take `<ID>` for two redirections.

use std::ops::Range;

/// Takes the place of each byte of a placeholder. To a shell it is part of a word.
pub(super) const MASK: char = '\u{1}';
const MAX_PLACEHOLDER: usize = 300;

/// `script` with `<ID>`, `[FILE]`, `{a|b}` and `(a|b)` masked, with `[--flag]` out of its brackets,
/// and with continued lines joined. Every offset stays the same.
pub(super) fn masked(script: &str) -> String {
    let mut bytes = script.as_bytes().to_vec();
    for start in 0..bytes.len() {
        let Some(end) = closing_bracket(&bytes, start) else { continue };
        let group = start..end + 1;
        let starts_word = start == 0 || matches!(bytes[start - 1], b' ' | b'\t' | b'\n');
        let opening = bytes[start];
        let inside = &bytes[start + 1..end];
        // As in `[--all]` and `(--a | --b)`.
        if matches!(opening, b'[' | b'(') && starts_word && inside.starts_with(b"-") {
            unwrap_flags(&mut bytes, group);
        } else if is_placeholder(opening, inside, starts_word) {
            bytes[group].fill(MASK as u8);
        }
    }
    let text = String::from_utf8(bytes).expect("whole characters are replaced with ASCII");
    text.split_inclusive('\n').map(joined_to_next).collect()
}

/// Whether a pair of brackets is a placeholder, and not the shell's own syntax.
fn is_placeholder(opening: u8, inside: &[u8], starts_word: bool) -> bool {
    let is_padded = inside.starts_with(b" ") || inside.ends_with(b" ");
    let is_choice = inside.contains(&b'|');
    match opening {
        // `<ID>`, and not `<in >out` or `<(command)`.
        b'<' => !is_padded && !inside.starts_with(b"("),
        // `(a|b)`, and not a subshell.
        b'(' => starts_word && is_choice && !inside.contains(&b' '),
        // `{a|b}` and `{ a | b }`, and not `{ a; }`.
        b'{' => !is_padded || (is_choice && !inside.contains(&b';')),
        // `[FILE]`, and not `[ -f x ]` or `[[ -f x ]]`.
        _ => !is_padded && !inside.starts_with(b"["),
    }
}

/// Where the bracket at `start` closes, if it does so soon, and with no quote or line break between.
fn closing_bracket(bytes: &[u8], start: usize) -> Option<usize> {
    let opening = bytes[start];
    let closing = match opening {
        b'<' => b'>',
        b'[' => b']',
        b'{' => b'}',
        b'(' => b')',
        _ => return None,
    };
    // `[--title "TEXT"]` has whole strings.
    let allows_quotes = bytes[start..].starts_with(b"[--");
    let mut depth = 0;
    for (offset, &byte) in bytes[start..].iter().enumerate().take(MAX_PLACEHOLDER) {
        let is_quote = matches!(byte, b'"' | b'\'' | b'`');
        if byte == b'\n' || (is_quote && !allows_quotes) {
            return None;
        }
        if byte == opening {
            depth += 1;
        } else if byte == closing {
            depth -= 1;
        }
        if depth == 0 {
            return Some(start + offset);
        }
    }
    None
}

/// Turns `[--a | --b x|y]` into two flags, the second with a placeholder.
fn unwrap_flags(bytes: &mut [u8], group: Range<usize>) {
    for at in group.clone() {
        if bytes[at] == b'|' {
            let starts_flag = bytes[at + 1..].trim_ascii_start().starts_with(b"-");
            bytes[at] = if starts_flag { b' ' } else { MASK as u8 };
        }
    }
    bytes[group.start] = b' ';
    bytes[group.end - 1] = b' ';
}

/// `line`, with spaces from its closing backslash on, if it has one.
///
/// Authors leave blanks and comments after the backslash, and still mean the line to go on.
fn joined_to_next(line: &str) -> String {
    let before_comment = line.split(" #").next().unwrap_or_default();
    // In `--note "see #3" \`, the `#` starts no comment.
    let is_in_quotes =
        ['"', '\''].iter().any(|quote| before_comment.matches(*quote).count() % 2 == 1);
    let code = if is_in_quotes { line.trim_end() } else { before_comment.trim_end() };
    let is_comment = code.trim_start().starts_with('#');
    match code.strip_suffix('\\') {
        Some(kept) if !is_comment => kept.to_owned() + &" ".repeat(line.len() - kept.len()),
        _ => line.into(),
    }
}

/// Whether the placeholder that is `written` so may be any number of words, as `...`, `[OPTIONS]`
/// and `"$@"` are.
pub(super) fn stands_for_several(written: &str) -> bool {
    if written.starts_with(['"', '\'']) {
        // In quotes, only a variable can be more than one word.
        return written.contains('$') && has_plural_mark(written);
    }
    let is_expanded_by_shell = written.contains(['*', '`'])
        || written.contains("$(")
        || (written.contains('{') && written.contains(','));
    is_expanded_by_shell || has_plural_mark(written)
}

fn has_plural_mark(written: &str) -> bool {
    const SIGNS: [&str; 5] = ["...", "…", "$@", "$*", "[@]"];
    const NAMES: [&str; 7] =
        ["options", "opts", "flags", "args", "arguments", "params", "parameters"];
    let lower = written.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphabetic());
    SIGNS.iter().any(|sign| written.contains(sign)) || words.any(|word| NAMES.contains(&word))
}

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
