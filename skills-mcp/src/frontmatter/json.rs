//! YAML values as JSON, typed by the core schema of YAML 1.2.

use rmcp::model::JsonObject;
use serde_json::{Number, Value as Json};
use skills_runtime::{Value, ValueKind};

use crate::OmissionKind::Frontmatter;
use crate::omission::OmissionCause;

pub(super) fn object(map: Value<'_>) -> Result<JsonObject, OmissionCause> {
    let mut object = JsonObject::new();
    for ((key, value), typed_key) in map.entries().zip(map.keys()) {
        if key == "__proto__" {
            return Err(Frontmatter.because("JavaScript clients refuse its key \"__proto__\""));
        }
        if typed_key.kind() != ValueKind::String {
            let reason = format!("its key {key:?} is not a string; put it in quotes");
            return Err(Frontmatter.because(reason));
        }
        object.insert(key.to_owned(), convert(key, value)?);
    }
    Ok(object)
}

/// `key` is the one that `value` is under, for the error.
fn convert(key: &str, value: Value<'_>) -> Result<Json, OmissionCause> {
    let text = value.as_str().unwrap_or_default();
    let json = match value.kind() {
        ValueKind::Map => return object(value).map(Json::Object),
        ValueKind::List => return value.items().map(|item| convert(key, item)).collect(),
        ValueKind::Null => Some(Json::Null),
        ValueKind::Bool => value.as_bool().map(Json::Bool),
        ValueKind::Integer => integer(text).map(Json::Number),
        ValueKind::Float => float(text).map(Json::Number),
        ValueKind::String => Some(text.into()),
        _ => None,
    };
    json.ok_or_else(|| {
        Frontmatter.because(format!("JSON cannot carry {text:?}, under {key:?}; put it in quotes"))
    })
}

fn integer(text: &str) -> Option<Number> {
    let (digits, radix) = prefixed_digits(text).unwrap_or((text, 10));
    let value = i128::from_str_radix(digits, radix).ok()?;
    // Not `Number::from_i128`, whose range depends on serde_json's features.
    match i64::try_from(value) {
        Ok(signed) => Some(signed.into()),
        Err(_) => u64::try_from(value).ok().map(Number::from),
    }
}

fn float(text: &str) -> Option<Number> {
    Number::from_f64(text.parse().ok()?)
}

/// The digits and the radix of `0x1F` or `0o17`.
fn prefixed_digits(text: &str) -> Option<(&str, u32)> {
    let (prefix, digits) = text.split_at_checked(2)?;
    let radix = match prefix {
        "0x" => 16,
        "0o" => 8,
        _ => return None,
    };
    let are_digits = !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix));
    are_digits.then_some((digits, radix))
}
