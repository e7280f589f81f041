//! What the host does in a conversation, as opposed to the model.

use serde_json::{Value, json};

use super::chat::Conversation;
use super::reply::{ErrorKind, Output, ToolError, quoted};
use super::state::{Active, State, StateError};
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
        self.activate_as(name, self.options.substitutes.then(String::new))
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
        self.view().snapshot.get(name)?;
        Some(self.activate_with(name, arguments))
    }

    fn activate_as(&mut self, name: &str, arguments: Option<String>) -> Result<Output, ToolError> {
        let (view, state) = self.split();
        let snapshot = &view.snapshot;
        match snapshot.get(name) {
            Some(skill) if skill.is_user_invocable() => {
                let directory = view.directory(state, skill);
                let active = Active { by_user: true, ..Active::new(name, arguments) };
                Ok(present(&view, state, skill, active, &directory))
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
            .filter_map(|skill| {
                let (active, directory) =
                    (state.get(skill.name())?.clone(), view.directory(state, skill));
                Some(present(&view, state, skill, active, &directory))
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
