//! YAML values as JSON, typed by the core schema of YAML 1.2.

use rmcp::model::JsonObject;
use serde_json::{Number, Value as Json};
use skills_runtime::{Value, ValueKind};

use crate::OmissionKind::Frontmatter;
use crate::omission::Fault;

pub(super) fn object(map: Value<'_>) -> Result<JsonObject, Fault> {
    let entry = |((key, value), typed): ((&str, _), Value)| {
        if key == "__proto__" {
            return Err(Frontmatter.because("JavaScript clients refuse its key \"__proto__\""));
        }
        if typed.kind() != ValueKind::String {
            return Err(
                Frontmatter.because(format!("its key {key:?} is not a string; put it in quotes"))
            );
        }
        Ok((key.to_owned(), convert(key, value)?))
    };
    map.entries().zip(map.keys()).map(entry).collect()
}

fn convert(key: &str, value: Value<'_>) -> Result<Json, Fault> {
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
    i64::try_from(value).map(Number::from).or(u64::try_from(value).map(Number::from)).ok()
}

fn float(text: &str) -> Option<Number> {
    Number::from_f64(text.parse().ok()?)
}

/// The digits and the radix of `0x1F` or `0o17`.
fn prefixed_digits(text: &str) -> Option<(&str, u32)> {
    [("0x", 16), ("0o", 8)].into_iter().find_map(|(prefix, radix)| {
        let digits = text.strip_prefix(prefix).filter(|digits| !digits.is_empty())?;
        digits.chars().all(|c| c.is_digit(radix)).then_some((digits, radix))
    })
}
