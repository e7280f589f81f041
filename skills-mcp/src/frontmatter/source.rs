//! The frontmatter's own text, for what the parsed tree does not show.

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
    let mut characters = 0;
    for (index, with_end) in text.split_inclusive('\n').enumerate() {
        let line = without_line_end(with_end);
        check_characters(line)?;
        if index == 0 {
            check_delimiter(line)?;
        } else if line.trim_end() == "---" {
            // Clients allow blanks after the closing `---`, but not after the opening one.
            check_delimiter(line.trim_end_matches([' ', '\t']))?;
            break;
        }
        characters += with_end.chars().count();
    }
    if characters > MAX_CHARACTERS {
        let reason = format!("its frontmatter has more than {MAX_CHARACTERS} characters");
        return Err(Frontmatter.because(reason));
    }
    Ok(())
}

fn without_line_end(line: &str) -> &str {
    line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line)
}

fn check_characters(line: &str) -> Result<(), OmissionCause> {
    match line.chars().find(|c| AMBIGUOUS.contains(c)) {
        Some(found) => Err(Frontmatter.because(format!(
            "its frontmatter holds the character {found:?}, which YAML parsers read differently"
        ))),
        None => Ok(()),
    }
}

fn check_delimiter(line: &str) -> Result<(), OmissionCause> {
    if line != "---" {
        return Err(Frontmatter.because("a `---` line of its frontmatter has something after it"));
    }
    Ok(())
}
