//! YAML values as JSON, typed by the core schema of YAML 1.2.

use rmcp::model::JsonObject;
use serde_json::{Number, Value as Json};
use skills_runtime::{Value, ValueKind};

use super::source::is_quoted;
use crate::OmissionKind::Frontmatter;
use crate::omission::Fault;

/// Converts a map that was parsed from `yaml`.
pub(super) fn object(map: Value<'_>, yaml: &str) -> Result<JsonObject, Fault> {
    let entry = |(key, value): (&str, _)| {
        if key == "__proto__" {
            return Err(Frontmatter.because("JavaScript clients refuse its key \"__proto__\""));
        }
        if (is_keyword(key) || is_number(key)) && !is_quoted(key, yaml) {
            return Err(
                Frontmatter.because(format!("its key {key:?} is not a string; put it in quotes"))
            );
        }
        Ok((key.to_owned(), convert(key, value, yaml)?))
    };
    map.entries().map(entry).collect()
}

fn convert(key: &str, value: Value<'_>, yaml: &str) -> Result<Json, Fault> {
    let text = value.as_str().unwrap_or_default();
    let json = match value.kind() {
        ValueKind::Map => return object(value, yaml).map(Json::Object),
        ValueKind::List => return value.items().map(|item| convert(key, item, yaml)).collect(),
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

fn is_number(text: &str) -> bool {
    // Rust's syntax for a float is the core schema's, apart from the words `inf` and `nan`.
    let is_decimal = text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    is_decimal || prefixed_digits(text).is_some()
}

fn is_keyword(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    matches!(text, "" | "~" | "null" | "Null" | "NULL" | ".nan" | ".NaN" | ".NAN")
        || matches!(text, "true" | "True" | "TRUE" | "false" | "False" | "FALSE")
        || matches!(unsigned, ".inf" | ".Inf" | ".INF")
}
