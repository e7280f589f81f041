//! The shapes of files of cases that are in public use.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use skills_core::text::quoted;
use skills_read::fs::{Disk, FileSystem};
use skills_read::text_file::TextFile;

use super::files::is_yaml;
use super::request::{NESTING_KEYS, QUERY_KEYS, Request, VERDICT_KEYS, WrittenRequest, meant_by};
use crate::output::tell;

const LIST_KEYS: [&str; 4] = ["evals", "cases", "expects", "scenarios"];

pub(super) enum Contents {
    Requests(Vec<Request>),
    /// Such as a grader's results. It says why there is nothing to run.
    Other(&'static str),
}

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
pub(super) fn read(path: &Path, shown: &str, skill: &str) -> Result<Contents> {
    let bytes = Disk.read_all(path).map_err(|error| anyhow!("{shown}: {error}"))?;
    let source = TextFile::decode(path, &bytes);
    if let Some(damage) = &source.damage {
        let (line, _) = source.line_and_column(damage.start);
        bail!("{shown}:{line}: this is not UTF-8; save the file as UTF-8");
    }
    let whole: Value = parse(&source, shown)?;
    let outline = CaseFileOutline::new(&whole, path);
    outline.mention_unknown_lists(shown);
    if let Some(reason) = outline.reason_to_leave_out(skill) {
        return Ok(Contents::Other(reason));
    }
    // The text is parsed again, so that an error in a case has its line.
    let requests = if outline.has_tasks() {
        requests::<false>(outline.shape, &source, shown)?
    } else {
        requests::<true>(outline.shape, &source, shown)?
    };
    Ok(Contents::Requests(requests))
}

/// A file that is parsed, but not yet read as cases.
struct CaseFileOutline<'a> {
    whole: &'a Value,
    shape: Shape,
    /// The parts of it that may be cases.
    items: &'a [Value],
    is_yaml: bool,
}

impl<'a> CaseFileOutline<'a> {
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
        match self.shape {
            // `{"skills": ["notes"], "query": "…"}` or `{"prompt": "…"}`
            Shape::OneCase => self.names_skills() || self.any_item_has(&["prompt"]),
            // `[{"prompt": "…"}]`
            Shape::BareList => !self.has_queries() && !self.has_verdicts(),
            Shape::ListUnderKey => self.has_tasks_under_key(),
        }
    }

    fn has_tasks_under_key(&self) -> bool {
        // `{"should_trigger": false, "cases": […]}`: to take these for tasks would invert them.
        if has_key(self.whole, &VERDICT_KEYS) {
            return false;
        }
        // `{"skills": ["notes"], "cases": [{"query": "…"}]}`
        if self.names_skills() {
            return !self.has_verdicts();
        }
        // `{"evals": [{"prompt": "…"}]}`. There one task may have a verdict while the others need none.
        let is_from_skill_creator = self.whole["evals"].is_array();
        if is_from_skill_creator {
            return !self.has_queries();
        }
        !self.has_queries() && !self.has_verdicts()
    }

    fn names_skills(&self) -> bool {
        self.whole["skills"].is_array()
    }

    /// A task is called a `prompt`. The other words are for requests that may or may not need the skill.
    fn has_queries(&self) -> bool {
        self.any_item_has(&["query", "question"])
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
