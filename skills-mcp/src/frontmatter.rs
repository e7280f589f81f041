//! A skill's frontmatter as the extension sends it, if clients will accept it.
//!
//! A client parses the `SKILL.md` again and refuses any difference, so nothing can be repaired here.

use rmcp::model::{JsonObject, SkillFrontmatter};
use serde_json::{Number, Value as Json};
use skills_core::delimiters::Delimiters;
use skills_core::spec::{MAX_COMPATIBILITY, MAX_DESCRIPTION, MAX_NAME};
use skills_runtime::{Skill, Value, ValueKind};

use crate::omission::Cause;
use crate::omission::OmissionKind::{self, Description, Frontmatter, Irregular, Name};

/// The Python client's limit, which counts the opening line.
const MAX_CHARACTERS: usize = 65_536;
/// YAML parsers disagree on whether these end a line, so the Python client refuses them.
const AMBIGUOUS: [char; 5] = ['\r', '\u{85}', '\u{2028}', '\u{2029}', '\u{feff}'];

pub(crate) fn of(skill: &Skill) -> Result<SkillFrontmatter, Cause> {
    if let Some(irregularity) = skill.irregularity() {
        return Err(Irregular(irregularity).because(irregularity.to_string()));
    }
    check_source(skill)?;
    let mut fields = json_object(skill.frontmatter())?;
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
) -> Result<&'a str, Cause> {
    let text = match fields.get(key) {
        Some(Json::String(text)) => text,
        None | Some(Json::Null) => {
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

fn check_metadata(metadata: &Json) -> Result<(), Cause> {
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

fn not_a_string(value: &Json) -> &'static str {
    match value {
        Json::Array(_) | Json::Object(_) => "is a list or a map, where clients need a string",
        _ => "is not a string; put it in quotes",
    }
}

/// Checks that every client would find the same frontmatter in the `SKILL.md`. It reads the text,
/// for what the parsed tree does not show.
fn check_source(skill: &Skill) -> Result<(), Cause> {
    let Ok(text) = str::from_utf8(skill.skill_md()) else {
        return Err(Frontmatter.because("its SKILL.md is not UTF-8"));
    };
    let found = Delimiters::find(text).ok();
    let head = found.as_ref().map_or(text, |found| &text[..found.body_start]).replace("\r\n", "\n");
    if let Some(found) = head.chars().find(|c| AMBIGUOUS.contains(c)) {
        return Err(Frontmatter.because(format!(
            "its frontmatter holds the character {found:?}, which YAML parsers read differently"
        )));
    }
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

/// A YAML map as JSON, typed by the core schema of YAML 1.2.
fn json_object(map: Value<'_>) -> Result<JsonObject, Cause> {
    let mut object = JsonObject::new();
    for ((key, value), typed_key) in map.entries().zip(map.keys()) {
        if key == "__proto__" {
            return Err(Frontmatter.because("JavaScript clients refuse its key \"__proto__\""));
        }
        if typed_key.kind() != ValueKind::String {
            let reason = format!("its key {key:?} is not a string; put it in quotes");
            return Err(Frontmatter.because(reason));
        }
        object.insert(key.to_owned(), json_value(key, value)?);
    }
    Ok(object)
}

/// `key` is the one that `value` is under, for the error.
fn json_value(key: &str, value: Value<'_>) -> Result<Json, Cause> {
    let text = value.as_str().unwrap_or_default();
    let json = match value.kind() {
        ValueKind::Map => return json_object(value).map(Json::Object),
        ValueKind::List => return value.items().map(|item| json_value(key, item)).collect(),
        ValueKind::Null => Some(Json::Null),
        ValueKind::Bool => value.as_bool().map(Json::Bool),
        ValueKind::Integer => integer(text).map(Json::Number),
        ValueKind::Float => text.parse().ok().and_then(Number::from_f64).map(Json::Number),
        ValueKind::String => Some(text.into()),
        _ => None,
    };
    json.ok_or_else(|| {
        Frontmatter.because(format!("JSON cannot carry {text:?}, under {key:?}; put it in quotes"))
    })
}

fn integer(text: &str) -> Option<Number> {
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        _ => (text, 10),
    };
    let value = i128::from_str_radix(digits, radix).ok()?;
    // Not `Number::from_i128`, whose range depends on serde_json's features.
    match i64::try_from(value) {
        Ok(signed) => Some(signed.into()),
        Err(_) => u64::try_from(value).ok().map(Number::from),
    }
}
