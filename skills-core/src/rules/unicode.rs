//! Characters that a model reads and a person does not see.

use super::Document;
use crate::diagnostic::{Source, quoted};
use crate::escape::{is_bidi_control, is_tag};
use crate::report::Report;
use crate::tokens::is_ascii;

/// Lines that are reported in one file.
const MAX_FINDINGS: usize = 20;
/// The first bytes, in UTF-8, of the characters that are looked for.
const BIDI_LEAD: u8 = 0xe2;
const TAG_LEAD: u8 = 0xf3;
const BLOCK_BYTES: usize = 256;
const HELP: &str = "remove it, or name it in words, as in U+202E";

rule! {
    /// A `SKILL.md` or a bundled Markdown file holds a bidirectional control (U+202A to U+202E,
    /// U+2066 to U+2069), or tag characters outside a flag emoji.
    ///
    /// They hide instructions from whoever reviews the skill, while the model still reads them.
    HIDDEN_UNICODE = "hidden-unicode", Deny
}

pub(crate) fn check_hidden_unicode(source: Source, report: &mut Report) {
    if is_ascii(source.text) || !report.wants(&HIDDEN_UNICODE) {
        return;
    }
    let mut from = 0;
    for _ in 0..MAX_FINDINGS {
        let Some((at, message)) = first_hidden(&source.text[from..]) else { return };
        let start = from + at;
        let end = source.text.ceil_char_boundary(start + 1);
        report.push(source.finding(&HIDDEN_UNICODE, start..end, message).help(HELP));
        let Some(line_end) = source.text[start..].find('\n') else { return };
        from = start + line_end;
    }
}

/// Finds those that are written as YAML escapes, which the text of the file does not show.
pub(super) fn check_escaped_unicode(document: Document, report: &mut Report) {
    let yaml = &document.source.text[document.frontmatter.fence.yaml.clone()];
    if !yaml.contains('\\') || first_hidden(yaml).is_some() {
        return;
    }
    for field in document.frontmatter.fields() {
        if let Some((_, message)) = first_hidden(&field.value.pack()) {
            return report
                .push(document.source.finding(&HIDDEN_UNICODE, field.span(), message).help(HELP));
        }
    }
}

fn first_hidden(text: &str) -> Option<(usize, String)> {
    let bytes = text.as_bytes();
    let (mut at, mut block_end, length) = (0, 0, bytes.len());
    while at < length {
        if at >= block_end {
            // Most blocks are ruled out by `contains`, which is precompiled.
            block_end = length.min(at + BLOCK_BYTES);
            let block = &bytes[at..block_end];
            if !block.contains(&BIDI_LEAD) && !block.contains(&TAG_LEAD) {
                at = block_end;
                continue;
            }
        }
        if bytes[at] == BIDI_LEAD || bytes[at] == TAG_LEAD {
            let rest = &text[at..];
            let c = rest.chars().next()?;
            if is_bidi_control(c) {
                return Some((
                    at,
                    format!("the invisible U+{:04X} reorders the text around it", u32::from(c)),
                ));
            }
            if is_tag(c) {
                let tags = &rest[..rest.find(|c| !is_tag(c)).unwrap_or(rest.len())];
                let spelled: String =
                    tags.chars().map(|tag| char::from(u32::from(tag) as u8)).collect();
                if !is_flag(&text[..at], &spelled) {
                    return Some((
                        at,
                        format!("invisible tag characters spell {}", quoted(&spelled)),
                    ));
                }
                at += tags.len() - 1;
            }
        }
        at += 1;
    }
    None
}

/// A flag such as Scotland's is a black flag, a subdivision code in tags, and a cancel tag.
fn is_flag(before: &str, spelled: &str) -> bool {
    let is_code = |code: &str| {
        (3..=6).contains(&code.len())
            && code.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    before.ends_with('\u{1f3f4}') && spelled.strip_suffix('\x7f').is_some_and(is_code)
}
