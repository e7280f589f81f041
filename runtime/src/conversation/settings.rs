//! The settings of a conversation.

use std::sync::Arc;

use skills_core::catalog::Format;

use super::chat::Conversation;
use super::disclosure::Disclosure;
use super::layout::Layout;
use super::names::ToolNames;
use super::options::{Envelope, Filter};
use super::tool::Tool;
use crate::skill::Skill;

/// Room for a result's own framing, and some text.
const MIN_RESULT_BYTES: usize = 1024;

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
        self.options.envelope = Some(Envelope::new(Arc::new(wrap)));
        self
    }

    /// Renames the tools, or their name parameter.
    pub fn with_tool_names(mut self, names: ToolNames) -> Self {
        self.options.names = names.0;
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

    /// The most bytes in a result's text.
    #[must_use]
    pub fn max_result_bytes(&self) -> usize {
        self.options.result_bytes()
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
        self.options.filters.push(Filter::new(Arc::new(keep)));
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
    pub(crate) fn for_server(mut self, max_result_bytes: usize) -> Self {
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
