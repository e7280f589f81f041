//! What the host can set for a conversation.

use std::collections::{BTreeMap, HashMap, HashSet};

use skills_core::catalog::Format;

use super::disclosure::Disclosure;
use super::layout::Layout;
use super::tool::Tool;
use crate::callback::Callback;
use crate::skill::Skill;

const DEFAULT_RESULT_BYTES: usize = 256 * 1024;

pub(super) type Filter = Callback<dyn Fn(&Skill) -> bool + Send + Sync>;
pub(crate) type Envelope = Callback<dyn Fn(&Skill, &str) -> String + Send + Sync>;

#[derive(Clone, Debug)]
pub(crate) struct ConversationOptions {
    pub format: Format,
    pub layout: Layout,
    /// It takes the place of `layout`.
    pub envelope: Option<Envelope>,
    pub names: Renames,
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
    /// `None` leaves it to the provider's row.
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

impl Default for ConversationOptions {
    fn default() -> Self {
        Self {
            format: Format::default(),
            layout: Layout::default(),
            envelope: None,
            names: Renames::default(),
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

impl ConversationOptions {
    /// The most bytes in a result's text.
    pub fn result_bytes(&self) -> usize {
        self.max_result_bytes.unwrap_or(DEFAULT_RESULT_BYTES)
    }

    /// The arguments of a skill that is given none. With substitution its body is still filled in.
    pub fn default_arguments(&self) -> Option<String> {
        if self.substitutes { Some(String::new()) } else { None }
    }

    pub fn passes_filters(&self, skill: &Skill) -> bool {
        self.filters.iter().all(|keep| keep(skill))
    }

    /// What `tool` is called, if the conversation has it.
    pub fn tool(&self, tool: Tool) -> Option<&str> {
        self.tools.contains(&tool).then(|| self.names.of(tool))
    }
}

/// What the host calls the tools, and the parameter that takes a skill's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Renames {
    /// The host's name for each tool that it renamed.
    pub tools: HashMap<Tool, String>,
    pub parameter: String,
}

impl Default for Renames {
    fn default() -> Self {
        Self { tools: HashMap::new(), parameter: "name".into() }
    }
}

impl Renames {
    pub fn of(&self, tool: Tool) -> &str {
        self.tools.get(&tool).map_or(tool.usual_name(), String::as_str)
    }
}
