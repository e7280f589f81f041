//! Small jobs on text.

use std::borrow::Cow;

/// The longest start of `text` that has at most `bytes` bytes and cuts no character.
pub fn head(text: &str, bytes: usize) -> &str {
    // `floor_char_boundary` needs Rust 1.91.
    let mut end = bytes.min(text.len());
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    &text[..end]
}

/// The longest end of `text` that has at most `bytes` bytes and cuts no character.
pub fn tail(text: &str, bytes: usize) -> &str {
    let mut start = text.len().saturating_sub(bytes);
    while !text.is_char_boundary(start) {
        start += 1;
    }
    &text[start..]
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

/// `count` with `noun`, in the plural where that is needed.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The characters of `bytes`, which are UTF-8, or UTF-16 after a byte-order mark. The mark stays.
/// The error has them too, with U+FFFD for the bytes that are not text.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    match bytes {
        [0xff, 0xfe, ..] => decode_utf16(bytes, u16::from_le_bytes).map(Cow::from),
        [0xfe, 0xff, ..] => decode_utf16(bytes, u16::from_be_bytes).map(Cow::from),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Ok(text.into()),
            Err(_) => Err(String::from_utf8_lossy(bytes).into()),
        },
    }
}

fn decode_utf16(bytes: &[u8], to_unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut units: Vec<_> = pairs.iter().map(|&pair| to_unit(pair)).collect();
    if !odd_byte.is_empty() {
        // Half of a surrogate pair, which is no character either.
        units.push(0xd800);
    }
    String::from_utf16(&units).map_err(|_| String::from_utf16_lossy(&units))
}

/// Each line of `text` with its offset, without the line feed.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let mut next_start = 0;
    text.split_terminator('\n').map(move |line| {
        let start = next_start;
        next_start += line.len() + 1;
        (start, line)
    })
}
