//! A conversation, its settings, and the answer to a tool call.

use serde_json::Value;
use skills_core::catalog::Format;

use super::disclosure::Disclosure;
use super::layout::Layout;
use super::names::{self, ToolNames};
use super::options::Options;
use super::reply::{ErrorKind, Output, ToolError};
use super::state::State;
use super::tools::arguments::Arguments;
use super::view::View;
use crate::registry::Registry;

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
#[derive(Clone, Debug)]
#[must_use]
pub struct Conversation {
    registry: Registry,
    options: Options,
    pub(super) state: State,
}

impl Registry {
    /// Starts a conversation. Make one for each chat.
    pub fn conversation(&self) -> Conversation {
        Conversation {
            registry: self.clone(),
            options: Options::default(),
            state: State::default(),
        }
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
        self.options.result_bytes = bytes.max(MIN_RESULT_BYTES);
        self
    }

    /// [Extracts](crate::Skill::extract) each skill under `dir` when it is loaded, and tells the
    /// model the folder, so that its scripts can run. Without this, nothing is ever written.
    #[cfg(feature = "extract")]
    pub fn with_cache_dir(mut self, dir: impl Into<std::path::PathBuf>) -> Self {
        self.options.cache_dir = Some(dir.into());
        self
    }

    /// The registry that this conversation serves.
    #[must_use]
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Whether `tool` is one of the skill tools, rather than one of the host's own.
    #[must_use]
    pub fn handles(&self, tool: &str) -> bool {
        names::find(&self.options.names, tool).is_some()
    }

    /// Answers a tool call from the model. It may read or write files, and never runs anything.
    ///
    /// # Errors
    ///
    /// If the call cannot be answered. Send the error's text to the model as the tool's result.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Output, ToolError> {
        let (view, state) = self.split();
        let renames = &view.options.names;
        let tool = names::find(renames, tool).ok_or_else(|| names::unknown(renames, tool))?.row();
        if !(tool.is_offered)(&view, state) {
            return Err(ToolError::new(
                ErrorKind::SkillUnavailable,
                "No skills are available. Go on without one.",
            ));
        }
        (tool.call)(&view, state, &Arguments::new(arguments)?)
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
        let arguments = match arguments.trim() {
            "" => Value::Null,
            text => serde_json::from_str(text).map_err(|error| {
                ToolError::new(
                    ErrorKind::InvalidArguments,
                    format!("The arguments are not valid JSON: {error}."),
                )
            })?,
        };
        self.call(tool, &arguments)
    }

    pub(super) fn view(&self) -> View<'_> {
        View { snapshot: self.registry.snapshot(), options: &self.options }
    }

    /// The view, and the state to change beside it.
    pub(super) fn split(&mut self) -> (View<'_>, &mut State) {
        (View { snapshot: self.registry.snapshot(), options: &self.options }, &mut self.state)
    }
}
