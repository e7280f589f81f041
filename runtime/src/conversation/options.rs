//! What the host can set for a conversation.

use std::collections::{BTreeMap, HashSet};

use skills_core::catalog::Format;

use super::disclosure::Disclosure;
use super::layout::Layout;

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub format: Format,
    pub layout: Layout,
    pub names: Renames,
    pub disclosure: Disclosure,
    pub context_window: usize,
    pub pinned: HashSet<String>,
    pub listed_resources: usize,
    pub result_bytes: usize,
    #[cfg(feature = "extract")]
    pub cache_dir: Option<std::path::PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::default(),
            layout: Layout::default(),
            names: Renames::default(),
            disclosure: Disclosure::default(),
            context_window: 200_000,
            pinned: HashSet::new(),
            listed_resources: 20,
            result_bytes: 256 * 1024,
            #[cfg(feature = "extract")]
            cache_dir: None,
        }
    }
}

/// What the host calls the tools, and the parameter that takes a skill's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Renames {
    /// By the usual name, for the tools that have another.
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
