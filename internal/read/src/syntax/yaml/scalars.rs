//! What both passes of the parser need to know of a scalar.

use std::ops::Range;

use skills_core::value::ValueKind;

/// Where `part` stands in `source`, if the parser borrowed it from there.
pub(super) fn span_of(source: &str, part: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(source.as_ptr().addr())?;
    let end = start + part.len();
    (end <= source.len()).then_some(start..end)
}

/// The type of a plain scalar, if the core schema makes it a number in digits.
pub(super) fn number_kind(text: &str) -> Option<ValueKind> {
    let unsigned = match text.as_bytes() {
        [b'+' | b'-', ..] => &text[1..],
        [b'0'..=b'9' | b'.', ..] => text,
        _ => return None,
    };
    let is_hexadecimal = text.strip_prefix("0x").is_some_and(|rest| is_digits(rest, 16));
    let is_octal = text.strip_prefix("0o").is_some_and(|rest| is_digits(rest, 8));
    if is_digits(unsigned, 10) || is_hexadecimal || is_octal {
        return Some(ValueKind::Integer);
    }
    // Rust writes a float as the core schema does, but also takes the words `inf` and `nan`.
    let is_float = text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    is_float.then_some(ValueKind::Float)
}

fn is_digits(text: &str, radix: u32) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_digit(radix))
}
