//! The escapes of a double-quoted scalar that JSON has, and that the parser refuses.

/// `source` with each surrogate pair, from `at` to the closing quote, written as one escape. The
/// room that this saves is filled with spaces after the quote, so that nothing else moves.
pub(super) fn join_surrogates(source: &str, at: usize) -> Option<String> {
    let start = source.get(..at)?.rfind('\\')?;
    let (mut out, mut rest) = (source[..start].to_owned(), &source[start..]);
    surrogate_pair(rest)?;
    while !rest.starts_with('"') {
        if let Some(c) = surrogate_pair(rest) {
            out += &format!("\\U{:08X}", u32::from(c));
            rest = &rest[PAIR_BYTES..];
        } else {
            let count = if rest.starts_with('\\') { 2 } else { 1 };
            let (end, _) = rest.char_indices().nth(count)?;
            out.push_str(&rest[..end]);
            rest = &rest[end..];
        }
    }
    let saved = source.len() - out.len() - rest.len();
    Some(format!("{out}\"{}{}", " ".repeat(saved), &rest[1..]))
}

/// Whether `text` has a character written as a surrogate pair.
pub(crate) fn has_surrogates(text: &str) -> bool {
    text.match_indices('\\').any(|(at, _)| surrogate_pair(&text[at..]).is_some())
}

/// The inside of a double-quoted scalar, with a second backslash before each that is no escape.
/// It is `None` unless a `\uXXXX` shows that the author was writing escapes.
pub(super) fn keep_valid(inner: &str) -> Option<String> {
    inner.match_indices('\\').find_map(|(at, _)| code_unit(&inner[at..]))?;
    let (mut out, mut rest) = (String::new(), inner);
    while let Some(at) = rest.find('\\') {
        let escape = &rest[at..];
        let length = match code_unit(escape) {
            _ if surrogate_pair(escape).is_some() => PAIR_BYTES,
            Some(unit) if char::from_u32(unit.into()).is_some() => PAIR_BYTES / 2,
            _ if escape[1..].starts_with(['\\', '"', 'n', 't', 'r', '/']) => 2,
            _ => 1,
        };
        out.extend([&rest[..at + length], if length == 1 { "\\" } else { "" }]);
        rest = &escape[length..];
    }
    Some(out + rest)
}

const PAIR_BYTES: usize = r"\ud83c\udf31".len();

fn code_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("\\u")?.get(..4)?;
    u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

fn surrogate_pair(text: &str) -> Option<char> {
    let units = [code_unit(text)?, code_unit(&text[PAIR_BYTES / 2..])?];
    char::decode_utf16(units).next()?.ok().filter(|c| c.len_utf16() == 2)
}
