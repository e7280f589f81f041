//! What the host does in a conversation, as opposed to the model.

use serde_json::{Value, json};

use super::chat::Conversation;
use super::next_step;
use super::reply::{ErrorKind, Output, ToolError, quoted};
use super::state::{ActiveSkill, State, StateError};
use super::tools::load::LoadedSkill;
use super::view::only_match;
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
        self.activate_as(name, self.options.default_arguments())
    }

    /// As [`activate`](Self::activate), and fills in the body by Claude Code's rules.
    ///
    /// | In the body | Becomes |
    /// |---|---|
    /// | `$ARGUMENTS` | All of `arguments`, as typed |
    /// | `$0`, `$ARGUMENTS[0]` | One word, counted from 0. Quotes group words. If there are too few, it stays |
    /// | `$name` | The word at that name's position in the skill's `arguments` key, or nothing |
    /// | `\$0`, `\$ARGUMENTS`, `\$name` | The same without the backslash |
    /// | `${CLAUDE_SKILL_DIR}`, `{baseDir}` | The skill's folder, if it has one |
    /// | `${NAME}` | What [`with_variable`](Self::with_variable) set |
    ///
    /// If the body has no place for the arguments, `ARGUMENTS: …` follows it. What is inserted is
    /// never expanded again, and `` !`command` `` is never run.
    ///
    /// # Errors
    ///
    /// As for `activate`.
    pub fn activate_with(&mut self, name: &str, arguments: &str) -> Result<Output, ToolError> {
        self.activate_as(name, Some(arguments.trim().into()))
    }

    /// [Activates](Self::activate_with) the skill that a message such as `/fix 42` calls for. It is
    /// `None` if the message names no skill, and so is ordinary text or a command of your own.
    ///
    /// ```
    /// # use skills_runtime::{Registry, Skill};
    /// let fix = Skill::builder("fix", "Fixes an issue.").body("Fix issue $0.").build()?;
    /// let mut conversation = Registry::from_iter([fix]).conversation();
    /// assert!(conversation.slash("/fix 42").unwrap()?.text().contains("Fix issue 42."));
    /// assert!(conversation.slash("/usr/bin is full").is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn slash(&mut self, message: &str) -> Option<Result<Output, ToolError>> {
        let command = message.trim_start().strip_prefix('/')?;
        let (name, arguments) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        if self.view().snapshot.meant_by(name, |_| true).is_empty() {
            return None;
        }
        Some(self.activate_with(name, arguments))
    }

    fn activate_as(&mut self, name: &str, arguments: Option<String>) -> Result<Output, ToolError> {
        let view = self.view();
        let snapshot = &view.snapshot;
        if snapshot.is_empty() {
            return Err(ToolError::new(ErrorKind::SkillUnavailable, "No skills are available."));
        }
        let for_users = snapshot.skills().filter(|skill| skill.is_user_invocable());
        let skill = only_match(name, &snapshot.meant_by(name, |_| true), for_users)?;
        if !skill.is_user_invocable() {
            let message = format!("Only the model can load the skill {}.", quoted(name));
            return Err(ToolError::new(ErrorKind::NotUserInvocable, message));
        }
        let active = ActiveSkill { by_user: true, ..ActiveSkill::new(skill.name(), arguments) };
        let (output, active) = LoadedSkill::new(&view, skill, active).present();
        self.state.mark_loaded(active);
        Ok(output)
    }

    /// The full text of each active skill again, in the order of loading. Put them back in the
    /// chat after compacting it. A skill from before the last [`end_turn`](Self::end_turn) says
    /// that it is no new request.
    pub fn reinject(&mut self) -> Vec<Output> {
        let view = self.view();
        let mut loads = Vec::new();
        for (skill, active) in view.active() {
            loads.push(LoadedSkill::new(&view, skill, active.clone()).present());
        }
        let mut outputs = Vec::new();
        for (output, active) in loads {
            self.state.mark_loaded(active);
            outputs.push(output);
        }
        outputs
    }

    /// The skill called `name`, if the model may use its files: it is offered, or the user
    /// activated it. Look skills up with this in a tool of your own, such as one that runs scripts.
    ///
    /// # Errors
    ///
    /// If there is no such skill. The message does not give away one that is hidden.
    pub fn usable_skill(&self, name: &str) -> Result<Skill, ToolError> {
        let view = self.view();
        let found = view.usable(name).cloned();
        found.map_err(|error| error.with_next_step(&next_step::for_unknown_skill(&view)))
    }

    /// The path of the `SKILL.md` of the skill called `name`, for a model that reads skills with the
    /// host's own tools. A skill that has no [location](Skill::location) is first written, with all
    /// that it links to, to the [cache](Self::with_cache_dir), or else to one in the user's cache folder.
    ///
    /// It also works for a skill that is hidden from the model, so leave those out of a catalog.
    ///
    /// # Errors
    ///
    /// If there is no such skill, or it cannot be written.
    #[cfg(feature = "extract")]
    pub fn location(&self, name: &str) -> std::io::Result<std::path::PathBuf> {
        use std::io;

        let view = self.view();
        let skill =
            only_match(name, &view.snapshot.meant_by(name, |_| true), view.snapshot.skills())
                .map_err(|error| io::Error::new(io::ErrorKind::NotFound, error))?;
        if let Some(location) = skill.location() {
            return Ok(location.into());
        }
        let user_cache = || crate::store::cache::user_dir("skills-runtime");
        let Some(cache_dir) = self.options.cache_dir.clone().or_else(user_cache) else {
            return Err(io::Error::other("this user has no cache folder; set `with_cache_dir`"));
        };
        let folder = view.extract(skill, &cache_dir)?;
        Ok(folder.join(skills_core::spec::SKILL_MD))
    }

    /// The skills that were loaded and are still in the registry, in the order of loading.
    #[must_use]
    pub fn active(&self) -> Vec<Skill> {
        self.view().active().map(|(skill, _)| skill.clone()).collect()
    }

    /// Forgets that a skill was loaded, as after compacting it out of the chat. The next load
    /// gives its full text.
    pub fn forget(&mut self, name: &str) {
        let snapshot = self.view().snapshot;
        let meant = snapshot.meant_by(name, |skill| self.state.get(skill.name()).is_some());
        match meant[..] {
            [skill] => self.state.forget(skill.name()),
            // A skill that has left the registry is still remembered by its exact name.
            _ => self.state.forget(name),
        }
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
    /// longer in the registry is remembered, in case it comes back. One that has the saved name
    /// under `renamed-from` takes its place.
    ///
    /// # Errors
    ///
    /// If `key` holds no state that this release can read. The conversation is then unchanged.
    pub fn restore_state(&mut self, state: &Value, key: &str) -> Result<(), StateError> {
        let saved = state.get(key).ok_or(StateError::Missing)?;
        let mut state = State::restore(saved)?;
        let snapshot = self.registry().snapshot();
        state.follow_renames(|name| snapshot.successor_of(name));
        self.state = state;
        Ok(())
    }
}
