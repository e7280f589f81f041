//! A conversation, and the answer to a tool call.

use std::sync::OnceLock;

use serde_json::Value;

use super::options::ConversationOptions;
use super::reply::{ErrorKind, Output, ToolError, quoted};
use super::state::State;
use super::tool::Tool;
use super::tools::arguments::{ToolArguments, invalid};
use super::view::{FirstPrompt, View};
use super::{names, next_step};
use crate::registry::Registry;
use crate::skill::Skill;

/// Serves a [`Registry`] to one chat, and remembers which skills that chat has loaded.
///
/// Put [`system_prompt`](Self::system_prompt) and [`tools_json`](Self::tools_json) in each request,
/// and pass the model's tool calls to [`call`](Self::call). A clone has the same settings and
/// its own copy of what is loaded.
///
/// ```
/// # use serde_json::json;
/// # static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!("skills");
/// let mut conversation = skills_runtime::Registry::from(&SKILLS).conversation();
///
/// let first = conversation.call("load_skill", &json!({"name": "code-review"}))?;
/// assert!(first.text().contains("references/checklist.md"));
///
/// let second = conversation.call("load_skill", &json!({"name": "code-review"}))?;
/// assert!(second.text().contains("already loaded"));
///
/// let typo = conversation.call("load_skill", &json!({"name": "code-reveiw"})).unwrap_err();
/// assert!(typo.is_retryable() && typo.to_string().contains("code-review"));
/// # Ok::<(), skills_runtime::ToolError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Conversation {
    registry: Registry,
    pub(super) options: ConversationOptions,
    pub(super) state: State,
    /// With a stable prompt, it is set when the host first asks for the prompt or the tools.
    pub(super) first_prompt: OnceLock<FirstPrompt>,
}

impl Registry {
    /// Starts a conversation. Make one for each chat.
    pub fn conversation(&self) -> Conversation {
        Conversation {
            registry: self.clone(),
            options: ConversationOptions::default(),
            state: State::default(),
            first_prompt: OnceLock::new(),
        }
    }
}

impl Conversation {
    /// The registry that this conversation serves.
    #[must_use]
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Starts a conversation with the same registry and settings, and nothing loaded, as for a
    /// sub-agent. [`with_filter`](Self::with_filter) can then narrow it.
    pub fn fork(&self) -> Self {
        Self { options: self.options.clone(), ..self.registry.conversation() }
    }

    /// Whether `tool` is one of the skill tools, rather than one of the host's own. A tool that is
    /// not offered just now still answers.
    #[must_use]
    pub fn handles(&self, tool: &str) -> bool {
        names::find(&self.options, tool).is_some()
    }

    /// What to tell a model that called `tool`, if that is the name of a skill, or of a
    /// [deferred tool](Self::with_deferred_tools) that is not offered yet.
    #[must_use]
    pub fn hint(&self, tool: &str) -> Option<String> {
        let view = self.view();
        if let Some(skills) = view.skills_awaited_by(&self.state, tool) {
            return Some(next_step::for_deferred_tool(&view, tool, &skills));
        }
        let load = self.options.tool(Tool::Load)?;
        let meant_by = |name| view.snapshot.meant_by(name, Skill::is_model_invocable);
        // A model may also write `code-review` as it would write a tool's name, `Code_Review`.
        let as_skill_name = tool.replace('_', "-").to_lowercase();
        let mut meant = meant_by(tool);
        if meant.is_empty() {
            meant = meant_by(&as_skill_name);
        }
        let skill = quoted(meant.first()?.name());
        let parameter = &self.options.names.parameter;
        Some(format!(
            "{skill} is a skill, not a tool. Call {load} with {parameter} {skill}, and follow what it returns."
        ))
    }

    /// The skills of the registry that pass the [filter](Self::with_filter), sorted by name, those
    /// hidden from the model included.
    #[must_use]
    pub fn skills(&self) -> Vec<Skill> {
        self.view().snapshot.skills().cloned().collect()
    }

    /// Answers a tool call from the model. It may read or write files. It runs nothing, unless the
    /// conversation has a script runner, and then it blocks until the script ends.
    ///
    /// # Errors
    ///
    /// If the call cannot be answered. Send the error's text to the model as the tool's result.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Output, ToolError> {
        let tool = self.find_tool(tool)?;
        let (view, state) = self.split();
        // A model may load what the user has activated, even if it was offered no skill.
        let may_load_again = tool == Tool::Load && view.has_active(state);
        if !(tool.spec().can_answer)(&view, state) && !may_load_again {
            return Err(ToolError::new(
                ErrorKind::SkillUnavailable,
                "No skills are available. Go on without one.",
            ));
        }
        let result = ToolArguments::new(arguments)
            .and_then(|arguments| (tool.spec().call)(&view, state, &arguments));
        result.map_err(|error| next_step::add(error, &view, state, tool, arguments))
    }

    /// As [`call`](Self::call), for arguments that are still JSON text, as OpenAI sends them.
    ///
    /// # Errors
    ///
    /// As for `call`, and if the text is not JSON.
    pub fn call_with_json_text(
        &mut self,
        tool: &str,
        arguments: &str,
    ) -> Result<Output, ToolError> {
        let parsed = match arguments.trim() {
            "" => Ok(Value::Null),
            text => serde_json::from_str(text),
        };
        match parsed {
            Ok(arguments) => self.call(tool, &arguments),
            Err(cause) => {
                let tool = self.find_tool(tool)?;
                let error = invalid(format!("The arguments are not valid JSON: {cause}."));
                Err(next_step::add(error, &self.view(), &self.state, tool, &Value::Null))
            }
        }
    }

    fn find_tool(&self, name: &str) -> Result<Tool, ToolError> {
        if let Some(tool) = names::find(&self.options, name) {
            return Ok(tool);
        }
        Err(match self.hint(name) {
            Some(hint) => ToolError::new(ErrorKind::UnknownTool, hint),
            None => next_step::unknown_tool(&self.view(), &self.state, name),
        })
    }

    pub(super) fn view(&self) -> View<'_> {
        View::new(&self.registry, &self.options, self.first_prompt.get())
    }

    /// The view, and the state to change beside it.
    pub(super) fn split(&mut self) -> (View<'_>, &mut State) {
        (View::new(&self.registry, &self.options, self.first_prompt.get()), &mut self.state)
    }
}
