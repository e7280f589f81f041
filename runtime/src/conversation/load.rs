//! `load_skill`, and the host's own ways to load a skill.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::json;
use skills_core::spec::SKILL_MD;

use super::layout::Presentation;
use super::reply::quoted;
use super::state::{Active, fingerprint};
use super::{Conversation, ErrorKind, Output, Tool, ToolError};
use crate::Skill;
use crate::registry::Snapshot;

impl Conversation {
    /// Loads a skill because the user called for it, as with `/name`. Put the text in the chat.
    ///
    /// It works for a skill that is hidden from the model, which may then read that skill's files.
    /// It gives the full text even if the skill is loaded already.
    ///
    /// # Errors
    ///
    /// If there is no such skill, or it has `user-invocable: false`.
    pub fn activate(&mut self, name: &str) -> Result<Output, ToolError> {
        let snapshot = self.registry.snapshot();
        match snapshot.get(name) {
            Some(skill) if skill.is_user_invocable() => {
                let output = self.present(skill, &self.directory(skill));
                self.active.last_mut().into_iter().for_each(|active| active.by_user = true);
                Ok(output)
            }
            Some(_) => Err(ToolError::new(
                ErrorKind::NotUserInvocable,
                format!("Only the model can load the skill {}.", quoted(name)),
            )),
            None if snapshot.skills().is_empty() => {
                Err(ToolError::new(ErrorKind::SkillUnavailable, "No skills are available."))
            }
            None => Err(no_such_skill(
                name,
                snapshot.skills().iter().filter(|skill| skill.is_user_invocable()),
            )),
        }
    }

    /// The full text of each active skill again, in the order of loading. Put them back in the
    /// chat after compacting it.
    pub fn reinject(&mut self) -> Vec<Output> {
        self.active().iter().map(|skill| self.present(skill, &self.directory(skill))).collect()
    }

    pub(super) fn load(&mut self, snapshot: &Snapshot, name: &str) -> Result<Output, ToolError> {
        let skill = snapshot.get(name.trim()).filter(|skill| skill.is_model_invocable());
        let skill = skill.ok_or_else(|| no_such_skill(name, snapshot.offered()))?;
        let directory = self.directory(skill);
        let now = record(skill, &directory);
        if !self
            .active
            .iter()
            .any(|was| (&was.name, &was.fingerprint) == (&now.name, &now.fingerprint))
        {
            return Ok(self.present(skill, &directory));
        }
        Ok(Output {
            text: format!(
                "The skill {} is already loaded. Follow its instructions above.",
                quoted(skill.name())
            ),
            data: json!({"name": skill.name(), "already_loaded": true}),
        })
    }

    /// The skill's real folder, if it has one or there is a cache to make one in.
    pub(super) fn directory(&self, skill: &Skill) -> Option<io::Result<PathBuf>> {
        let own = skill.location().and_then(Path::parent).map(|dir| Ok(dir.into()));
        #[cfg(feature = "extract")]
        let own = own.or_else(|| Some(skill.extract(self.cache_dir.as_ref()?)));
        own
    }

    /// Renders the skill, and marks it as loaded.
    fn present(&mut self, skill: &Skill, directory: &Option<io::Result<PathBuf>>) -> Output {
        let by_user = self.active.iter().any(|was| was.name == skill.name() && was.by_user);
        self.forget(skill.name());
        self.active.push(Active { by_user, ..record(skill, directory) });

        let presentation = Presentation {
            skill,
            directory: directory.as_ref().map(Result::as_ref),
            listed_resources: self.listed_resources,
            read_tool: self.names.tool(Tool::ReadResource),
        };
        let frame = self.layout.frame(&presentation, self.result_bytes / 2);
        let room = self.result_bytes.saturating_sub(frame.before.len() + frame.after.len());
        // A long body goes on as the same bytes of `SKILL.md`.
        let page = self.page(SKILL_MD, &skill.text()[..frame.body.end], frame.body.start, room);
        let resources: Vec<_> =
            skill.resources().take(self.listed_resources).map(|file| file.path()).collect();
        let data = json!({
            "name": skill.name(),
            "already_loaded": false,
            "description": skill.description(),
            "origin": skill.origin().to_string(),
            "directory": presentation.directory.and_then(Result::ok).map(|dir| dir.to_string_lossy()),
            "allowed_tools": skill.allowed_tools().collect::<Vec<_>>(),
            "compatibility": skill.compatibility(),
            "more_resources": skill.resources().len() - resources.len(),
            "resources": resources,
            "content": page.content,
            "next_offset": page.next_offset,
        });
        Output { text: [&frame.before, page.content, &page.note, &frame.after].concat(), data }
    }
}

fn record(skill: &Skill, directory: &Option<io::Result<PathBuf>>) -> Active {
    let directory = directory.as_ref().and_then(|dir| dir.as_deref().ok());
    Active { name: skill.name().into(), fingerprint: fingerprint(skill, directory), by_user: false }
}

pub(super) fn no_such_skill<'a>(
    name: &str,
    candidates: impl Iterator<Item = &'a Skill> + Clone,
) -> ToolError {
    ToolError::not_found(
        &format!("There is no skill {}.", quoted(name)),
        name,
        candidates.map(Skill::name),
    )
}
