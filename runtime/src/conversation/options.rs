//! What the host can set for a conversation.

use std::collections::{BTreeMap, HashSet};
use std::str::FromStr;
use std::sync::Arc;

use skills_core::catalog::Format;

use super::tool::{InvalidSetting, Tool, ToolNames};
use crate::skill::Skill;

const DEFAULT_RESULT_BYTES: usize = 256 * 1024;

pub(super) type Filter = Arc<dyn Fn(&Skill) -> bool + Send + Sync>;
pub(super) type Envelope = Arc<dyn Fn(&Skill, &str) -> String + Send + Sync>;

#[derive(Clone)]
pub(super) struct Options {
    pub format: Format,
    pub layout: Layout,
    /// It takes the place of `layout`.
    pub envelope: Option<Envelope>,
    pub names: ToolNames,
    pub disclosure: Disclosure,
    pub context_window: usize,
    pub pinned: HashSet<String>,
    pub listed_resources: usize,
    /// `None` unless the host has set it.
    pub max_result_bytes: Option<usize>,
    /// A skill must pass all of them.
    pub filters: Vec<Filter>,
    pub tools: HashSet<Tool>,
    /// Whether all of `tools` are offered, even one that cannot help.
    pub has_chosen_tools: bool,
    /// `None` leaves it to the provider.
    pub strict_tools: Option<bool>,
    pub has_stable_prompt: bool,
    /// The host's tools that wait for a skill.
    pub deferred_tools: HashSet<String>,
    pub substitutes: bool,
    pub variables: BTreeMap<String, String>,
    #[cfg(feature = "scripts")]
    pub scripts: Option<crate::scripts::ScriptRunner>,
    #[cfg(feature = "extract")]
    pub cache_dir: Option<std::path::PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::default(),
            layout: Layout::default(),
            envelope: None,
            names: ToolNames::default(),
            disclosure: Disclosure::default(),
            context_window: 200_000,
            pinned: HashSet::new(),
            listed_resources: 20,
            max_result_bytes: None,
            filters: Vec::new(),
            tools: [Tool::Load, Tool::ReadResource, Tool::List, Tool::Search].into(),
            has_chosen_tools: false,
            strict_tools: None,
            has_stable_prompt: false,
            deferred_tools: HashSet::new(),
            substitutes: false,
            variables: BTreeMap::new(),
            #[cfg(feature = "scripts")]
            scripts: None,
            #[cfg(feature = "extract")]
            cache_dir: None,
        }
    }
}

impl Options {
    /// The most bytes in a result's text.
    pub fn result_bytes(&self) -> usize {
        self.max_result_bytes.unwrap_or(DEFAULT_RESULT_BYTES)
    }

    /// The arguments of a skill that is given none. With substitution its body is still filled in.
    pub fn default_arguments(&self) -> Option<String> {
        if self.substitutes { Some(String::new()) } else { None }
    }

    /// What `tool` is called, if the conversation has it.
    pub fn tool(&self, tool: Tool) -> Option<&str> {
        self.tools.contains(&tool).then(|| self.names.tool(tool))
    }

    /// The tool of this conversation that is called `name`.
    pub fn tool_called(&self, name: &str) -> Option<Tool> {
        Tool::ALL.into_iter().find(|&tool| self.tool(tool) == Some(name))
    }
}

/// How `load_skill` presents a skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The body inside `<skill name="…">`, then its origin, folder, allowed tools, compatibility
    /// and resources.
    #[default]
    Tagged,
    /// `Loaded skill "name" (origin, source: path).`, a blank line, and the body.
    Provenance,
    /// As Strands does it: the trimmed body, a `---` line with details under it, and the files in
    /// `scripts`, `references` and `assets`.
    Strands,
}

/// When skills are deferred: left out of the prompt, for the model to find with `search_skills`.
///
/// ```
/// use skills_runtime::Disclosure;
///
/// assert_eq!("false".parse(), Ok(Disclosure::UpFront));
/// assert_eq!("auto:5".parse(), Ok(Disclosure::Auto { percent: 5 }));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Disclosure {
    /// `up-front` or `false`: never. Every skill is listed.
    UpFront,
    /// `deferred` or `true`: always. Only pinned skills are listed.
    Deferred,
    /// `names`: the prompt has every name, and the description only of pinned skills.
    Names,
    /// `auto:N`, or `auto` for 10: once the catalog reaches this share of the context window.
    Auto {
        /// From 0 to 100.
        percent: u8,
    },
}

impl Default for Disclosure {
    fn default() -> Self {
        Self::Auto { percent: 10 }
    }
}

impl FromStr for Disclosure {
    type Err = InvalidSetting;

    fn from_str(text: &str) -> Result<Self, InvalidSetting> {
        match text.trim().to_ascii_lowercase().as_str() {
            "true" | "deferred" => Ok(Self::Deferred),
            "false" | "up-front" => Ok(Self::UpFront),
            "names" => Ok(Self::Names),
            "auto" => Ok(Self::default()),
            other => match other.strip_prefix("auto:").map(str::parse) {
                Some(Ok(percent @ 0..=100)) => Ok(Self::Auto { percent }),
                _ => Err(InvalidSetting(format!(
                    "expected `deferred`, `up-front`, `names`, `true`, `false`, `auto`, or `auto:N` with N from 0 to 100, \
                     but found {text:?}"
                ))),
            },
        }
    }
}
