//! The escapes of a double-quoted scalar that JSON has, and that the parser refuses.

const UNIT_BYTES: usize = r"\ud83c".len();
const PAIR_BYTES: usize = 2 * UNIT_BYTES;

/// `source` with each surrogate pair, from `at` to the closing quote, written as one escape. The
/// room that this saves is filled with spaces after the quote, so that nothing else moves.
///
/// It is `None` if the escape that `at` is in starts no pair, or the quote is never closed.
pub(super) fn join_surrogates(source: &str, at: usize) -> Option<String> {
    let backslash = source.get(..at)?.rfind('\\')?;
    let (before, mut rest) = source.split_at(backslash);
    let starts_pair = surrogate_pair(rest).is_some();
    if !starts_pair {
        return None;
    }
    let mut joined = before.to_owned();
    while !rest.starts_with('"') {
        if let Some(c) = surrogate_pair(rest) {
            joined += &format!("\\U{:08X}", u32::from(c));
            rest = &rest[PAIR_BYTES..];
        } else {
            // A backslash takes the next character with it, since that may be a quote.
            let characters = if rest.starts_with('\\') { 2 } else { 1 };
            let (end, _) = rest.char_indices().nth(characters)?;
            joined.push_str(&rest[..end]);
            rest = &rest[end..];
        }
    }
    let padding = " ".repeat(source.len() - joined.len() - rest.len());
    let after_quote = &rest[1..];
    Some(format!("{joined}\"{padding}{after_quote}"))
}

/// Whether `text` has a character written as a surrogate pair.
pub(crate) fn has_surrogates(text: &str) -> bool {
    text.match_indices('\\').any(|(at, _)| surrogate_pair(&text[at..]).is_some())
}

/// The inside of a double-quoted scalar, with a second backslash before each that is no escape.
/// It is `None` unless a `\uXXXX` shows that the author was writing escapes.
pub(super) fn escape_stray_backslashes(inner: &str) -> Option<String> {
    let has_code_unit = inner.match_indices('\\').any(|(at, _)| code_unit(&inner[at..]).is_some());
    if !has_code_unit {
        return None;
    }
    let mut out = String::new();
    let mut rest = inner;
    while let Some(at) = rest.find('\\') {
        let (before, from_backslash) = rest.split_at(at);
        out += before;
        if let Some(length) = valid_escape_length(from_backslash) {
            out += &from_backslash[..length];
            rest = &from_backslash[length..];
        } else {
            out += r"\\";
            rest = &from_backslash[1..];
        }
    }
    Some(out + rest)
}

/// The length of the escape that starts `text`, unless its backslash starts none.
fn valid_escape_length(text: &str) -> Option<usize> {
    let is_character = |unit: u16| char::from_u32(unit.into()).is_some();
    if surrogate_pair(text).is_some() {
        Some(PAIR_BYTES)
    } else if code_unit(text).is_some_and(is_character) {
        Some(UNIT_BYTES)
    } else if text[1..].starts_with(['\\', '"', 'n', 't', 'r', '/']) {
        Some(2)
    } else {
        None
    }
}

/// The number in the `\uXXXX` that starts `text`.
fn code_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("\\u")?.get(..4)?;
    // Rust would take a sign.
    if digits.starts_with('+') {
        return None;
    }
    u16::from_str_radix(digits, 16).ok()
}

/// The character that the two `\uXXXX` at the start of `text` stand for together.
fn surrogate_pair(text: &str) -> Option<char> {
    let high = code_unit(text)?;
    let low = code_unit(&text[UNIT_BYTES..])?;
    let c = char::decode_utf16([high, low]).next()?.ok()?;
    let uses_both = c.len_utf16() == 2;
    uses_both.then_some(c)
}
