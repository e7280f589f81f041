//! A conversation, the answer to a tool call, and the settings.

use std::cell::OnceCell;
use std::fmt;
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use skills_core::catalog::Format;

use super::next_step;
use super::options::{Disclosure, Layout, Options};
use super::provider::Provider;
use super::reply::{ErrorKind, Output, ToolError, invalid, quoted};
use super::state::State;
use super::tool::{Tool, ToolNames};
use super::tools::{Arguments, load, read, search};
use super::view::View;
use crate::registry::{Registry, Snapshot};
use crate::skill::Skill;

/// Room for a result's own framing, and some text.
const MIN_RESULT_BYTES: usize = 1024;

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
#[derive(Clone)]
#[must_use]
pub struct Conversation {
    registry: Registry,
    pub(super) options: Options,
    pub(super) state: State,
    /// With a stable prompt, it is set when the host first asks for the prompt or the tools.
    pub(super) first_prompt: OnceLock<FirstPrompt>,
}

/// What a stable prompt was made from.
#[derive(Clone)]
pub(super) struct FirstPrompt {
    pub snapshot: Arc<Snapshot>,
    pub defers: bool,
}

impl fmt::Debug for Conversation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversation").field("state", &self.state).finish_non_exhaustive()
    }
}

impl Registry {
    /// Starts a conversation. Make one for each chat.
    pub fn conversation(&self) -> Conversation {
        Conversation {
            registry: self.clone(),
            options: Options::default(),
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
    #[doc(hidden)]
    pub fn handles(&self, tool: &str) -> bool {
        self.options.tool_called(tool).is_some()
    }

    /// What to tell a model that called `tool`, if that is the name of a skill, or of a
    /// [deferred tool](Self::with_deferred_tools) that is not offered yet.
    #[must_use]
    pub fn hint(&self, tool: &str) -> Option<String> {
        let view = self.view();
        if let Some(skills) = self.skills_awaited_by(tool) {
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

    /// Answers one tool call as `provider` sent it, with the block or message to send back. That
    /// has the call's id, says if it failed, and for Anthropic and OpenAI Responses holds an image
    /// that was read. It is `None` if `tool_call` is no call of a skill tool.
    ///
    /// ```
    /// # use serde_json::json;
    /// # use skills_runtime::Provider;
    /// # static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!("skills");
    /// let mut conversation = skills_runtime::Registry::from(&SKILLS).conversation();
    /// let call = json!({"type": "tool_use", "id": "a1", "name": "load_skill", "input": {"name": "nope"}});
    /// let result = conversation.answer(Provider::Anthropic, &call).unwrap();
    /// assert_eq!((&result["tool_use_id"], &result["is_error"]), (&json!("a1"), &json!(true)));
    /// ```
    pub fn answer(&mut self, provider: Provider, tool_call: &Value) -> Option<Value> {
        let call = provider.read_call(tool_call).filter(|call| self.handles(call.name))?;
        let outcome = match call.arguments {
            Value::String(text) => self.call_with_json_text(call.name, text),
            arguments => self.call(call.name, arguments),
        };
        Some(match outcome {
            Ok(output) => provider.result(&call, Ok(output.text()), output.image()),
            Err(error) => provider.result(&call, Err(&error.to_string()), None),
        })
    }

    /// Answers a tool call from the model. It may read or write files. It runs nothing, unless the
    /// conversation has a script runner, and then it blocks until the script ends.
    ///
    /// # Errors
    ///
    /// If the call cannot be answered. Send the error's text to the model as the tool's result.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Output, ToolError> {
        let tool = self.find_tool(tool)?;
        let view = self.view();
        // A model may load what the user has activated, even if it was offered no skill.
        let may_load_again = tool == Tool::Load && view.has_active();
        if !view.can_answer(tool) && !may_load_again {
            return Err(ToolError::new(
                ErrorKind::SkillUnavailable,
                "No skills are available. Go on without one.",
            ));
        }
        let with_next_step = |error| next_step::add(error, &view, tool, arguments);
        let arguments = Arguments::new(arguments).map_err(with_next_step)?;
        let result = match tool {
            Tool::Load => {
                let (output, active) = load::load(&view, &arguments).map_err(with_next_step)?;
                self.state.mark_loaded(active);
                return Ok(output);
            }
            Tool::ReadResource => read::read(&view, &arguments),
            Tool::List => search::list(&view, &arguments),
            Tool::Search => search::search(&view, &arguments),
            #[cfg(feature = "scripts")]
            Tool::RunScript => super::tools::script::run(&view, &arguments),
            #[cfg(not(feature = "scripts"))]
            Tool::RunScript => Err(invalid("No script can run here.".into())),
        };
        result.map_err(with_next_step)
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
                Err(next_step::add(error, &self.view(), tool, &Value::Null))
            }
        }
    }

    fn find_tool(&self, name: &str) -> Result<Tool, ToolError> {
        if let Some(tool) = self.options.tool_called(name) {
            return Ok(tool);
        }
        Err(match self.hint(name) {
            Some(hint) => ToolError::new(ErrorKind::UnknownTool, hint),
            None => next_step::unknown_tool(&self.view(), name),
        })
    }

    pub(super) fn view(&self) -> View<'_> {
        let filters = &self.options.filters;
        let mut snapshot = self.registry.snapshot();
        if !filters.is_empty() {
            snapshot = Arc::new(snapshot.filtered(|skill| filters.iter().all(|keep| keep(skill))));
        }
        // With a stable prompt, the model still has the tools that went with it.
        let defers =
            self.first_prompt.get().map_or_else(OnceCell::new, |first| first.defers.into());
        View { snapshot, options: &self.options, state: &self.state, defers }
    }
}

impl Conversation {
    /// Sets the catalog's format in the system prompt. The default is XML.
    pub fn with_format(mut self, format: Format) -> Self {
        self.options.format = format;
        self
    }

    /// Sets how a loaded skill is presented.
    pub fn with_layout(mut self, layout: Layout) -> Self {
        self.options.layout = layout;
        self.options.envelope = None;
        self
    }

    /// Presents a loaded skill in the host's own words, in place of a [`Layout`].
    ///
    /// `wrap` gets the body with any arguments filled in, and must escape what it needs to. If its
    /// result passes the limit, it is called again with a shorter part, which says how to go on.
    ///
    /// ```
    /// # static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!("skills");
    /// let mut conversation = skills_runtime::Registry::from(&SKILLS)
    ///     .conversation()
    ///     .with_envelope(|skill, body| format!("Guide: {}\n{body}", skill.name()));
    /// assert!(conversation.activate("code-review")?.text().starts_with("Guide: code-review\n"));
    /// # Ok::<(), skills_runtime::ToolError>(())
    /// ```
    pub fn with_envelope(
        mut self,
        wrap: impl Fn(&Skill, &str) -> String + Send + Sync + 'static,
    ) -> Self {
        self.options.envelope = Some(Arc::new(wrap));
        self
    }

    /// Renames the tools, or their name parameter.
    pub fn with_tool_names(mut self, names: ToolNames) -> Self {
        self.options.names = names;
        self
    }

    /// Sets when the catalog is left out of the prompt, for the model to search. The default is `auto`.
    pub fn with_disclosure(mut self, disclosure: Disclosure) -> Self {
        self.options.disclosure = disclosure;
        self
    }

    /// Sets the model's context window, for [`Disclosure::Auto`]. The default is 200,000 tokens.
    pub fn with_context_window(mut self, tokens: usize) -> Self {
        self.options.context_window = tokens;
        self
    }

    /// Keeps these skills in the prompt when the rest are deferred.
    pub fn with_pinned(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.options.pinned.extend(names.into_iter().map(Into::into));
        self
    }

    /// Sets how many resources a loaded skill lists. The default is 20.
    pub fn with_listed_resources(mut self, count: usize) -> Self {
        self.options.listed_resources = count;
        self
    }

    /// Sets the most bytes in a result's text. The default is 256 KiB, and the least is 1 KiB.
    pub fn with_max_result_bytes(mut self, bytes: usize) -> Self {
        self.options.max_result_bytes = Some(bytes.max(MIN_RESULT_BYTES));
        self
    }

    /// [Extracts](crate::Skill::extract) each skill under `dir` when it is loaded, and tells the
    /// model the folder, so that its scripts can run. Without this, loading writes nothing.
    #[cfg(feature = "extract")]
    pub fn with_cache_dir(mut self, dir: impl Into<std::path::PathBuf>) -> Self {
        self.options.cache_dir = Some(dir.into());
        self
    }

    /// Narrows the conversation to the skills that `keep` accepts, as for a sub-agent. To the model
    /// and to `activate`, the others do not exist. It follows later changes of the registry, and
    /// a second filter narrows it further.
    ///
    /// ```
    /// # static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!("skills");
    /// # let registry = skills_runtime::Registry::from(&SKILLS);
    /// let helper = registry.conversation().with_filter(|skill| skill.name() != "code-review");
    /// assert!(!helper.system_prompt().contains("code-review"));
    /// ```
    pub fn with_filter(mut self, keep: impl Fn(&Skill) -> bool + Send + Sync + 'static) -> Self {
        self.drop_first_prompt();
        self.options.filters.push(Arc::new(keep));
        self
    }

    /// Fills in `$ARGUMENTS`, `${CLAUDE_SKILL_DIR}` and the like in each body that is loaded, and
    /// gives `load_skill` the parameter `arguments`. See [`activate_with`](Self::activate_with).
    pub fn with_substitution(mut self) -> Self {
        self.options.substitutes = true;
        self
    }

    /// Gives `${name}` a value, wherever a body is [filled in](Self::with_substitution).
    pub fn with_variable(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.options.variables.insert(name.into(), value.into());
        self
    }

    /// Offers exactly these tools, even one that no skill needs yet. [`Tool::RunScript`] counts only
    /// once there is a script runner.
    pub fn with_tools(mut self, tools: impl IntoIterator<Item = Tool>) -> Self {
        #[cfg(feature = "scripts")]
        let has_runner = self.options.scripts.is_some();
        #[cfg(not(feature = "scripts"))]
        let has_runner = false;
        let usable = tools.into_iter().filter(|&tool| tool != Tool::RunScript || has_runner);
        self.options.tools = usable.collect();
        self.options.has_chosen_tools = true;
        self
    }

    /// Offers each tool even while no skill needs it. The limit holds unless the host has set one.
    #[doc(hidden)]
    pub fn for_server(mut self, max_result_bytes: usize) -> Self {
        self.options.has_chosen_tools = true;
        self.options.max_result_bytes.get_or_insert(max_result_bytes);
        self
    }

    /// Sets whether [`tools_json`](Self::tools_json) asks for the provider's strict mode. By default
    /// it does for OpenAI. It does not for Anthropic, because Bedrock refuses that for some models.
    pub fn with_strict_tools(mut self, strict: bool) -> Self {
        self.options.strict_tools = Some(strict);
        self
    }

    /// Adds the tool `run_skill_script`. Each run gets a fresh copy of its skill's files.
    #[cfg(feature = "scripts")]
    pub fn with_scripts(mut self, runner: crate::scripts::ScriptRunner) -> Self {
        self.options.scripts = Some(runner);
        self.options.tools.insert(Tool::RunScript);
        self
    }
}
