//! What the host does in a conversation, as opposed to the model.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::chat::Conversation;
use super::reply::{ErrorKind, Output, ToolError, quoted};
use super::state::{State, StateError};
use super::tools::load::present;
use super::view::no_such_skill;
use crate::skill::Skill;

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
        let (view, state) = self.split();
        let snapshot = &view.snapshot;
        match snapshot.get(name) {
            Some(skill) if skill.is_user_invocable() => {
                let directory = view.directory(state, skill);
                let output = present(&view, state, skill, &directory);
                state.active.last_mut().into_iter().for_each(|active| active.by_user = true);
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
        let (view, state) = self.split();
        let skills: Vec<_> = view.active(state).cloned().collect();
        skills
            .iter()
            .map(|skill| {
                let directory = view.directory(state, skill);
                present(&view, state, skill, &directory)
            })
            .collect()
    }

    /// The skill called `name`, if the model may use its files: it is offered, or the user
    /// activated it. Look skills up with this in a tool of your own, such as one that runs scripts.
    ///
    /// # Errors
    ///
    /// If there is no such skill. The message does not give away one that is hidden.
    pub fn usable_skill(&self, name: &str) -> Result<Skill, ToolError> {
        self.view().usable(&self.state, name).cloned()
    }

    /// The skills that were loaded and are still in the registry, in the order of loading.
    #[must_use]
    pub fn active(&self) -> Vec<Skill> {
        self.view().active(&self.state).cloned().collect()
    }

    /// The `allowed-tools` of the active skills, each once. Enforcing them is the host's job.
    #[must_use]
    pub fn allowed_tools(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let view = self.view();
        let tools = view.active(&self.state).flat_map(Skill::allowed_tools);
        tools.filter(|&tool| seen.insert(tool)).map(String::from).collect()
    }

    /// Forgets that a skill was loaded, as after compacting it out of the chat. The next load
    /// gives its full text.
    pub fn forget(&mut self, name: &str) {
        self.state.forget(name);
    }

    /// [Forgets](Self::forget) every skill.
    pub fn forget_all(&mut self) {
        self.state.active.clear();
    }

    /// What is loaded, as a JSON object with the one entry `key`, to merge into the host's state.
    ///
    /// ```
    /// # static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!("skills");
    /// # let registry = skills_runtime::Registry::from(&SKILLS);
    /// let mut conversation = registry.conversation();
    /// conversation.activate("code-review")?;
    /// let saved = conversation.save_state("skills");
    /// assert_eq!(saved["skills"]["version"], 1);
    ///
    /// let mut resumed = registry.conversation();
    /// resumed.restore_state(&saved, "skills")?;
    /// assert_eq!(resumed.active()[0].name(), "code-review");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn save_state(&self, key: &str) -> Value {
        json!({key: self.state.save()})
    }

    /// Replaces what is loaded with what was saved under `key` in `state`. A skill that is no
    /// longer in the registry is remembered, in case it comes back.
    ///
    /// # Errors
    ///
    /// If `key` holds no state that this release can read. The conversation is then unchanged.
    pub fn restore_state(&mut self, state: &Value, key: &str) -> Result<(), StateError> {
        self.state = State::restore(state.get(key).ok_or(StateError::Missing)?)?;
        Ok(())
    }
}
