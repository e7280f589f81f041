//! The frontmatter's own text, for what the parsed tree does not show.

use skills_core::delimiters::Delimiters;
use skills_runtime::Skill;

use crate::OmissionKind::Frontmatter;
use crate::omission::OmissionCause;

/// The Python client's limit, which counts the opening line.
const MAX_CHARACTERS: usize = 65_536;
/// YAML parsers disagree on whether these end a line, so the Python client refuses them.
const AMBIGUOUS: [char; 5] = ['\r', '\u{85}', '\u{2028}', '\u{2029}', '\u{feff}'];

/// Checks that every client would find the same frontmatter in the `SKILL.md`.
pub(super) fn check(skill: &Skill) -> Result<(), OmissionCause> {
    let Ok(text) = str::from_utf8(skill.skill_md()) else {
        return Err(Frontmatter.because("its SKILL.md is not UTF-8"));
    };
    let found = Delimiters::find(text).ok();
    let head = found.as_ref().map_or(text, |found| &text[..found.body_start]).replace("\r\n", "\n");
    check_characters(&head)?;
    // Clients allow blanks after the closing `---`, but not after the opening one.
    if !head.starts_with("---\n") || !head.trim_end_matches([' ', '\t', '\n']).ends_with("\n---") {
        return Err(Frontmatter.because("a `---` line of its frontmatter has something after it"));
    }
    let characters = found.map_or(0, |found| text[..found.yaml.end].chars().count());
    if characters > MAX_CHARACTERS {
        let reason = format!("its frontmatter has more than {MAX_CHARACTERS} characters");
        return Err(Frontmatter.because(reason));
    }
    Ok(())
}

fn check_characters(head: &str) -> Result<(), OmissionCause> {
    match head.chars().find(|c| AMBIGUOUS.contains(c)) {
        Some(found) => Err(Frontmatter.because(format!(
            "its frontmatter holds the character {found:?}, which YAML parsers read differently"
        ))),
        None => Ok(()),
    }
}
