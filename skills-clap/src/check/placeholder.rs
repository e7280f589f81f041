//! Hides the placeholders of a usage line from the shell parser, which would see redirections and pipes.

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
        let brackets =
            Brackets { opening: bytes[start], inside: &bytes[start + 1..end], starts_word };
        if brackets.contain_flags() {
            unwrap_flags(&mut bytes, group);
        } else if brackets.are_placeholder() {
            bytes[group].fill(MASK as u8);
        }
    }
    let text = String::from_utf8(bytes).expect("whole characters are replaced with ASCII");
    text.split_inclusive('\n').map(joined_to_next).collect()
}

/// A pair of brackets of any kind.
struct Brackets<'a> {
    opening: u8,
    inside: &'a [u8],
    starts_word: bool,
}

impl Brackets<'_> {
    /// As in `[--all]` and `(--a | --b)`.
    fn contain_flags(&self) -> bool {
        matches!(self.opening, b'[' | b'(') && self.starts_word && self.inside.starts_with(b"-")
    }

    fn are_placeholder(&self) -> bool {
        let inside = self.inside;
        let is_padded = inside.starts_with(b" ") || inside.ends_with(b" ");
        let is_choice = inside.contains(&b'|');
        match self.opening {
            // `<ID>`, and not `<in >out` or `<(command)`.
            b'<' => !is_padded && !inside.starts_with(b"("),
            // `(a|b)`, and not a subshell.
            b'(' => self.starts_word && is_choice && !inside.contains(&b' '),
            // `{a|b}` and `{ a | b }`, and not `{ a; }`.
            b'{' => !is_padded || (is_choice && !inside.contains(&b';')),
            // `[FILE]`, and not `[ -f x ]` or `[[ -f x ]]`.
            _ => !is_padded && !inside.starts_with(b"["),
        }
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
