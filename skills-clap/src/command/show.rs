//! `list` and `get`, which read only the binary.

use std::io::{self, IsTerminal};

use serde_json::{Value, json};
use skills_core::declared::old_names;
use skills_core::spec::SKILL_MD;
use skills_runtime::__private::portable_files;
use skills_runtime::Skill;
use skills_write::{WantedFile, WantedFiles};

use super::arguments::Options;
use super::results::JSON_VERSION;
use crate::terminal::{note, print, visible};

pub(super) fn list(skills: &[&'static Skill], options: &Options) -> io::Result<()> {
    if options.json {
        let skills = skills.iter().map(|skill| skill_json(skill)).collect::<io::Result<Value>>()?;
        let list = json!({"version": JSON_VERSION, "skills": skills});
        return print(format!("{list:#}\n"));
    }
    let mut text = String::new();
    for skill in skills {
        let description = skill.description().split_whitespace().collect::<Vec<_>>().join(" ");
        let mark = if skill.is_model_invocable() { "" } else { " (only when the user asks)" };
        text += &format!("{}{mark}: {description}\n", skill.name());
    }
    print(visible(&text))
}

fn skill_json(skill: &Skill) -> io::Result<Value> {
    Ok(json!({
        "name": skill.name(),
        "description": skill.description(),
        "model_invocable": skill.is_model_invocable(),
        "requires": Value::from_iter(skill.requires()),
        "files": paths(&portable_files(skill)?),
    }))
}

pub(super) fn get(
    skills: &[&'static Skill],
    name: Option<&str>,
    path: Option<&str>,
    options: &Options,
) -> io::Result<()> {
    let skill = match (name, skills) {
        (Some(name), _) => find(skills, name)?,
        (None, [only]) => only,
        _ => return Err(io::Error::other(format!("name one of the skills: {}", names(skills)))),
    };
    // `../NAME/` leads to another skill.
    let file = path.unwrap_or(SKILL_MD);
    let (skill, file) = match file.strip_prefix("../").and_then(|rest| rest.split_once('/')) {
        Some((other_skill, rest)) => (find(skills, other_skill)?, rest),
        None => (skill, file.trim_start_matches("./")),
    };
    let files = portable_files(skill)?;
    let Some(WantedFile { bytes, .. }) = files.get(file) else {
        return Err(io::Error::other(format!(
            "the skill `{}` has no file `{file}`; its files are: {}",
            skill.name(),
            paths(&files).join(", ")
        )));
    };
    if options.json {
        return print_as_json(skill, file, bytes);
    }
    if io::stdout().is_terminal() {
        print(visible(&String::from_utf8_lossy(bytes).replace("\r\n", "\n")))?;
    } else {
        print(bytes)?;
    }
    if path.is_none() && files.len() > 1 {
        note(&format!("note: `get {} PATH` prints the other files of this skill", skill.name()));
    }
    Ok(())
}

fn print_as_json(skill: &Skill, path: &str, bytes: &[u8]) -> io::Result<()> {
    let Ok(content) = str::from_utf8(bytes) else {
        let message = format!("`{path}` is not UTF-8 text, so JSON cannot hold it");
        return Err(io::Error::other(message));
    };
    let file =
        json!({"version": JSON_VERSION, "name": skill.name(), "path": path, "content": content});
    print(format!("{file:#}\n"))
}

pub(super) fn find(skills: &[&'static Skill], name: &str) -> io::Result<&'static Skill> {
    skills.iter().copied().find(|skill| skill.name() == name).ok_or_else(|| {
        let successor = skills.iter().find(|skill| old_names(skill.frontmatter()).contains(&name));
        io::Error::other(match successor {
            Some(skill) => format!("the skill `{name}` is now called `{}`", skill.name()),
            None => format!("there is no skill `{name}`; the skills are: {}", names(skills)),
        })
    })
}

fn names(skills: &[&'static Skill]) -> String {
    skills.iter().map(|skill| skill.name()).collect::<Vec<_>>().join(", ")
}

/// The paths of `files`, with `SKILL.md` first.
fn paths<'a>(files: &'a WantedFiles) -> Vec<&'a str> {
    let mut paths = vec![SKILL_MD];
    paths.extend(files.keys().map(String::as_str).filter(|path| *path != SKILL_MD));
    paths
}
