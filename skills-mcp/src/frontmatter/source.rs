//! The frontmatter's own text, for what the parsed tree does not show.

use skills_runtime::Skill;

use crate::OmissionKind::Frontmatter;
use crate::omission::Fault;

/// The Python client's limit, which counts the opening line.
const MAX_CHARACTERS: usize = 65_536;
/// YAML parsers disagree on whether these end a line, so the Python client refuses them.
const AMBIGUOUS: [char; 5] = ['\r', '\u{85}', '\u{2028}', '\u{2029}', '\u{feff}'];

/// Checks that every client would find the same frontmatter in the `SKILL.md`.
pub(super) fn check(skill: &Skill) -> Result<(), Fault> {
    let text = str::from_utf8(skill.skill_md())
        .map_err(|_| Frontmatter.because("its SKILL.md is not UTF-8"))?;
    let stray = || Frontmatter.because("a `---` line of its frontmatter has something after it");
    let mut end = 0;
    for saved in text.split_inclusive('\n') {
        let line = saved.strip_suffix("\r\n").or(saved.strip_suffix('\n')).unwrap_or(saved);
        if let Some(found) = line.chars().find(|c| AMBIGUOUS.contains(c)) {
            return Err(Frontmatter.because(format!(
                "its frontmatter holds the character {found:?}, which YAML parsers read differently"
            )));
        }
        if end == 0 && line != "---" {
            return Err(stray());
        } else if end > 0 && line.trim_end() == "---" {
            if line.trim_end_matches([' ', '\t']) != "---" {
                return Err(stray());
            }
            break;
        }
        end += saved.len();
    }
    if text[..end].chars().count() > MAX_CHARACTERS {
        return Err(Frontmatter
            .because(format!("its frontmatter has more than {MAX_CHARACTERS} characters")));
    }
    Ok(())
}
