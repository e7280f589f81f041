//! Reads the requests that authors keep in a skill's `evals/`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use skills_check::fs::{Disk, FileSystem, Kind};
use skills_check::source::Source;

pub struct Case {
    pub skill: String,
    pub query: String,
    pub should_trigger: bool,
    pub file: String,
}

pub enum Requests {
    /// Of `{query, should_trigger}`.
    Triggers(Vec<Request>),
    /// skill-creator's `evals.json`, whose tasks are all for the skill.
    Tasks(Vec<Request>),
    /// Such as a grader's results.
    Other,
}

#[derive(Deserialize)]
pub struct Request {
    #[serde(alias = "prompt")]
    pub query: Query,
    pub should_trigger: bool,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Query(pub String);

impl TryFrom<String> for Query {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim().is_empty() { Err("the request is empty") } else { Ok(Self(text)) }
    }
}

#[derive(Deserialize)]
struct Tasks {
    evals: Vec<Task>,
}

#[derive(Deserialize)]
struct Task {
    #[serde(alias = "query")]
    prompt: Query,
    should_trigger: Option<bool>,
}

/// The JSON files directly in the `evals` folder of the skill in `dir`, even if it is excluded
/// from the binary.
pub fn files(dir: &Path) -> Result<Vec<PathBuf>> {
    let dir = dir.join("evals");
    if !dir.is_dir() {
        return Ok(Vec::new());
    }
    let entries =
        Disk.entries(&dir).map_err(|error| anyhow!("cannot list {}: {error}", dir.display()))?;
    let visible =
        entries.into_iter().filter(|(name, _)| !name.as_encoded_bytes().starts_with(b"."));
    let is_json =
        |path: &PathBuf| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
    Ok(visible
        .map(|(name, _)| dir.join(name))
        .filter(|path| is_json(path) && Disk.is(Kind::File, path))
        .collect())
}

/// Reads the file at `path`. An error starts with `shown`, and the line.
pub fn read(path: &Path, shown: &str) -> Result<Requests> {
    let source =
        Source::decode(path, &Disk.read_all(path).map_err(|error| anyhow!("{shown}: {error}"))?);
    if let Some(damage) = &source.damage {
        bail!(
            "{shown}:{}: this is not UTF-8; save the file as UTF-8",
            source.line_and_column(damage.start).0
        );
    }
    let parse = |text| -> serde_json::Result<_> {
        let any: serde_json::Value = serde_json::from_str(text)?;
        let has = |key| {
            any.as_array().is_some_and(|items| items.iter().any(|item| item.get(key).is_some()))
        };
        let tasks = if has("query") || has("should_trigger") {
            return Ok(Requests::Triggers(serde_json::from_str(text)?));
        } else if any.get("evals").is_some() {
            serde_json::from_str::<Tasks>(text)?.evals
        } else if has("prompt") {
            serde_json::from_str(text)?
        } else {
            return Ok(Requests::Other);
        };
        let request = |task: Task| Request {
            query: task.prompt,
            should_trigger: task.should_trigger.unwrap_or(true),
        };
        Ok(Requests::Tasks(tasks.into_iter().map(request).collect()))
    };
    parse(&source.text).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let message = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        anyhow!("{shown}:{line}:{column}: {message}")
    })
}
