//! Keeps text from a skill as text, wherever it is put.

use std::borrow::Cow;
use std::fmt::Write;

/// Whether a character changes the direction in which the text after it is displayed.
pub fn is_bidi_control(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether a character is an invisible copy of an ASCII one.
pub fn is_tag(c: char) -> bool {
    matches!(c, '\u{e0000}'..='\u{e007f}')
}

/// Escapes text for the inside of an XML element.
pub fn xml(text: &str) -> Cow<'_, str> {
    rewrite(text, b"&<>", |c, out| match c {
        '&' => out.push_str("&amp;"),
        '<' => out.push_str("&lt;"),
        '>' => out.push_str("&gt;"),
        '\n' | '\t' => out.push(c),
        '\u{fffe}' | '\u{ffff}' => spell_out(c, out),
        _ if c.is_control() => spell_out(c, out),
        _ => out.push(c),
    })
}

/// Escapes text for a double-quoted XML attribute, on one line.
pub fn xml_attribute(text: &str) -> String {
    xml(&one_line(text)).replace('"', "&quot;")
}

/// Joins the lines of `text` with spaces, so that it cannot start an entry of its own.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let mut after_break = false;
    rewrite(text, b"", |c, out| match c {
        '\n' | '\r' | '\x0b' | '\x0c' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
            if !out.ends_with(' ') {
                out.push(' ');
            }
            after_break = true;
        }
        ' ' | '\t' if after_break => {}
        _ => {
            after_break = false;
            if c.is_control() && c != '\t' {
                spell_out(c, out);
            } else {
                out.push(c);
            }
        }
    })
}

/// Spells out whatever a terminal would act on or hide, line breaks included.
pub fn terminal_line(text: &str) -> Cow<'_, str> {
    rewrite(text, b"", |c, out| {
        let hidden = is_bidi_control(c) || is_tag(c) || matches!(c, '\u{2028}' | '\u{2029}');
        if hidden || (c.is_control() && c != '\t') {
            spell_out(c, out);
        } else {
            out.push(c);
        }
    })
}

/// `text` as a double-quoted YAML scalar on one line.
pub fn yaml_string(text: &str) -> String {
    let inner = rewrite(text, b"\"\\", |c, out| match c {
        '"' | '\\' => out.extend(['\\', c]),
        '\n' => out.push_str("\\n"),
        _ if needs_yaml_escape(c) => out.push_str(&format!("\\U{:08X}", u32::from(c))),
        _ => out.push(c),
    });
    format!("\"{inner}\"")
}

/// Whether YAML would refuse a character, or read it as a line break.
pub(crate) fn needs_yaml_escape(c: char) -> bool {
    let special = matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    special || (c.is_control() && c != '\t')
}

/// Cuts `text` after `max` characters, and marks the cut.
pub fn shorten(text: &str, max: usize) -> Cow<'_, str> {
    match text.char_indices().nth(max) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

fn spell_out(c: char, out: &mut String) {
    let _ = write!(out, "{}", c.escape_default());
}

/// Passes each character through `write`, unless all are printable ASCII and none is `special`.
fn rewrite<'a>(
    text: &'a str,
    special: &[u8],
    mut write: impl FnMut(char, &mut String),
) -> Cow<'a, str> {
    let mut rest = text.as_bytes();
    while let [b' '..=b'~', tail @ ..] = rest {
        rest = tail;
    }
    if rest.is_empty() && !special.iter().any(|byte| text.as_bytes().contains(byte)) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len() + 16);
    for c in text.chars() {
        write(c, &mut out);
    }
    out.into()
}

/// Escapes text for the inside of a Rust string literal.
#[cfg(feature = "parse")]
pub fn rust_string(text: &str) -> Cow<'_, str> {
    rewrite(text, b"\"\\", |c, out| {
        // rustc refuses a literal that holds a bare carriage return or a bidi control.
        if matches!(c, '"' | '\\') || c.is_control() || is_bidi_control(c) {
            spell_out(c, out);
        } else {
            out.push(c);
        }
    })
}
