//! The shapes of files of cases that are in public use.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use skills_check::fs::{Disk, FileSystem};
use skills_check::text_file::TextFile;
use skills_core::text::quoted;

use super::files::is_yaml;
use super::request::{NESTING_KEYS, QUERY_KEYS, Request, VERDICT_KEYS, Written, meant_by};
use crate::output::tell;

const LIST_KEYS: [&str; 4] = ["evals", "cases", "expects", "scenarios"];

pub(super) enum Contents {
    Requests(Vec<Request>),
    /// Such as a grader's results. It says why there is nothing to run.
    Other(&'static str),
}

#[derive(Deserialize)]
struct Listed<const NEEDS_VERDICT: bool> {
    #[serde(alias = "cases", alias = "expects", alias = "scenarios")]
    evals: Vec<Written<NEEDS_VERDICT>>,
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
    let listed = LIST_KEYS.iter().find_map(|key| whole[key].as_array());
    let (shape, items) = match (whole.as_array(), listed) {
        (Some(items), _) => (Shape::BareList, &items[..]),
        (None, Some(items)) => (Shape::ListUnderKey, &items[..]),
        (None, None) => (Shape::OneCase, std::slice::from_ref(&whole)),
    };
    if shape == Shape::ListUnderKey {
        let has_cases = |list: &&Value| {
            list.as_array().is_some_and(|items| items.iter().any(|item| has_key(item, &QUERY_KEYS)))
        };
        let lists = whole.as_object().into_iter().flatten().filter(|(_, list)| has_cases(list));
        for (key, _) in lists.filter(|(key, _)| !LIST_KEYS.contains(&key.as_str())) {
            tell(
                "note",
                &format!(
                    "{shown}: left out the list {}, because its name is not known",
                    quoted(key)
                ),
            );
        }
    }
    let has = |keys: &[&str]| items.iter().any(|item| has_key(item, keys));
    let has_verdicts = has(&VERDICT_KEYS);
    let for_skills = whole["skills"].as_array();
    if !has(&QUERY_KEYS) && !has_verdicts {
        return Ok(Contents::Other("it has no `query`, `prompt` or `question`"));
    } else if !has_verdicts && is_yaml(path) {
        return Ok(Contents::Other("it has no `should_trigger` or `expected_skill`"));
    } else if !has_verdicts && for_skills.is_some_and(|names| !names.contains(&skill.into())) {
        return Ok(Contents::Other("its `skills` do not name this skill"));
    }

    // Without a verdict, a case counts only where its shape says that it is a task for the skill.
    let are_tasks = match shape {
        _ if has(&["expected_skill"]) || is_yaml(path) => false,
        Shape::ListUnderKey if has_key(&whole, &VERDICT_KEYS) => false,
        Shape::ListUnderKey if for_skills.is_some() => !has_verdicts,
        // In skill-creator's file, one task may have a verdict while the others need none.
        Shape::ListUnderKey => {
            !has(&["query", "question"]) && (whole["evals"].is_array() || !has_verdicts)
        }
        Shape::BareList => !has_verdicts && !has(&["query", "question"]),
        Shape::OneCase => for_skills.is_some() || has(&["prompt"]),
    };
    let requests = if are_tasks {
        requests::<false>(shape, &source, shown)
    } else {
        requests::<true>(shape, &source, shown)
    };
    requests.map(Contents::Requests)
}

/// Whether `item` has one of `keys`, even misspelt.
fn has_key(item: &Value, keys: &[&str]) -> bool {
    let maps = NESTING_KEYS.iter().map(|key| &item[key]).chain([item]).filter_map(Value::as_object);
    maps.flat_map(|map| map.keys()).filter_map(|key| meant_by(key)).any(|key| keys.contains(&key))
}

fn requests<const NEEDS_VERDICT: bool>(
    shape: Shape,
    source: &TextFile,
    shown: &str,
) -> Result<Vec<Request>> {
    let written = match shape {
        Shape::BareList => parse(source, shown)?,
        Shape::ListUnderKey => parse::<Listed<NEEDS_VERDICT>>(source, shown)?.evals,
        Shape::OneCase => vec![parse(source, shown)?],
    };
    Ok(written.into_iter().map(|Written(request)| request).collect())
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
