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
        let Some(end) = closer(&bytes, start) else { continue };
        let starts_word = start == 0 || matches!(bytes[start - 1], b' ' | b'\t' | b'\n');
        let inner = &bytes[start + 1..end];
        let is_padded = inner.starts_with(b" ") || inner.ends_with(b" ");
        let is_choice = inner.contains(&b'|');
        let is_placeholder = match bytes[start] {
            b'[' | b'(' if starts_word && inner.starts_with(b"-") => {
                unwrap_flags(&mut bytes, start..end + 1);
                continue;
            }
            // Not `<in >out` or `<(command)`.
            b'<' => !is_padded && !inner.starts_with(b"("),
            // `(a|b)`, and not a subshell.
            b'(' => starts_word && is_choice && !inner.contains(&b' '),
            // `{a|b}` and `{ a | b }`, and not `{ a; }`.
            b'{' => !is_padded || (is_choice && !inner.contains(&b';')),
            // `[FILE]`, and not `[ -f x ]` or `[[ -f x ]]`.
            _ => !is_padded && !inner.starts_with(b"["),
        };
        if is_placeholder {
            bytes[start..=end].fill(MASK as u8);
        }
    }
    let text = String::from_utf8(bytes).expect("whole characters are replaced with ASCII");
    text.split_inclusive('\n').map(joined_to_next).collect()
}

/// Where the bracket at `start` closes, if it does so soon, and with no quote or line break between.
fn closer(bytes: &[u8], start: usize) -> Option<usize> {
    let (open, close) = [(b'<', b'>'), (b'[', b']'), (b'{', b'}'), (b'(', b')')]
        .into_iter()
        .find(|(open, _)| *open == bytes[start])?;
    let mut depth = 0;
    // `[--title "TEXT"]` has whole strings.
    let ends: &[u8] = if bytes[start..].starts_with(b"[--") { b"\n" } else { b"\n\"'`" };
    let near = bytes[start..].iter().take(MAX_PLACEHOLDER).take_while(|byte| !ends.contains(byte));
    let mut depths = near.map(|&byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth
    });
    Some(start + depths.position(|depth| depth == 0)?)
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

/// Authors leave blanks and comments after the backslash, and still mean the line to go on.
fn joined_to_next(line: &str) -> String {
    let before_comment = line.split(" #").next().unwrap_or_default();
    // In `--note "see #3" \`, the `#` starts no comment.
    let is_in_quotes =
        ['"', '\''].iter().any(|quote| before_comment.matches(*quote).count() % 2 == 1);
    let code = if is_in_quotes { line.trim_end() } else { before_comment.trim_end() };
    match code.strip_suffix('\\').filter(|_| !code.trim_start().starts_with('#')) {
        Some(kept) => kept.to_owned() + &" ".repeat(line.len() - kept.len()),
        None => line.into(),
    }
}

/// Whether the placeholder that is `written` so may be any number of words, as `...`, `[OPTIONS]`
/// and `"$@"` are.
pub(super) fn stands_for_several(written: &str) -> bool {
    const PLURALS: [&str; 7] =
        ["options", "opts", "flags", "args", "arguments", "params", "parameters"];
    let is_quoted_text = written.starts_with(['"', '\'']) && !written.contains('$');
    let lower = written.to_lowercase();
    let mut names = lower.split(|c: char| !c.is_alphabetic());
    let is_expanded = !written.starts_with(['"', '\''])
        && (written.contains(['*', '`'])
            || written.contains("$(")
            || (written.contains('{') && written.contains(',')));
    is_expanded
        || !is_quoted_text
            && (["...", "…", "$@", "$*", "[@]"].iter().any(|sign| written.contains(sign))
                || names.any(|name| PLURALS.contains(&name)))
}
