//! Turns what authors keep in a skill's `evals/` into cases, and guesses no verdict.

use std::path::Path;

use anyhow::{Result, ensure};
use skills_check::load::{PlaceKind, UsableSkill};
use skills_core::text::{quoted, shorten};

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
    /// Those of all the skills that compete.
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
        let leave_out = |what: &str, reason: &str| {
            tell("note", &format!("{file}: left out{what}, because {reason}"))
        };
        let requests = match shapes::read(path, &file, &skill.name)? {
            Contents::Requests(requests) => requests,
            Contents::Other(reason) => {
                leave_out("", reason);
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
                    let what = format!(" {}", quoted(&shorten(&request.query, 40)));
                    leave_out(
                        &what,
                        "what it expects speaks of another skill; add `should_trigger`",
                    );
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
            leave_out(
                &format!(" {}", counted(tasks_for_users, "task")),
                "only a user can load this skill",
            );
        }
        Ok(())
    }

    /// What the request's own keys say. A task has none.
    fn verdict(&self, request: &Request, own: &str, file: &str) -> Result<Option<Expected>> {
        let Some(named) = &request.expected_skill else {
            return Ok(request
                .should_trigger
                .map(|should| if should { Expected::Own } else { Expected::NotOwn }));
        };
        let Some(name) = named else { return Ok(Some(Expected::NoSkill)) };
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
        let prose = request.expected_output.to_lowercase().replace('`', "");
        let words: Vec<_> = prose.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
        words.windows(2).any(|pair| match pair {
            [name, "skill"] => *name != own && self.names.contains(name),
            ["defer", "to"] | ["not", "trigger" | "activate"] => true,
            ["skill", name] => *name != own && self.names.contains(name),
            _ => false,
        })
    }
}
