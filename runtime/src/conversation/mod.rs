//! One chat's view of a registry: its prompt section, its tools, and what it has loaded.

mod arguments;
mod browse;
mod disclosure;
mod layout;
mod load;
mod names;
mod prompt;
mod read;
mod reply;
mod state;
mod tools;

use std::collections::HashSet;

use serde_json::Value;

use crate::{Format, Registry};
use arguments::Arguments;
pub use disclosure::{Disclosure, InvalidDisclosure};
pub use layout::Layout;
pub use names::{InvalidToolName, Tool, ToolNames};
pub use reply::{ErrorKind, Output, ToolError};
pub use state::StateError;
pub use tools::{Provider, ToolDefinition};

const DEFAULT_CONTEXT_WINDOW: usize = 200_000;
const DEFAULT_LISTED_RESOURCES: usize = 20;
const DEFAULT_RESULT_BYTES: usize = 256 * 1024;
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
    /// In the order of loading.
    active: Vec<state::Active>,
    format: Format,
    layout: Layout,
    names: ToolNames,
    disclosure: Disclosure,
    context_window: usize,
    pinned: HashSet<String>,
    listed_resources: usize,
    result_bytes: usize,
    #[cfg(feature = "extract")]
    cache_dir: Option<std::path::PathBuf>,
}

impl Conversation {
    pub(crate) fn new(registry: Registry) -> Self {
        Self {
            registry,
            active: Vec::new(),
            format: Format::default(),
            layout: Layout::default(),
            names: ToolNames::default(),
            disclosure: Disclosure::default(),
            context_window: DEFAULT_CONTEXT_WINDOW,
            pinned: HashSet::new(),
            listed_resources: DEFAULT_LISTED_RESOURCES,
            result_bytes: DEFAULT_RESULT_BYTES,
            #[cfg(feature = "extract")]
            cache_dir: None,
        }
    }

    /// Sets the catalog's format in the system prompt. The default is XML.
    pub fn with_format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Sets how a loaded skill is presented.
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// Renames the tools, or their name parameter.
    pub fn with_tool_names(self, names: ToolNames) -> Self {
        Self { names, ..self }
    }

    /// Sets when the catalog is left out of the prompt, for the model to search. The default is `auto`.
    pub fn with_disclosure(self, disclosure: Disclosure) -> Self {
        Self { disclosure, ..self }
    }

    /// Sets the model's context window, for [`Disclosure::Auto`]. The default is 200,000 tokens.
    pub fn with_context_window(self, tokens: usize) -> Self {
        Self { context_window: tokens, ..self }
    }

    /// Keeps these skills in the prompt when the rest are deferred.
    pub fn with_pinned(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.pinned.extend(names.into_iter().map(Into::into));
        self
    }

    /// Sets how many resources a loaded skill lists. The default is 20.
    pub fn with_listed_resources(self, count: usize) -> Self {
        Self { listed_resources: count, ..self }
    }

    /// Sets the most bytes in a result's text. The default is 256 KiB, and the least is 1 KiB.
    pub fn with_max_result_bytes(self, bytes: usize) -> Self {
        Self { result_bytes: bytes.max(MIN_RESULT_BYTES), ..self }
    }

    /// [Extracts](crate::Skill::extract) each skill under `dir` when it is loaded, and tells the
    /// model the folder, so that its scripts can run. Without this, nothing is ever written.
    #[cfg(feature = "extract")]
    pub fn with_cache_dir(self, dir: impl Into<std::path::PathBuf>) -> Self {
        Self { cache_dir: Some(dir.into()), ..self }
    }

    /// The registry that this conversation serves.
    #[must_use]
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Whether `tool` is one of the skill tools, rather than one of the host's own.
    #[must_use]
    pub fn handles(&self, tool: &str) -> bool {
        self.names.find(tool).is_some()
    }

    /// Answers a tool call from the model. It may read or write files, and never runs anything.
    ///
    /// # Errors
    ///
    /// If the call cannot be answered. Send the error's text to the model as the tool's result.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<Output, ToolError> {
        let tool = self.names.find(tool).ok_or_else(|| self.names.unknown(tool))?;
        let snapshot = self.registry.snapshot();
        if !self.offers(tool, &snapshot) {
            return Err(ToolError::new(
                ErrorKind::SkillUnavailable,
                "No skills are available. Go on without one.",
            ));
        }
        let arguments = Arguments::new(arguments)?;
        match tool {
            Tool::Load => self.load(&snapshot, arguments.text(self.names.parameter())?),
            Tool::ReadResource => {
                let (name, path) =
                    (arguments.text(self.names.parameter())?, arguments.text("path")?);
                self.read(&snapshot, name, path, arguments.offset()?)
            }
            Tool::List => self.list(&snapshot, arguments.offset()?),
            Tool::Search => Ok(self.search(&snapshot, arguments.text("query")?)),
        }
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
}
