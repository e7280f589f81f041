//! Keeps text from a skill as text, wherever it is put.

use std::borrow::Cow;

/// The characters that change the direction in which the text after them is displayed.
pub const BIDI_CONTROLS: [char; 9] = [
    '\u{202a}', '\u{202b}', '\u{202c}', '\u{202d}', '\u{202e}', '\u{2066}', '\u{2067}', '\u{2068}',
    '\u{2069}',
];

/// Whether a character is one of the [`BIDI_CONTROLS`].
pub fn is_bidi_control(c: char) -> bool {
    !c.is_ascii() && BIDI_CONTROLS.contains(&c)
}

/// Whether a character is an invisible copy of an ASCII one.
pub fn is_tag(c: char) -> bool {
    matches!(c, '\u{e0000}'..='\u{e007f}')
}

/// Whether a terminal would act on a character or hide it. Line breaks count, and a tab does not.
pub fn is_unprintable(c: char) -> bool {
    let is_separator = matches!(c, '\u{2028}' | '\u{2029}');
    (c.is_control() && c != '\t') || is_separator || is_bidi_control(c) || is_tag(c)
}

/// Whether YAML would refuse a character, or read it as a line break.
pub fn needs_yaml_escape(c: char) -> bool {
    let special = matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    special || (c.is_control() && c != '\t')
}

/// Escapes text for the inside of an XML element.
pub fn xml(text: &str) -> Cow<'_, str> {
    replace(text, |c| match c {
        '&' => Some("&amp;".into()),
        '<' => Some("&lt;".into()),
        '>' => Some("&gt;".into()),
        '\n' | '\t' => None,
        '\u{fffe}' | '\u{ffff}' => Some(spelled_out(c)),
        _ => c.is_control().then(|| spelled_out(c)),
    })
}

/// Escapes text for a double-quoted XML attribute, on one line.
pub fn xml_attribute(text: &str) -> String {
    xml(&one_line(text)).replace('"', "&quot;")
}

/// Joins the lines of `text` with spaces, so that it cannot start an entry of its own.
pub fn one_line(text: &str) -> Cow<'_, str> {
    const BREAKS: [char; 7] = ['\n', '\r', '\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'];
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let spell_out_control = |c: char| (c.is_control() && c != '\t').then(|| spelled_out(c));
    let Some((first_line, later_lines)) = text.split_once(BREAKS) else {
        return replace(text, spell_out_control);
    };
    let mut joined = replace(first_line, spell_out_control).into_owned();
    for line in later_lines.split(BREAKS) {
        if !joined.ends_with(' ') {
            joined.push(' ');
        }
        joined += &replace(line.trim_start_matches([' ', '\t']), spell_out_control);
    }
    joined.into()
}

/// Spells out whatever a terminal would act on or hide, line breaks included.
pub fn terminal_line(text: &str) -> Cow<'_, str> {
    replace(text, |c| is_unprintable(c).then(|| spelled_out(c)))
}

/// `text` as a double-quoted YAML scalar on one line.
pub fn yaml_string(text: &str) -> String {
    let inner = replace(text, |c| match c {
        '"' | '\\' => Some(format!("\\{c}")),
        '\n' => Some("\\n".into()),
        _ => needs_yaml_escape(c).then(|| format!("\\U{:08X}", u32::from(c))),
    });
    format!("\"{inner}\"")
}

fn spelled_out(c: char) -> String {
    c.escape_default().to_string()
}

/// `text`, with each character replaced for which `replacement` gives something.
fn replace(text: &str, mut replacement: impl FnMut(char) -> Option<String>) -> Cow<'_, str> {
    let mut out = String::new();
    let mut copied = 0;
    for (at, c) in text.char_indices() {
        if let Some(replacement) = replacement(c) {
            out.push_str(&text[copied..at]);
            out.push_str(&replacement);
            copied = at + c.len_utf8();
        }
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    out.push_str(&text[copied..]);
    Cow::Owned(out)
}
