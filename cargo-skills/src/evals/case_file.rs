//! Parses a file of cases, in each of the shapes that are in public use.

use std::fmt;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use skills_core::suggest::distance;
use skills_core::text::quoted;
use skills_read::fs::{Disk, FileSystem};
use skills_read::text_file::TextFile;

use crate::output::tell;

const LIST_KEYS: [&str; 4] = ["evals", "cases", "expects", "scenarios"];
const QUERY_KEYS: [&str; 3] = ["query", "prompt", "question"];
const VERDICT_KEYS: [&str; 2] = ["should_trigger", "expected_skill"];
/// Tasks in YAML have the request and the verdict in maps of these names.
const NESTING_KEYS: [&str; 2] = ["inputs", "expected"];
const PROSE_KEYS: [&str; 3] = ["expected_output", "expectations", "assertions"];

#[derive(Deserialize)]
struct CaseList<const NEEDS_VERDICT: bool> {
    #[serde(alias = "cases", alias = "expects", alias = "scenarios")]
    evals: Vec<WrittenRequest<NEEDS_VERDICT>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    BareList,
    ListUnderKey,
    OneCase,
}

/// Reads a file of the skill called `skill`. An error starts with `shown`, and the line.
pub(super) fn read(path: &Path, shown: &str, skill: &str) -> Result<Vec<Request>> {
    let bytes = Disk.read_all(path).map_err(|error| anyhow!("{shown}: {error}"))?;
    let source = TextFile::decode(path, &bytes);
    if let Some(damage) = &source.damage {
        let (line, _) = source.line_and_column(damage.start);
        bail!("{shown}:{line}: this is not UTF-8; save the file as UTF-8");
    }
    let whole: Value = parse(&source, shown)?;
    let outline = Outline::new(&whole, path);
    outline.mention_unknown_lists(shown);
    if let Some(reason) = outline.reason_to_leave_out(skill) {
        tell("note", &format!("{shown}: left out, because {reason}"));
        return Ok(Vec::new());
    }
    // The text is parsed again, so that an error in a case has its line.
    if outline.has_tasks() {
        requests::<false>(outline.shape, &source, shown)
    } else {
        requests::<true>(outline.shape, &source, shown)
    }
}

/// A file that is parsed, but not yet read as cases.
struct Outline<'a> {
    whole: &'a Value,
    shape: Shape,
    /// The parts of it that may be cases.
    items: &'a [Value],
    is_yaml: bool,
}

impl<'a> Outline<'a> {
    fn new(whole: &'a Value, path: &Path) -> Self {
        let (shape, items) = if let Some(items) = whole.as_array() {
            (Shape::BareList, items.as_slice())
        } else if let Some(items) = LIST_KEYS.iter().find_map(|key| whole[key].as_array()) {
            (Shape::ListUnderKey, items.as_slice())
        } else {
            (Shape::OneCase, std::slice::from_ref(whole))
        };
        Self { whole, shape, items, is_yaml: is_yaml(path) }
    }

    fn any_item_has(&self, keys: &[&str]) -> bool {
        self.items.iter().any(|item| has_key(item, keys))
    }

    /// Names each list of cases beside the one that is read.
    fn mention_unknown_lists(&self, shown: &str) {
        if self.shape != Shape::ListUnderKey {
            return;
        }
        let Some(map) = self.whole.as_object() else { return };
        for (key, value) in map {
            let Some(items) = value.as_array() else { continue };
            let has_cases = items.iter().any(|item| has_key(item, &QUERY_KEYS));
            if has_cases && !LIST_KEYS.contains(&key.as_str()) {
                let key = quoted(key);
                let note =
                    format!("{shown}: left out the list {key}, because its name is not known");
                tell("note", &note);
            }
        }
    }

    /// Why the file has nothing to run for the skill called `skill`.
    fn reason_to_leave_out(&self, skill: &str) -> Option<&'static str> {
        if self.has_verdicts() {
            return None;
        }
        if !self.any_item_has(&QUERY_KEYS) {
            return Some("it has no `query`, `prompt` or `question`");
        }
        if self.is_yaml {
            return Some("it has no `should_trigger` or `expected_skill`");
        }
        if let Some(names) = self.whole["skills"].as_array()
            && !names.contains(&skill.into())
        {
            return Some("its `skills` do not name this skill");
        }
        None
    }

    /// Whether its shape says that a case without a verdict is a task for the skill.
    fn has_tasks(&self) -> bool {
        if self.is_yaml || self.any_item_has(&["expected_skill"]) {
            return false;
        }
        // A task is called a `prompt`. The other words are for requests that may not need the skill.
        let has_queries = self.any_item_has(&["query", "question"]);
        let names_skills = self.whole["skills"].is_array();
        match self.shape {
            // `{"skills": ["notes"], "query": "…"}` or `{"prompt": "…"}`
            Shape::OneCase => names_skills || self.any_item_has(&["prompt"]),
            // `{"should_trigger": false, "cases": […]}`: to take these for tasks would invert them.
            Shape::ListUnderKey if has_key(self.whole, &VERDICT_KEYS) => false,
            // `{"skills": ["notes"], "cases": [{"query": "…"}]}`
            Shape::ListUnderKey if names_skills => !self.has_verdicts(),
            // skill-creator's `{"evals": [{"prompt": "…"}]}`, where only some tasks may have a verdict.
            Shape::ListUnderKey if self.whole["evals"].is_array() => !has_queries,
            // `[{"prompt": "…"}]`
            Shape::ListUnderKey | Shape::BareList => !has_queries && !self.has_verdicts(),
        }
    }

    fn has_verdicts(&self) -> bool {
        self.any_item_has(&VERDICT_KEYS)
    }
}

/// Whether `item` has one of `keys`, even misspelt.
fn has_key(item: &Value, keys: &[&str]) -> bool {
    let has_directly = |value: &Value| {
        let Some(map) = value.as_object() else { return false };
        map.keys().filter_map(|key| meant_by(key)).any(|key| keys.contains(&key))
    };
    has_directly(item) || NESTING_KEYS.iter().any(|key| has_directly(&item[key]))
}

fn requests<const NEEDS_VERDICT: bool>(
    shape: Shape,
    source: &TextFile,
    shown: &str,
) -> Result<Vec<Request>> {
    let written: Vec<WrittenRequest<NEEDS_VERDICT>> = match shape {
        Shape::BareList => parse(source, shown)?,
        Shape::ListUnderKey => parse::<CaseList<NEEDS_VERDICT>>(source, shown)?.evals,
        Shape::OneCase => vec![parse(source, shown)?],
    };
    Ok(written.into_iter().map(|WrittenRequest(request)| request).collect())
}

fn parse<T: DeserializeOwned>(source: &TextFile, shown: &str) -> Result<T> {
    let located = |message: String, line: usize, column: usize| {
        let message = message.replace(&format!(" at line {line} column {column}"), "");
        anyhow!("{shown}:{line}:{column}: {message}")
    };
    if !is_yaml(&source.path) {
        return serde_json::from_str(&source.text)
            .map_err(|error| located(error.to_string(), error.line(), error.column()));
    }
    serde_yaml::from_str(&source.text).map_err(|error| {
        let (line, column) =
            error.location().map_or((1, 1), |place| (place.line(), place.column()));
        located(error.to_string(), line, column)
    })
}

/// One case as it is written. It is read key by key, so that an error has the line of its key.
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
struct WrittenRequest<const NEEDS_VERDICT: bool>(Request);

impl<'de, const NEEDS_VERDICT: bool> Deserialize<'de> for WrittenRequest<NEEDS_VERDICT> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Request::default()))
    }
}

impl<'de, const NEEDS_VERDICT: bool> Visitor<'de> for WrittenRequest<NEEDS_VERDICT> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a case with a `query` and `should_trigger`")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        self.0.read(&mut map)?;
        self.0.validate(NEEDS_VERDICT)?;
        Ok(self)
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

/// The known key that `key` is, or is a typo of, as `shouldTriger` is of `should_trigger`.
fn meant_by(key: &str) -> Option<&'static str> {
    let plain = |key: &str| key.to_lowercase().replace(['_', '-', ' '], "");
    let is_near = |known: &&str| distance(&plain(key), &plain(known)) <= known.len() / 5;
    QUERY_KEYS.into_iter().chain(VERDICT_KEYS).find(is_near)
}

pub(super) fn is_yaml(path: &Path) -> bool {
    has_extension(path, "yaml") || has_extension(path, "yml")
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
