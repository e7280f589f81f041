//! Turns what authors keep in a skill's `evals/` into cases, and guesses no verdict.

use std::path::Path;

use anyhow::{Result, ensure};
use skills_core::text::{quoted, shorten};
use skills_read::load::{PlaceKind, UsableSkill};

use super::files;
use super::request::Request;
use super::shapes::{self, Contents};
use crate::output::{counted, tell};

pub struct Case {
    /// The skill that has the file.
    pub skill: String,
    pub query: String,
    pub expected: Expected,
    pub file: String,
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

/// Reads the cases of skills, and names each file or case that it leaves out.
pub struct Reader<'a> {
    /// The names of all the skills that compete.
    pub names: &'a [&'a str],
    pub shown: &'a dyn Fn(&Path) -> String,
    pub cases: Vec<Case>,
    pub has_errors: bool,
}

impl Reader<'_> {
    pub fn read(&mut self, skill: &UsableSkill) -> Result<()> {
        if skill.place.kind == PlaceKind::File {
            return Ok(());
        }
        let files = files::find(&skill.place.dir)?;
        for path in &files.to_read {
            if let Err(error) = self.read_file(skill, path) {
                tell("error", &error.to_string());
                self.has_errors = true;
            }
        }
        for (path, reason) in &files.passed_over {
            tell("note", &format!("{}: left out, because {reason}", (self.shown)(path)));
        }
        Ok(())
    }

    fn read_file(&mut self, skill: &UsableSkill, path: &Path) -> Result<()> {
        let file = (self.shown)(path);
        let requests = match shapes::read(path, &file, &skill.name)? {
            Contents::Requests(requests) => requests,
            Contents::Other(reason) => {
                tell("note", &format!("{file}: left out, because {reason}"));
                return Ok(());
            }
        };
        let mut tasks_for_users = 0;
        for request in requests {
            let expected = match self.verdict(&request, &skill.name, &file)? {
                Some(expected) => expected,
                None if !skill.model_invocable => {
                    tasks_for_users += 1;
                    continue;
                }
                None if self.may_be_for_another(&request, &skill.name) => {
                    let query = quoted(&shorten(&request.query, 40));
                    let reason = "what it expects speaks of another skill; add `should_trigger`";
                    tell("note", &format!("{file}: left out {query}, because {reason}"));
                    continue;
                }
                None => Expected::Own,
            };
            self.cases.push(Case {
                skill: skill.name.clone(),
                query: request.query,
                expected,
                file: file.clone(),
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
        if !self.names.contains(&name.as_str()) {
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

    /// Authors write "should defer to the emails skill" in a task that is not for their skill at all.
    fn may_be_for_another(&self, request: &Request, own: &str) -> bool {
        let prose = request.expected_output.to_lowercase().replace(['`', '"', '*', '“', '”'], "");
        let words: Vec<_> = prose.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
        let is_other_skill = |name: &str| name != own && self.names.contains(&name);
        words.windows(2).any(|pair| match pair {
            [name, "skill"] | ["skill", name] => is_other_skill(name),
            ["defer", "to"] | ["not", "trigger" | "activate"] => true,
            _ => false,
        })
    }
}
