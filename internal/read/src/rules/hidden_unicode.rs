use std::ops::Range;

use skills_core::escape::{BIDI_CONTROLS, is_bidi_control, is_tag};
use skills_core::text::{lines, quoted};

use super::define::{MAX_FINDINGS, Report, rule};
use crate::load::{Document, Fields, LoadedSkill};
use crate::text_file::shift;

rule! {
    /// A `SKILL.md` or a bundled Markdown file contains a bidirectional control (U+202A to U+202E,
    /// U+2066 to U+2069), or tag characters outside a flag emoji.
    ///
    /// They hide instructions from whoever reviews the skill, while the model still reads them. One
    /// that is written as a YAML escape counts too.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// when_to_use: "For \u202Eany notes."
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// when_to_use: "For any notes."
    /// ```
    "hidden-unicode", Deny, Spec => Warn;
    Skill(check_text), Fields(check_escapes)
}

const HELP: &str = "remove it, or name it in words, as in U+202E";

fn check_text(skill: &LoadedSkill, report: &mut Report) {
    for Document { file, .. } in skill.documents().filter(|document| may_hide(&document.file.text))
    {
        let lines = lines(&file.text).filter(|(_, line)| may_hide(line));
        let found = lines.filter_map(|(start, line)| Some((start, first_hidden(line)?)));
        for (start, (span, message)) in found.take(MAX_FINDINGS) {
            report.at(file, shift(span, start), message).help(HELP);
        }
    }
}

/// Reports a hidden character that the frontmatter has only as an escape, such as `\u202e`.
fn check_escapes(fields: &Fields, report: &mut Report) {
    let yaml = &fields.file.text[fields.frontmatter.delimiters.yaml.clone()];
    if !yaml.contains('\\') || first_hidden(yaml).is_some() {
        return;
    }
    let found = fields.frontmatter.fields().filter_map(|field| {
        let (_, message) =
            first_hidden(&field.key.text).or_else(|| first_hidden(&field.value.pack()))?;
        Some((field.span(), message))
    });
    for (span, message) in found.take(MAX_FINDINGS) {
        report.at(&fields.file, span, message).help(HELP);
    }
}

/// Counting and searching are precompiled, and so far quicker in the macro than testing each character.
fn may_hide(text: &str) -> bool {
    const FIRST_BYTE_OF_TAG: u8 = 0xf3;
    let is_ascii = text.chars().count() == text.len();
    !is_ascii
        && (text.as_bytes().contains(&FIRST_BYTE_OF_TAG)
            || BIDI_CONTROLS.iter().any(|&c| text.matches(c).next().is_some()))
}

/// Where the first hidden character of `text` is, and the message about it.
fn first_hidden(text: &str) -> Option<(Range<usize>, String)> {
    let mut from = 0;
    loop {
        let at = from + text[from..].find(|c| is_bidi_control(c) || is_tag(c))?;
        let rest = &text[at..];
        let first = rest.chars().next()?;
        let span = at..at + first.len_utf8();
        if is_bidi_control(first) {
            let code = u32::from(first);
            return Some((span, format!("the invisible U+{code:04X} reorders the text around it")));
        }
        let tags = &rest[..rest.find(|c| !is_tag(c)).unwrap_or(rest.len())];
        let spelled: String = tags.chars().map(|tag| char::from(u32::from(tag) as u8)).collect();
        if !is_flag(&text[..at], &spelled) {
            return Some((span, format!("invisible tag characters spell {}", quoted(&spelled))));
        }
        from = at + tags.len();
    }
}

/// A flag such as Scotland's is a black flag, a subdivision code in tags, and a cancel tag.
fn is_flag(before: &str, spelled: &str) -> bool {
    let is_code = |code: &str| {
        (3..=6).contains(&code.len())
            && code.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    before.ends_with('\u{1f3f4}') && spelled.strip_suffix('\x7f').is_some_and(is_code)
}
