//! A skill's frontmatter as the extension sends it, if clients will accept it.
//!
//! A client parses the `SKILL.md` again and refuses any difference, so nothing can be repaired here.

mod json;
mod source;

use rmcp::model::{JsonObject, SkillFrontmatter};
use serde_json::Value;
use skills_runtime::Skill;

use crate::OmissionKind::{self, Description, Frontmatter, Irregular, Name};
use crate::omission::OmissionCause;

const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;
const MAX_COMPATIBILITY: usize = 500;

pub(crate) fn of(skill: &Skill) -> Result<SkillFrontmatter, OmissionCause> {
    if let Some(irregularity) = skill.irregularity() {
        return Err(Irregular(irregularity).because(irregularity.to_string()));
    }
    source::check(skill)?;
    let mut fields = json::object(skill.frontmatter())?;
    let name = string_field(&fields, "name", MAX_NAME, Name)?;
    if !name.split('-').all(is_name_word) {
        return Err(Name.because(format!(
            "its name {name:?} is not lowercase ASCII letters, digits and single inner hyphens"
        )));
    }
    let description = string_field(&fields, "description", MAX_DESCRIPTION, Description)?;
    let mut frontmatter = SkillFrontmatter::new(name, description);

    // The TypeScript client rejects a whole listing for either of these.
    if fields.contains_key("compatibility") {
        string_field(&fields, "compatibility", MAX_COMPATIBILITY, Frontmatter)?;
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

/// The string under `key`, which must have 1 to `max` characters. An error is of this `kind`.
fn string_field<'a>(
    fields: &'a JsonObject,
    key: &str,
    max: usize,
    kind: OmissionKind,
) -> Result<&'a str, OmissionCause> {
    let text = match fields.get(key) {
        Some(Value::String(text)) => text,
        None | Some(Value::Null) => {
            return Err(kind.because(format!("its frontmatter gives no {key}")));
        }
        Some(other) => return Err(kind.because(format!("its {key} {}", not_a_string(other)))),
    };
    let length = text.chars().count();
    if length == 0 {
        return Err(kind.because(format!("its {key} is empty")));
    }
    if length > max {
        let reason = format!("its {key} has {length} characters as written, and {max} is the most");
        return Err(kind.because(reason));
    }
    Ok(text)
}

fn check_metadata(metadata: &Value) -> Result<(), OmissionCause> {
    let Some(map) = metadata.as_object() else {
        return Err(Frontmatter.because("its metadata is not a map"));
    };
    for (key, value) in map {
        if !value.is_string() {
            let reason = format!("{key:?} in its metadata {}", not_a_string(value));
            return Err(Frontmatter.because(reason));
        }
    }
    Ok(())
}

fn not_a_string(value: &Value) -> &'static str {
    match value {
        Value::Array(_) | Value::Object(_) => "is a list or a map, where clients need a string",
        _ => "is not a string; put it in quotes",
    }
}
