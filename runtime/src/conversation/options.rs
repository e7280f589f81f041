//! What the host can set for a conversation.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use skills_core::catalog::Format;

use super::disclosure::Disclosure;
use super::layout::Layout;
use crate::callback::Callback;
use crate::skill::Skill;

// The tools' usual names.
pub(super) const LOAD: &str = "load_skill";
pub(super) const READ: &str = "read_skill_resource";
pub(super) const LIST: &str = "list_skills";
pub(super) const SEARCH: &str = "search_skills";
pub(super) const RUN: &str = "run_skill_script";
/// The parameter for a skill's own arguments.
pub(super) const ARGUMENTS: &str = "arguments";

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
    pub result_bytes: usize,
    /// A skill must pass all of them.
    pub filters: Vec<Filter>,
    /// The conversation's tools, by their usual names.
    pub tools: BTreeSet<&'static str>,
    /// Whether all of `tools` are offered, even one that cannot help.
    pub has_chosen_tools: bool,
    /// `None` leaves it to the provider's row.
    pub strict_tools: Option<bool>,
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
            result_bytes: 256 * 1024,
            filters: Vec::new(),
            tools: [LOAD, READ, LIST, SEARCH].into(),
            has_chosen_tools: false,
            strict_tools: None,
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
    /// Whether the tools have [`ARGUMENTS`]. The host may have given that name to another parameter.
    pub fn takes_arguments(&self) -> bool {
        self.substitutes && self.names.parameter != ARGUMENTS
    }

    /// The arguments of a skill that is given none. With substitution its body is still filled in.
    pub fn default_arguments(&self) -> Option<String> {
        if self.substitutes { Some(String::new()) } else { None }
    }

    pub fn passes_filters(&self, skill: &Skill) -> bool {
        self.filters.iter().all(|keep| keep(skill))
    }

    /// What the tool with this usual name is called, if the conversation has it.
    pub fn tool(&self, usual: &'static str) -> Option<&str> {
        self.tools.contains(usual).then(|| self.names.of(usual))
    }
}

/// What the host calls the tools, and the parameter that takes a skill's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Renames {
    /// The host's name for each tool that it renamed, by the usual name.
    pub tools: BTreeMap<&'static str, String>,
    pub parameter: String,
}

impl Default for Renames {
    fn default() -> Self {
        Self { tools: BTreeMap::new(), parameter: "name".into() }
    }
}

impl Renames {
    pub fn of(&self, usual: &'static str) -> &str {
        self.tools.get(usual).map_or(usual, String::as_str)
    }
}
