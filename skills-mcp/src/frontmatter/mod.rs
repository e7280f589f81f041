//! A skill's frontmatter as the extension sends it, if clients will accept it.
//!
//! A client parses the `SKILL.md` again and refuses any difference, so nothing can be repaired here.

mod json;
mod source;

use rmcp::model::{JsonObject, SkillFrontmatter};
use serde_json::Value;
use skills_runtime::Skill;

use crate::OmissionKind::{self, Description, Frontmatter, Irregular, Name};
use crate::omission::Fault;

const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;
const MAX_COMPATIBILITY: usize = 500;

pub(crate) fn of(skill: &Skill) -> Result<SkillFrontmatter, Fault> {
    if let Some(irregularity) = skill.irregularity() {
        return Err(Irregular(irregularity).because(irregularity.to_string()));
    }
    source::check(skill)?;
    let mut fields = json::object(skill.frontmatter())?;
    let name = text(&fields, "name", MAX_NAME, Name)?;
    if !name.split('-').all(is_name_word) {
        return Err(Name.because(format!(
            "its name {name:?} is not lowercase ASCII letters, digits and single inner hyphens"
        )));
    }
    let description = text(&fields, "description", MAX_DESCRIPTION, Description)?;
    let mut frontmatter = SkillFrontmatter::new(name, description);

    // The TypeScript client rejects a whole listing for either of these.
    if fields.contains_key("compatibility") {
        text(&fields, "compatibility", MAX_COMPATIBILITY, Frontmatter)?;
    }
    if let Some(metadata) = fields.get("metadata") {
        check_metadata(metadata)?;
    }
    fields.retain(|key, _| key != "name" && key != "description");
    frontmatter.extra = fields;
    Ok(frontmatter)
}

fn is_name_word(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
}

fn text<'a>(
    fields: &'a JsonObject,
    key: &str,
    max: usize,
    kind: OmissionKind,
) -> Result<&'a str, Fault> {
    let reason = match fields.get(key) {
        Some(Value::String(text)) => match text.chars().count() {
            0 => format!("its {key} is empty"),
            length if length <= max => return Ok(text),
            length => {
                format!("its {key} has {length} characters as written, and {max} is the most")
            }
        },
        None | Some(Value::Null) => format!("its frontmatter gives no {key}"),
        Some(other) => format!("its {key} {}", not_a_string(other)),
    };
    Err(kind.because(reason))
}

fn check_metadata(metadata: &Value) -> Result<(), Fault> {
    let map =
        metadata.as_object().ok_or_else(|| Frontmatter.because("its metadata is not a map"))?;
    match map.iter().find(|(_, value)| !value.is_string()) {
        Some((key, value)) => {
            Err(Frontmatter.because(format!("{key:?} in its metadata {}", not_a_string(value))))
        }
        None => Ok(()),
    }
}

fn not_a_string(value: &Value) -> &'static str {
    match value {
        Value::Array(_) | Value::Object(_) => "is a list or a map, where clients need a string",
        _ => "is not a string; put it in quotes",
    }
}
