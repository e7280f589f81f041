//! `list` and `get`, which read only the binary.

use std::io::{self, IsTerminal};

use serde_json::{Value, json};
use skills_runtime::__private::portable_files;
use skills_runtime::Skill;
use skills_write::{WantedFile, WantedFiles};

use super::arguments::Options;
use super::results::JSON_VERSION;
use crate::terminal::{note, print, visible};

const SKILL_MD: &str = "SKILL.md";

pub(super) fn list(skills: &[&'static Skill], options: &Options) -> io::Result<()> {
    if options.json {
        let each = skills.iter().map(|skill| {
            Ok(json!({
                "name": skill.name(),
                "description": skill.description(),
                "model_invocable": skill.is_model_invocable(),
                "requires": Value::from_iter(skill.requires()),
                "files": paths(&portable_files(skill)?),
            }))
        });
        return print(format!(
            "{:#}\n",
            json!({"version": JSON_VERSION, "skills": each.collect::<io::Result<Value>>()?})
        ));
    }
    let lines = skills.iter().map(|skill| {
        let description: Vec<_> = skill.description().split_whitespace().collect();
        let mark = if skill.is_model_invocable() { "" } else { " (only when the user asks)" };
        format!("{}{mark}: {}\n", skill.name(), description.join(" "))
    });
    print(visible(&lines.collect::<String>()))
}

pub(super) fn get(
    skills: &[&'static Skill],
    name: Option<&str>,
    path: Option<&str>,
    options: &Options,
) -> io::Result<()> {
    let skill = match name {
        Some(name) => find(skills, name)?,
        None => skills.first().copied().filter(|_| skills.len() == 1).ok_or_else(|| {
            io::Error::other(format!("name one of the skills: {}", names(skills)))
        })?,
    };
    let asked = path.unwrap_or(SKILL_MD);
    let (skill, asked) = match asked.strip_prefix("../").and_then(|rest| rest.split_once('/')) {
        Some((sibling, rest)) => (find(skills, sibling)?, rest),
        None => (skill, asked.trim_start_matches("./")),
    };
    let files = portable_files(skill)?;
    let Some(WantedFile { bytes, .. }) = files.get(asked) else {
        let (name, paths) = (skill.name(), paths(&files).join(", "));
        return Err(io::Error::other(format!(
            "the skill `{name}` has no file `{asked}`; its files are: {paths}"
        )));
    };
    if options.json {
        let content = str::from_utf8(bytes).map_err(|_| {
            io::Error::other(format!("`{asked}` is not UTF-8 text, so JSON cannot hold it"))
        })?;
        let file = json!({"version": JSON_VERSION, "name": skill.name(), "path": asked, "content": content});
        return print(format!("{file:#}\n"));
    }
    match io::stdout().is_terminal() {
        true => print(visible(&String::from_utf8_lossy(bytes).replace("\r\n", "\n")))?,
        false => print(bytes)?,
    }
    if path.is_none() && files.len() > 1 {
        note(&format!("note: `get {} PATH` prints the other files of this skill", skill.name()));
    }
    Ok(())
}

pub(super) fn find(skills: &[&'static Skill], name: &str) -> io::Result<&'static Skill> {
    skills.iter().copied().find(|skill| skill.name() == name).ok_or_else(|| {
        io::Error::other(format!("there is no skill `{name}`; the skills are: {}", names(skills)))
    })
}

fn names(skills: &[&'static Skill]) -> String {
    skills.iter().map(|skill| skill.name()).collect::<Vec<_>>().join(", ")
}

fn paths<'a>(files: &'a WantedFiles) -> Vec<&'a str> {
    [SKILL_MD]
        .into_iter()
        .chain(files.keys().map(String::as_str).filter(|path| *path != SKILL_MD))
        .collect()
}
