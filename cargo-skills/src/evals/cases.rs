//! Turns what authors keep in a skill's `evals/` into cases, and guesses no verdict.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use skills_core::text::{counted, quoted, shorten};
use skills_read::config::{Root, RootKind};
use skills_read::fs::{Disk, EntryKind, FileSystem};
use skills_read::load::{PlaceKind, UsableSkill};
use skills_runtime::__private::as_embedded;
use skills_runtime::Registry;

use super::case_file::{self, Request, has_extension, is_yaml};
use crate::output::tell;
use crate::project::Target;

/// Other folders in `evals/` have the inputs of tasks, which may be any JSON.
const CASE_FOLDERS: [&str; 4] = ["evals", "evals/scenarios", "evals/tasks", "evaluations"];
const CASE_FILES: [&str; 3] = ["evals.json", "eval.yaml", "eval.yml"];

pub struct Case {
    /// The skill that has the file.
    pub skill: String,
    pub query: String,
    pub expected: Expected,
    pub file: String,
    /// The skills that compete for it.
    pub registry: Registry,
}

#[derive(PartialEq, Eq)]
pub enum Expected {
    /// The case's own skill must load.
    Own,
    /// It must not, and any other may.
    NotOwn,
    /// This other skill must load.
    Other(String),
    NoSkill,
}

/// The cases of `skills`, which are those of `target`, and whether any of their files has an error.
pub fn read(target: &Target, skills: Vec<UsableSkill>) -> Result<(Vec<Case>, bool)> {
    let mut files = Vec::new();
    for skill in skills.iter().filter(|skill| skill.place.kind != PlaceKind::File) {
        files.push((skill.name.clone(), skill.model_invocable, find_files(&skill.place.dir)?));
    }
    let registry = neighbours(target).into_iter().chain(skills).map(as_embedded).collect();
    let mut reader = Reader { target, registry, cases: Vec::new() };
    let mut has_errors = false;
    for (name, is_model_invocable, paths) in files {
        for path in paths {
            if let Err(error) = reader.read_file(&name, is_model_invocable, &path) {
                tell("error", &error.to_string());
                has_errors = true;
            }
        }
    }
    Ok((reader.cases, has_errors))
}

/// The skills around those that were picked by path. Alone, a skill would win every request.
fn neighbours(target: &Target) -> Vec<UsableSkill> {
    let mut roots = Vec::new();
    for root in &target.roots {
        if let RootKind::Picked { home: Some(skills_dir) } = &root.kind {
            roots.push(Root::at(skills_dir));
        }
    }
    if roots.is_empty() {
        return Vec::new();
    }
    if target.settings.package_dir.is_some() {
        roots.extend(target.settings.roots());
    }
    roots.sort_by(|a, b| a.path.cmp(&b.path));
    roots.dedup_by(|a, b| a.path == b.path);
    target.load_roots(&roots).skills
}

/// Reads the cases of skills, and names each file or case that it leaves out.
struct Reader<'a> {
    target: &'a Target,
    registry: Registry,
    cases: Vec<Case>,
}

impl Reader<'_> {
    fn read_file(&mut self, skill: &str, is_model_invocable: bool, path: &Path) -> Result<()> {
        let file = self.target.shown(path);
        if let Some(reason) = reason_to_pass_over(path) {
            tell("note", &format!("{file}: left out, because {reason}"));
            return Ok(());
        }
        let mut tasks_for_users = 0;
        for request in case_file::read(path, &file, skill)? {
            let expected = match self.verdict(&request, skill, &file)? {
                Some(expected) => expected,
                None if !is_model_invocable => {
                    tasks_for_users += 1;
                    continue;
                }
                None if self.may_be_for_another(&request, skill) => {
                    let query = quoted(&shorten(&request.query, 40));
                    let reason = "what it expects speaks of another skill; add `should_trigger`";
                    tell("note", &format!("{file}: left out {query}, because {reason}"));
                    continue;
                }
                None => Expected::Own,
            };
            self.cases.push(Case {
                skill: skill.into(),
                query: request.query,
                expected,
                file: file.clone(),
                registry: self.registry.clone(),
            });
        }
        if tasks_for_users > 0 {
            let tasks = counted(tasks_for_users, "task");
            let reason = "only a user can load this skill";
            tell("note", &format!("{file}: left out {tasks}, because {reason}"));
        }
        Ok(())
    }

    /// What the request's own keys say. A task has none.
    fn verdict(&self, request: &Request, own: &str, file: &str) -> Result<Option<Expected>> {
        let name = match (&request.expected_skill, request.should_trigger) {
            (Some(Some(name)), _) => name,
            (Some(None), _) => return Ok(Some(Expected::NoSkill)),
            (None, Some(true)) => return Ok(Some(Expected::Own)),
            (None, Some(false)) => return Ok(Some(Expected::NotOwn)),
            (None, None) => return Ok(None),
        };
        let query = quoted(&request.query);
        if name == own {
            ensure!(
                request.should_trigger != Some(false),
                "{file}: `should_trigger` is false for {query}, but `expected_skill` names this skill"
            );
            return Ok(Some(Expected::Own));
        }
        if !self.competes(name) {
            ensure!(
                request.should_trigger == Some(false),
                "{file}: `expected_skill` is {} for {query}, and there is no such skill; if it comes from \
                 elsewhere, add `\"should_trigger\": false`",
                quoted(name)
            );
            return Ok(Some(Expected::NotOwn));
        }
        Ok(Some(Expected::Other(name.clone())))
    }

    fn competes(&self, name: &str) -> bool {
        self.registry.get(name).is_some_and(|skill| skill.name() == name)
    }

    /// Authors write "should defer to the emails skill" in a task that is not for their skill at all.
    fn may_be_for_another(&self, request: &Request, own: &str) -> bool {
        let prose = request.expected_output.to_lowercase().replace(['`', '"', '*', '“', '”'], "");
        let words: Vec<_> = prose.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
        let is_other_skill = |name: &str| name != own && self.competes(name);
        words.windows(2).any(|pair| match pair {
            [name, "skill"] | ["skill", name] => is_other_skill(name),
            ["defer", "to"] | ["not", "trigger" | "activate"] => true,
            _ => false,
        })
    }
}

/// The files that may have cases of the skill in `dir`, even if they are excluded from the binary.
fn find_files(dir: &Path) -> Result<Vec<PathBuf>> {
    let beside_skill_md =
        CASE_FILES.iter().map(|name| dir.join(name)).filter(|file| file.is_file());
    let mut files: Vec<_> = beside_skill_md.collect();
    let folders = CASE_FOLDERS.map(|folder| dir.join(folder));
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        let entries =
            Disk.entries(folder).with_context(|| format!("cannot list {}", folder.display()))?;
        for (name, _) in entries {
            let path = folder.join(&name);
            let is_hidden = name.as_encoded_bytes().starts_with(b".");
            if !is_hidden && !folders.contains(&path) {
                files.push(path);
            }
        }
    }
    Ok(files)
}

fn reason_to_pass_over(path: &Path) -> Option<&'static str> {
    if path.is_dir() {
        return Some("only `scenarios` and `tasks` are searched for cases");
    }
    let is_json_or_yaml = has_extension(path, "json") || is_yaml(path);
    if !Disk.is(EntryKind::File, path) || !is_json_or_yaml {
        return Some("it is not a JSON or YAML file");
    }
    None
}
