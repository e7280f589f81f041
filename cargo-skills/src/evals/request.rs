//! One case as it is written. It is read key by key, so that an error has the line of its key.

use std::fmt;

use serde::de::value::MapDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use skills_core::suggest::distance;
use skills_core::text::quoted;

pub(super) const QUERY_KEYS: [&str; 3] = ["query", "prompt", "question"];
pub(super) const VERDICT_KEYS: [&str; 2] = ["should_trigger", "expected_skill"];
/// Tasks in YAML have the request and the verdict in maps of these names.
pub(super) const NESTING_KEYS: [&str; 2] = ["inputs", "expected"];
const PROSE_KEYS: [&str; 3] = ["expected_output", "expectations", "assertions"];

#[derive(Default)]
pub(super) struct Request {
    pub query: String,
    pub should_trigger: Option<bool>,
    /// `Some(None)` if it is `null`.
    pub expected_skill: Option<Option<String>>,
    /// What a task's answer should be, in prose.
    pub expected_output: String,
    /// A key that is not known, and may have been meant as the verdict.
    odd_key: Option<String>,
}

/// A request that must have a verdict if `NEEDS_VERDICT`, and otherwise may be a task for its skill.
pub(super) struct WrittenRequest<const NEEDS_VERDICT: bool>(pub Request);

impl<'de, const NEEDS_VERDICT: bool> Deserialize<'de> for WrittenRequest<NEEDS_VERDICT> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RequestVisitor { needs_verdict: NEEDS_VERDICT }).map(Self)
    }
}

struct RequestVisitor {
    needs_verdict: bool,
}

impl<'de> Visitor<'de> for RequestVisitor {
    type Value = Request;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a case with a `query` and `should_trigger`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Request, A::Error> {
        let mut request = Request::default();
        request.read(&mut map)?;
        request.validate(self.needs_verdict)?;
        Ok(request)
    }
}

impl Request {
    fn validate<E: Error>(&self, needs_verdict: bool) -> Result<(), E> {
        if self.query.is_empty() {
            return Err(E::missing_field("query"));
        }
        if self.should_trigger == Some(true) && self.expected_skill == Some(None) {
            return Err(E::custom(
                "`should_trigger` is true, but `expected_skill` says that no skill may load",
            ));
        }
        let has_verdict = self.should_trigger.is_some() || self.expected_skill.is_some();
        if has_verdict {
            return Ok(());
        }
        if let Some(key) = &self.odd_key {
            return Err(E::custom(format!("unknown key {}; write `should_trigger`", quoted(key))));
        }
        if needs_verdict {
            return Err(E::missing_field("should_trigger"));
        }
        Ok(())
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if QUERY_KEYS.contains(&&*key) {
                self.query = map.next_value()?;
                if self.query.trim().is_empty() {
                    return Err(Error::custom("the request is empty"));
                }
            } else if key == "should_trigger" {
                self.should_trigger = Some(map.next_value()?);
            } else if key == "expected_skill" {
                self.expected_skill = Some(map.next_value()?);
            } else if let Some(meant) = meant_by(&key) {
                return Err(Error::custom(format!(
                    "unknown key {}; did you mean `{meant}`?",
                    quoted(&key)
                )));
            } else {
                self.read_other(key, map.next_value()?).map_err(Error::custom)?;
            }
        }
        Ok(())
    }

    fn read_other(&mut self, key: String, value: Value) -> serde_json::Result<()> {
        match value {
            Value::Object(inner) if NESTING_KEYS.contains(&&*key) => {
                let outer_query = self.query.clone();
                self.read(&mut MapDeserializer::new(inner.into_iter()))?;
                if !outer_query.is_empty() {
                    self.query = outer_query;
                }
            }
            value if PROSE_KEYS.contains(&&*key) => self.expected_output += &prose_of(&value),
            value if may_be_verdict(&key, &value) => self.odd_key = Some(key),
            _ => {}
        }
        Ok(())
    }
}

/// Each text in `value`, as a sentence of its own.
fn prose_of(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}. "),
        Value::Array(items) => items.iter().map(prose_of).collect(),
        Value::Object(map) => map.values().map(prose_of).collect(),
        _ => String::new(),
    }
}

fn may_be_verdict(key: &str, value: &Value) -> bool {
    let key = key.to_lowercase();
    let is_expectation = key.starts_with("should") || key.starts_with("expect");
    ["trigger", "activat", "negative"].iter().any(|sign| key.contains(sign))
        || (is_expectation && value.is_boolean())
        || value.as_str().is_some_and(|text| text.eq_ignore_ascii_case("negative"))
}

/// The key of a case that `key` is, or is a slip for.
pub(super) fn meant_by(key: &str) -> Option<&'static str> {
    let plain = |key: &str| key.to_lowercase().replace(['_', '-', ' '], "");
    let is_near = |known: &&str| distance(&plain(key), &plain(known)) <= known.len() / 5;
    QUERY_KEYS.into_iter().chain(VERDICT_KEYS).find(is_near)
}
